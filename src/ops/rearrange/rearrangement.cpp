#include "ops/rearrange/rearrangement.h"

namespace gput::ops {
namespace {

// As sourceOf in kernels/boundary.cl.
int64_t mirrored(int64_t position, int64_t size) {
  const int64_t folded = std::abs(position) % (2 * size);
  return folded < size ? folded : 2 * size - 1 - folded;
}

}  // namespace

Rearrangement::Rearrangement(const Header& input, Header result, std::vector<AxisOrigin> origins,
                             Boundary boundary, uint64_t padBits)
    : whole_(Box::whole(input)),
      origins_(std::move(origins)),
      boundary_(boundary),
      padBits_(padBits) {
  output = std::move(result);
  derivation.values = Derivation::Values::Kept;
  const Box all = Box::whole(output);
  const Box needed = Rearrangement::needs(all)[0];
  std::vector<size_t> order;
  bool keepsDirections = true;
  for (size_t axis = 0; axis < origins_.size(); ++axis) {
    const auto& [becomes, first, step] = origins_[axis];
    derivation.axes.push_back({becomes, static_cast<double>(first), static_cast<double>(step)});
    if (!becomes || all[*becomes].size() == 1) continue;
    order.push_back(*becomes);
    keepsDirections &= step > 0 && whole_[axis].contains(all[*becomes] + first);
  }
  const bool keepsOrder = keepsDirections && std::ranges::is_sorted(order);
  // Of a slab that is mostly unwanted, the rest is better not read.
  const int64_t slab = needed.slabIn(whole_).count();
  tilePreferences.takesMore = slab <= 4 * needed.count() && (!keepsOrder || slab > needed.count());
  aliasesInput = keepsOrder && !tilePreferences.takesMore;
}

std::vector<Box> Rearrangement::needs(const Box& outputBox) const {
  Box box = whole_;
  for (size_t axis = 0; axis < origins_.size(); ++axis)
    std::ignore = moveAlong(axis, outputBox, box[axis]);
  return {box};
}

void Rearrangement::run(gpu::Device& device, const Work& work) {
  const Box& in = work.inputs[0].box;
  const Box& outputBox = work.output.box;
  MoveParams moving{.type = output.type, .boundary = boundary_, .padBits = padBits_};
  for (size_t axis = 0; axis < origins_.size(); ++axis) {
    Range needed;
    AxisMove& move = moving.axes.emplace_back(moveAlong(axis, outputBox, needed));
    move.begin += in[axis].begin;
    move.fromStride = in.stride(axis);
    move.toStride = outputBox.stride(origins_[axis].becomes.value_or(0));
  }
  std::ranges::stable_sort(moving.axes, {}, &AxisMove::toStride);
  moveSamples(device, work.inputs[0].buffer, work.output.buffer, moving);
}

AxisMove Rearrangement::moveAlong(size_t axis, const Box& outputBox, Range& needed) const {
  const AxisOrigin& origin = origins_[axis];
  const Range positions = origin.becomes ? outputBox[*origin.becomes] : Range{0, 1};
  const int64_t size = whole_[axis].size();
  AxisMove move{positions.size(), origin.first + positions.begin * origin.step, origin.step, size};
  int64_t last = move.first + (move.count - 1) * move.step;
  if (boundary_ == Boundary::Mirror &&
      std::abs(mirrored(last, size) - mirrored(move.first, size)) == move.count - 1) {
    // It meets no mirror, so it is a run one way or the other.
    move.first = mirrored(move.first, size);
    last = mirrored(last, size);
    move.step = last < move.first ? -1 : 1;
  }
  needed = neededFor({std::min(move.first, last), std::max(move.first, last) + 1}, size, boundary_);
  if (!whole_[axis].contains(needed)) {
    // The engine wraps round, and the kernel meets no boundary.
    move.begin = -move.first;
    move.first = 0;
    move.size = move.count;
  }
  return move;
}

}  // namespace gput::ops
