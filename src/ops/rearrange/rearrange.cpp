#include "ops/rearrange/rearrange.h"

#include <fmt/ranges.h>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "ops/rearrange/move.h"
#include "ops/rearrange/reshape.h"

namespace gput::ops {
namespace {

// Where one input axis goes. Output index j reads input index first + j * step.
struct AxisOrigin {
  std::optional<size_t> becomes;  // its number in the output, or nullopt if it is sliced at `first`
  int64_t first = 0;
  int64_t step = 1;  // or -1
};

// As sourceOf in kernels/boundary.cl.
int64_t mirrored(int64_t position, int64_t size) {
  const int64_t folded = std::abs(position) % (2 * size);
  return folded < size ? folded : 2 * size - 1 - folded;
}

// The node for crop, pad, slice, flip and permute: each output sample is an input one or padding.
class Rearrangement : public Node {
 public:
  Rearrangement(const Header& input, Header result, std::vector<AxisOrigin> origins,
                Boundary boundary = Boundary::Bleed, uint64_t padBits = 0)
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
    // Read a whole slab, unless most of it is unwanted.
    const int64_t slab = needed.slabIn(whole_).count();
    tilePreferences.takesMore =
        slab <= 4 * needed.count() && (!keepsOrder || slab > needed.count());
    aliasesInput = keepsOrder && !tilePreferences.takesMore;
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = whole_;
    for (size_t axis = 0; axis < origins_.size(); ++axis) moveAlong(axis, outputBox, box[axis]);
    return {box};
  }

  [[nodiscard]] double effort(const Box&) const override { return 0.5; }

  void run(gpu::Device& device, const Work& work) override {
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

 private:
  // Returns the copy along one axis, without strides, and sets `needed` to the indices it reads.
  AxisMove moveAlong(size_t axis, const Box& outputBox, Range& needed) const {
    const AxisOrigin& origin = origins_[axis];
    const Range positions = origin.becomes ? outputBox[*origin.becomes] : Range{0, 1};
    const int64_t size = whole_[axis].size();
    AxisMove move{positions.size(), origin.first + positions.begin * origin.step, origin.step,
                  size};
    int64_t last = move.first + (move.count - 1) * move.step;
    if (boundary_ == Boundary::Mirror &&
        std::abs(mirrored(last, size) - mirrored(move.first, size)) == move.count - 1) {
      // The range does not cross a reflection, so it is a plain run, forward or backward.
      move.first = mirrored(move.first, size);
      last = mirrored(last, size);
      move.step = last < move.first ? -1 : 1;
    }
    needed =
        neededFor({std::min(move.first, last), std::max(move.first, last) + 1}, size, boundary_);
    if (!whole_[axis].contains(needed)) {
      // The engine wraps round, and the kernel meets no boundary.
      move.begin = -move.first;
      move.first = 0;
      move.size = move.count;
    }
    return move;
  }

  Box whole_;
  std::vector<AxisOrigin> origins_;
  Boundary boundary_;
  uint64_t padBits_;
};

// Updates an axis for a crop or pad to `kept`, which may run past its ends.
void reframeAxis(Axis& axis, Range kept) {
  const int64_t last = axis.centering == Centering::Node ? 1 : 0;
  if (kept != Range{0, axis.size}) {
    const double start = axis.min;
    const double step = (axis.max - start) / static_cast<double>(axis.size - last);
    axis.min = start + step * static_cast<double>(kept.begin);
    axis.max = start + step * static_cast<double>(kept.end - last);
  }
  const std::string kind = axis.kind;
  axis.resize(kept.size());
  if (kept != Range{0, 3}) return;
  if (kind == "RGBA-color") axis.kind = "RGB-color";
  if (kind == "4-color") axis.kind = "3-color";
}

// unu takes any part of a vector for a shorter one, and a masked matrix without its mask for a
// matrix. Empty for other kinds.
std::string guessKindOfPart(const Axis& axis, Range kept) {
  constexpr std::string_view kMasked = "masked-";
  if (matchesPattern(axis.kind, "[34]-vector") && kept.size() > 1) {
    return fmt::format("{}-vector", kept.size());
  }
  const size_t masked = axis.kind.find(kMasked);
  if (masked == std::string::npos || kept != Range{1, axis.size}) return {};
  return std::string(axis.kind).erase(masked, kMasked.size());
}

Header reframed(Header header, const Box& box) {
  for (size_t axis = 0; axis < header.axes.size(); ++axis) {
    header.shiftOrigin(axis, static_cast<double>(box[axis].begin));
    reframeAxis(header.axes[axis], box[axis]);
  }
  return header;
}

std::string boundsText(const Box& box) {
  Words bounds;
  for (const Range& range : box.axes)
    bounds.push_back(fmt::format("[{},{}]", range.begin, range.end - 1));
  return join(bounds, "x");
}

std::vector<AxisOrigin> originsOf(const Box& box) {
  std::vector<AxisOrigin> origins;
  origins.reserve(box.axes.size());
  for (const Range& range : box.axes) origins.push_back({origins.size(), range.begin});
  return origins;
}

AxisOrigin flipAxis(Header& header, size_t axis) {
  const int64_t last = header.axisAt(axis).size - 1;
  header.shiftOrigin(axis, static_cast<double>(last));
  Axis& flipped = header.axes[axis];
  std::swap(flipped.min, flipped.max);
  flipped.spacing = -flipped.spacing;
  for (double& component : flipped.direction) component = 0 - component;
  if (last > 0) flipped.forgetFixedKind();
  return {axis, last, -1};
}

// As a C cast gives it: toward zero and wrapping round, with 0 for what 64 bits cannot hold.
uint64_t bitsOf(double value, SampleType type) {
  if (type == SampleType::Double) return std::bit_cast<uint64_t>(value);
  if (type == SampleType::Float) return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (!(value >= -0x1p63 && value < 0x1p64)) return 0;
  return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value))
                   : static_cast<uint64_t>(value);
}

}  // namespace

Array crop(Graph& graph, Array input, const Box& box, bool guessesKinds) {
  Header output = reframed(input->header(), box);
  for (size_t axis = 0; axis < output.axes.size() && guessesKinds; ++axis) {
    std::string& kind = output.axes[axis].kind;
    if (kind.empty()) kind = guessKindOfPart(input->header().axes[axis], box[axis]);
  }
  output.recordOperation("crop", boundsText(box));
  return graph.add(std::make_shared<Rearrangement>(input->header(), output, originsOf(box)), input);
}

Array pad(Graph& graph, Array input, const Box& box, const Edges& edges) {
  const Header& header = input->header();
  const bool hasValue = edges.boundary == Boundary::Pad;
  Header output = reframed(header, box);
  output.checkSampleCount();
  output.recordOperation("pad", fmt::format("{},{}{}", boundsText(box),
                                            kBoundaryNames[static_cast<size_t>(edges.boundary)],
                                            hasValue ? fmt::format("({:g})", edges.pad) : ""));
  const auto node = std::make_shared<Rearrangement>(header, output, originsOf(box), edges.boundary,
                                                    bitsOf(edges.pad, header.type));
  for (size_t axis = 0; axis < header.axes.size(); ++axis) {
    const bool addsValues = !hasValue || edges.pad != 0;
    if (addsValues && box[axis].size() > header.axes[axis].size)
      node->derivation.axes[axis].reach = INFINITY;
  }
  if (hasValue && edges.pad != 0 && edges.pad != 1 && valueKindOf(header) == ValueKind::Mask) {
    node->derivation.makes = ValueKind::Labels;
  }
  return graph.add(node, input);
}

Array slice(Graph& graph, Array input, const Box& box, const std::vector<size_t>& axes) {
  Header output = input->header();
  std::vector<AxisOrigin> origins = originsOf(box);
  for (const size_t axis : std::set<size_t, std::greater<>>(axes.begin(), axes.end())) {
    output.shiftOrigin(axis, static_cast<double>(box[axis].begin));
    output.dropAxis(axis);
    output.recordOperation("slice", fmt::format("{},{}", axis, box[axis].begin));
    origins[axis].becomes.reset();
    for (AxisOrigin& other : origins) {
      if (other.becomes > axis) --*other.becomes;
    }
  }
  return graph.add(std::make_shared<Rearrangement>(input->header(), output, origins), input);
}

Array flip(Graph& graph, Array input, size_t axis) {
  return reorder(graph, input, {axis}, {{0, true}}, "flip", std::to_string(axis));
}

Array permute(Graph& graph, Array input, const std::vector<size_t>& order,
              std::string_view operation, std::string_view arguments) {
  std::vector<AxisMatch> matches;
  matches.reserve(order.size());
  for (const size_t axis : order) {
    std::ignore = input->header().axisAt(axis);
    matches.push_back({axis});
  }
  return reorder(graph, input, axesInOrder(order.size()), matches, operation, arguments);
}

Array reorient(Graph& graph, Array input, const std::vector<size_t>& spatial,
               const std::vector<Side>& sides) {
  const Header& header = input->header();
  const Geometry geometry(header, spatial);
  if (!geometry.namesSides()) {
    throw Error("it has no orientation; say which way its axes run with `geometry --axes`");
  }
  geometry.checkInvertible();
  const std::vector<AxisMatch> matches =
      matchSides(nearestSides(geometry.toLps, spatial.size()), sides);
  if (matches.size() != spatial.size()) throw Error("the code has no letter for one of its axes");
  return reorder(graph, input, spatial, matches, "reorient");
}

Array reorder(Graph& graph, Array input, const std::vector<size_t>& spatial,
              const std::vector<AxisMatch>& matches, std::string_view operation,
              std::string_view arguments) {
  const Header& header = input->header();
  Header output = header;
  if (!operation.empty()) output.recordOperation(operation, arguments);
  std::vector<AxisOrigin> origins = originsOf(Box::whole(header));
  for (size_t i = 0; i < spatial.size(); ++i) {
    const size_t axis = spatial[matches[i].axis];
    output.axes[spatial[i]] = header.axisAt(axis);
    origins[axis] = matches[i].isReversed ? flipAxis(output, spatial[i]) : AxisOrigin{spatial[i]};
  }
  return graph.add(std::make_shared<Rearrangement>(header, output, origins), input);
}

Array tile(Graph& graph, Array input, std::array<size_t, 3> axes, std::array<int64_t, 2> sizes) {
  for (const size_t axis : axes) std::ignore = input->header().axisAt(axis);
  const size_t split = axes[0];
  std::vector<size_t> order;
  std::set<size_t, std::greater<>> merged;
  for (size_t axis = 0; axis < input->header().axes.size(); ++axis) {
    if (axis != split) order.push_back(axis + (axis > split ? 1 : 0));
    if (axis != axes[1] && axis != axes[2]) continue;
    merged.insert(order.size() - 1);
    order.push_back(split + (axis == axes[2] ? 1 : 0));
  }
  Array tiled = permute(graph, splitAxis(graph, input, split, sizes), order, "permute",
                        fmt::format("{}", fmt::join(order, ",")));
  for (const size_t axis : merged) tiled = mergeAxes(graph, tiled, axis);
  return tiled;
}

Array repeatToFill(Graph& graph, Array input, const Header& model) {
  const Header& header = input->header();
  const int64_t count = header.sampleCount();
  const Array line = withHeader(graph, input, makeHeader(header.type, {count}));
  const Box wanted{{{0, model.sampleCount()}}};
  const Array filled = count == wanted.count() ? line : pad(graph, line, wanted, {Boundary::Wrap});
  Header output{.type = header.type, .content = header.content};
  for (const Axis& axis : model.axes) output.axes.push_back({.size = axis.size});
  return withHeader(graph, filled, std::move(output));
}

std::vector<size_t> axesInOrder(size_t count) {
  std::vector<size_t> axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

std::vector<size_t> orderMoving(size_t count, size_t from, size_t to) {
  std::vector<size_t> order = axesInOrder(count);
  std::erase(order, from);
  order.insert(order.begin() + static_cast<std::ptrdiff_t>(to), from);
  return order;
}

}  // namespace gput::ops
