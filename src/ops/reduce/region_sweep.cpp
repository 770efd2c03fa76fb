#include "ops/reduce/region_sweep.h"

#include <bit>
#include <numeric>

#include "array/geometry/geometry.h"
#include "array/keys/keys.h"
#include "array/tiling.h"
#include "base/error.h"
#include "ops/rearrange/alignment.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/project.h"

namespace gput::ops {
namespace {

constexpr int64_t kMostRegionGroups = 65536;

// Kernels may count a share past the end, in 32 bits.
constexpr int64_t kMostRegionSlabSamples = int64_t{1} << 30;

Array withAxesFirst(Graph& graph, Array array, std::vector<size_t> order) {
  const std::vector<size_t> all = axesInOrder(array->header().axes.size());
  std::ranges::set_difference(all, std::vector(order), std::back_inserter(order));
  return order == all ? array : permute(graph, array, order);
}

std::vector<int64_t> sizesOf(const Header& header, const std::vector<size_t>& axes) {
  std::vector<int64_t> sizes;
  for (const size_t axis : withoutStubs(header, axes, 0)) sizes.push_back(header.axes[axis].size);
  return sizes;
}

// True if the frames or channels of a mask or label map are those of the values, so that each
// applies only to its own. A segmentation's layers are not channels, even if there are as many.
bool followsValues(const Array& map, const RegionParams& params) {
  const Header& own = map->header();
  const Header& model = params.array->header();
  if (!params.measuresValues || map == params.array) return params.measuresValues;
  if (hasLayeredSegments(own)) return false;
  if (own.shapeText() == model.shapeText()) return true;
  const Axes ownAxes(own), axes(model, params.hints);
  const auto frames = sizesOf(own, ownAxes.series), channels = sizesOf(own, ownAxes.channels);
  const auto modelFrames = sizesOf(model, axes.series);
  if (!frames.empty() && !modelFrames.empty() && frames != modelFrames) {
    throw Error("{} and {} are series of different lengths; take one frame with `slice -a t`",
                map->name, params.array->name);
  }
  return !(frames.empty() && channels.empty()) && (frames.empty() || frames == modelFrames) &&
         (channels.empty() || channels == sizesOf(model, axes.channels));
}

}  // namespace

RegionInputs::RegionInputs(Graph& graph, const RegionParams& params)
    : findsPlaces_(params.labels != nullptr || !params.measuresValues),
      labelsName_((params.labels != nullptr ? params.labels : params.array)->name) {
  const Header& model = params.array->header();
  const std::vector<size_t> spatial = Axes(model, params.hints).space;
  if (spatial.empty()) throw Error("it has no spatial axis; try --channel-axis none");
  grid_ = Geometry(model, spatial).header;
  const int64_t longest = std::ranges::max(grid_.axes, {}, &Axis::size).size;
  if (findsPlaces_ && (longest > INT32_MAX || longest > INT64_MAX / grid_.sampleCount())) {
    throw Error("an axis of {} samples is too long to find places along", longest);
  }
  if (params.measuresValues) {
    values_ = add(withAxesFirst(graph, params.array, spatial));
    types_.valueType = static_cast<int>(model.type);
    channels_ = values_.count();
  }
  const auto onGrid = [&](Array array, bool follows) {
    if (array == params.array && params.measuresValues) return arrays_[0];
    if (follows)
      return withAxesFirst(graph, repeatLike(graph, array, params.array, params.hints), spatial);
    const Aligned aligned = onGridOf(graph, array, params.array, params.hints);
    const Array ordered = withAxesFirst(graph, aligned.array, aligned.space);
    if (aligned.space.size() == spatial.size()) return ordered;
    // The grid has axes of size 1 that it lacks.
    Header thick = ordered->header();
    for (size_t i = 0; i < spatial.size(); ++i) {
      const bool isLacking = thick.axes.size() <= i || thick.axes[i].size != grid_.axes[i].size;
      if (isLacking) thick.axes.insert(thick.axes.begin() + static_cast<std::ptrdiff_t>(i), Axis{});
    }
    return withHeader(graph, ordered, std::move(thick));
  };
  if (params.labels != nullptr) {
    const bool follows = followsValues(params.labels, params);
    labels_ = add(onGrid(params.labels, follows));
    types_.labelType = static_cast<int>(params.labels->header().type);
    if (!follows) layers_ = labels_.count();
  }
  if (params.mask != nullptr) {
    const bool follows = followsValues(params.mask, params);
    Array mask = onGrid(params.mask, follows);
    while (params.measuresValues && !follows && mask->header().axes.size() > spatial.size()) {
      mask = project(graph, mask, spatial.size(), {Measure::AbsoluteMax}, SampleType::Double);
    }
    mask_ = add(mask);
    types_.maskType = static_cast<int>(mask->header().type);
    types_.maskHoldsLabels = params.maskHoldsLabels;
    if (!params.measuresValues) layers_ = mask_.count();
  }
  values_.period = layers_;
  if (params.measuresValues) mask_.period = layers_;
  if (groupCount() > kMostRegionGroups) {
    throw Error("{} channels and layers are over the limit of {}", groupCount(), kMostRegionGroups);
  }
}

RegionInputs::Operand RegionInputs::add(Array array) {
  arrays_.push_back(array);
  Operand operand;
  for (const Axis& axis : std::span(array->header().axes).subspan(grid_.axes.size())) {
    operand.sizes.push_back(axis.size);
  }
  return operand;
}

int64_t RegionInputs::Operand::count() const {
  return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}

std::vector<Need> RegionInputs::needsOf(const Box& box, int64_t group) const {
  std::vector<Need> needs;
  const auto need = [&](int type, const Operand& operand) {
    if (type == ABSENT) return;
    Box own = box;
    for (int64_t rest = operand.positionFor(group); const int64_t along : operand.sizes) {
      own.axes.push_back(Range{0, 1} + rest % along);
      rest /= along;
    }
    needs.push_back({needs.size(), std::move(own)});
  };
  need(types_.valueType, values_);
  need(types_.labelType, labels_);
  need(types_.maskType, mask_);
  return needs;
}

RegionSlabData RegionInputs::slabIn(const Work& work, bool hasRows) const {
  Box box = work.part.needs[0].box;
  box.axes.resize(grid_.axes.size());
  box.axes.resize(3, {0, 1});
  RegionSlabData slab{.shape = types_};
  RegionSlab& shape = slab.shape;
  const std::array types{shape.valueType, shape.labelType, shape.maskType};
  for (size_t i = 0, next = 0; i < types.size(); ++i) {
    if (types[i] != ABSENT) slab.buffers[i] = work.inputs[next++].buffer;
  }
  shape.count = static_cast<int32_t>(box.count());
  shape.width = hasRows ? static_cast<int32_t>(box[0].size()) : shape.count;
  shape.height = static_cast<int32_t>(box[1].size());
  for (size_t axis = 0; axis < 3; ++axis) shape.corner[axis] = box[axis].begin;
  return slab;
}

RegionSweep::RegionSweep(RegionInputs inputs) : inputs_(std::move(inputs)) {
  output = makeHeader(SampleType::UChar, {1});
}

// A part's share has the group as a last axis.
Parts RegionSweep::parts(const Box&, PartSize size) const {
  const Tiling slabs =
      Tiling::slabs(Box::whole(inputs_.grid()), std::min(size.preferred, kMostRegionSlabSamples));
  return {slabs.count() * inputs_.groupCount(), [this, slabs](int64_t number) {
            const int64_t group = number / slabs.count();
            Part part{.share = slabs.tile(number % slabs.count())};
            part.needs = inputs_.needsOf(part.share, group);
            part.share.axes.push_back({group, group + 1});
            return part;
          }};
}

void RegionSweep::run(gpu::Device& device, const Work& work) {
  Box box = work.part.share;
  const int64_t group = box.axes.back().begin;
  box.axes.pop_back();
  const int64_t start = Box::whole(inputs_.grid()).offsetOf(box);
  if (start == 0) begin(device, group);
  // Where places do not matter, one long row is quicker.
  add(device, inputs_.slabIn(work, inputs_.findsPlaces()));
  if (start + box.count() == inputs_.grid().sampleCount()) end(device, group);
}

std::vector<gpu::Argument> RegionSlabData::arguments(std::vector<gpu::Argument> others) const {
  others.insert(others.begin(), {buffers[0], buffers[1], buffers[2], shape});
  return others;
}

void LabelIndex::reserve(int64_t more) {
  const size_t least = (count_ + more) * 3 / 2 + 1;
  if (least <= slots_.size()) return;
  const size_t slots = std::bit_ceil(least);
  count_ = 0;
  for (const LabelEntry& entry : std::exchange(slots_, std::vector<LabelEntry>(slots))) {
    if (entry.label != 0) (*this)[entry.label] = entry;
  }
}

std::vector<LabelEntry> LabelIndex::entries() && {
  std::erase_if(slots_, [](const LabelEntry& entry) { return entry.label == 0; });
  return std::move(slots_);
}

LabelEntry& LabelIndex::operator[](int64_t label) {
  for (int probe = 0;; ++probe) {
    LabelEntry& entry = slots_[slotOf(label, probe, slots_.size())];
    if (entry.label == 0) {
      entry.label = label;
      ++count_;
    }
    if (entry.label == label) return entry;
  }
}

}  // namespace gput::ops
