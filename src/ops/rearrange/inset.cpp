#include "ops/rearrange/inset.h"

#include <fmt/ranges.h>

#include <cmath>

#include "array/axes/axes.h"
#include "array/keys/channels.h"
#include "array/keys/gradients.h"
#include "base/error.h"
#include "ops/rearrange/move.h"
#include "ops/rearrange/rearrange.h"

namespace gput::ops {
namespace {

class Collage : public Node {
 public:
  Collage(Header result, std::span<const Patch> patches) {
    output = std::move(result);
    derivation = Derivation::of(patches[0].array->header(), Derivation::Values::Kept);
    for (AxisChange& change : derivation.axes) change.reach = INFINITY;
    for (const Patch& patch : patches) {
      Box& place = places_.emplace_back(Box::whole(output));
      const std::vector<Axis>& axes = patch.array->header().axes;
      for (size_t axis = 0; axis < axes.size(); ++axis) {
        place[axis] =
            Range{0, axes[axis].size} + (axis < patch.corner.size() ? patch.corner[axis] : 0);
      }
      axisCounts_.push_back(axes.size());
    }
  }

  // One for each patch that reaches into the box.
  [[nodiscard]] Parts parts(const Box& outputBox, PartSize) const override {
    std::vector<size_t> reaching;
    for (size_t i = 0; i < places_.size(); ++i) {
      if (std::ranges::none_of(outputBox.within(places_[i]).axes, &Range::empty))
        reaching.push_back(i);
    }
    return {std::ssize(reaching), [this, outputBox, reaching](int64_t number) {
              const size_t patch = reaching[number];
              const Box covered = outputBox.within(places_[patch]);
              Box box = covered;
              box.axes.resize(axisCounts_[patch]);
              for (size_t axis = 0; axis < box.axes.size(); ++axis) {
                box[axis] = box[axis] - places_[patch][axis].begin;
              }
              return Part{{{patch, box}}, covered};
            }};
  }

  [[nodiscard]] double effort(const Box&) const override { return 0.5; }

  void run(gpu::Device& device, const Work& work) override {
    placeShare(device, work, output.type, work.inputs[0].box, axesInOrder(output.axes.size()));
  }

 private:
  std::vector<Box> places_;
  std::vector<size_t> axisCounts_;
};

// Whole volumes of a diffusion scan bring their gradients.
void insetGradients(const Header& patch, const Box& place, Header& output) {
  const std::optional<std::vector<Gradient>> own = gradientsOf(output);
  const std::optional<std::vector<Gradient>> brought = gradientsOf(patch);
  const Axes axes(output, {3});
  const auto isWhole = [&](size_t axis) { return place[axis].size() == output.axes[axis].size; };
  if (!own || !brought || !std::ranges::all_of(axes.space, isWhole)) return;
  int64_t first = 0;
  for (const size_t axis : axes.others) first += place[axis].begin;
  std::vector<Gradient> all = *own;
  if (first + std::ssize(*brought) > std::ssize(all)) return;
  std::ranges::copy(*brought, all.begin() + first);
  if (!areAlike(all, *own)) setGradients(output, all);
}

// And whole channels bring their names and colours.
void insetChannels(const Header& patch, const Box& place, Header& output) {
  const std::optional<size_t> axis = namedChannelAxis(output);
  const std::vector<Channel> brought = channelsOf(patch);
  std::vector<Channel> all = channelsOf(output);
  if (!axis || all.empty() || std::ssize(brought) != place[*axis].size()) return;
  Box channels = Box::whole(output);
  channels[*axis] = place[*axis];
  if (place != channels) return;
  std::ranges::copy(brought, all.begin() + place[*axis].begin);
  setChannels(output, all);
}

}  // namespace

Array inset(Graph& graph, Array input, Array patch, const std::vector<int64_t>& corner) {
  Header output = input->header();
  const Header& small = patch->header();
  if (small.type != output.type) {
    throw Error("the patch has {} samples, not {}; give it one type with `copy -t`",
                shortName(small.type), shortName(output.type));
  }
  Box place = Box::whole(small);
  for (size_t axis = 0; axis < std::min(place.axes.size(), corner.size()); ++axis) {
    place[axis] = place[axis] + corner[axis];
  }
  if (small.axes.size() != output.axes.size() || !Box::whole(output).contains(place)) {
    throw Error("a {} patch at {} does not fit in this {} array", small.shapeText(),
                fmt::join(corner, " "), output.shapeText());
  }
  output.recordOperation("inset",
                         fmt::format("{},[{}]", small.contentAsOperand(), fmt::join(corner, ",")));
  insetGradients(small, place, output);
  insetChannels(small, place, output);
  return collage(graph, std::move(output), std::array{Patch{input}, Patch{patch, corner}});
}

Array collage(Graph& graph, Header output, std::span<const Patch> patches) {
  std::vector<Array> inputs;
  for (const Patch& patch : patches) inputs.push_back(patch.array);
  return graph.add(std::make_shared<Collage>(std::move(output), patches), inputs);
}

}  // namespace gput::ops
