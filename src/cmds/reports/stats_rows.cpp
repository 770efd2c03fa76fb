#include "cmds/reports/stats_rows.h"

#include "array/geometry/length.h"
#include "array/keys/channels.h"
#include "cmds/parsing/label_options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {

StatsRows::StatsRows(const ops::Regions& regions, size_t percentCount,
                     const ops::RegionParams& request, const SegmentNames& names,
                     bool namesChannelFirst, std::span<const ops::Shape> shapes)
    : regions_(regions),
      shapes_(shapes),
      grid_(regions.inputs().grid()),
      geometry_(grid_, ops::axesInOrder(grid_.axes.size())),
      voxelVolume_(geometry_.voxelVolume()),
      unit_(unitOf(grid_, 0)),
      hasLabels_(request.labels != nullptr),
      namesChannelFirst_(namesChannelFirst),
      noPercentiles_(percentCount, kUnset),
      names_(names),
      isLayered_(hasLabels_ && hasLayeredSegments(request.labels->header())) {
  nameChannels(request.array->header(), request.hints);
  if (!geometry_.namesSides()) return;
  for (const std::string& side : split(grid_.space, '-')) space_ += side[0];
  space_ = uppercase(space_.substr(0, 3));
}

void StatsRows::operator()(int64_t row, CellWriter& cells) const {
  const Range own = hasLabels_ ? Range{row, row + 1} : regions_.ofGroup(row);
  const ops::Region region = own.empty()
                                 ? ops::Region{.channel = row, .percentiles = noPercentiles_}
                                 : regions_[own.begin];
  const std::string& channel =
      channelNames_[region.channel / channelStride_ % channelNames_.size()];
  cells.integer(region.channel);
  const auto writeChannel = [&] {
    cells.text(channel);
    cells.integer(frameOf(region.channel));
  };
  if (namesChannelFirst_) writeChannel();
  hasLabels_ ? cells.wideInteger(region.label) : cells.empty();
  cells.text(nameOfLabel(names_, isLayered_ ? region.layer : 0, region.label));
  cells.integer(region.count);
  cells.real(static_cast<double>(region.count + region.nonFinite) * voxelVolume_);
  for (const long double extreme : {region.least, region.greatest}) {
    isFloating(grid_.type) ? cells.real(static_cast<double>(extreme)) : cells.wideInteger(extreme);
  }
  cells.real(region.moments.mean);
  cells.real(region.moments.deviation);
  for (const double percentile : region.percentiles) cells.real(percentile);
  cells.integer(region.nonFinite);
  cells.text(unit_);
  if (hasLabels_) writePlace(region, cells);
  if (!namesChannelFirst_) writeChannel();
  if (!shapes_.empty()) writeShape(shapes_[row], cells);
}

// A row's channel counts through every axis that is not spatial.
void StatsRows::nameChannels(const Header& header, const AxisHints& hints) {
  const std::optional<size_t> named = namedChannelAxis(header);
  const Axes axes(header, hints);
  if (!named || !axes.isSpace(*named)) {
    for (const Channel& channel : channelsOf(header)) channelNames_.push_back(channel.name());
  }
  if (channelNames_.empty()) channelNames_.emplace_back();
  for (const size_t axis : axes.others) {
    if (axis < named) channelStride_ *= header.axes[axis].size;
    otherAxes_.push_back({header.axes[axis].size, axes.isSeries(axis)});
  }
}

int64_t StatsRows::frameOf(int64_t channel) const {
  int64_t frame = 0;
  for (int64_t stride = 1; const auto& [size, isSeries] : otherAxes_) {
    if (isSeries) frame += channel % size * std::exchange(stride, stride * size);
    channel /= size;
  }
  return frame;
}

void StatsRows::writePoint(const Vector3& index, CellWriter& cells) const {
  const Vector3 point = geometry_.toSpace.ofPoint(index);
  const size_t dimension =
      grid_.axes[0].direction.empty() ? grid_.axes.size() : grid_.spaceDimension;
  for (size_t i = 0; i < 3; ++i) cells.real(i < dimension ? point[i] : kUnset);
}

void StatsRows::writeShape(const ops::Shape& shape, CellWriter& cells) const {
  for (const double measure : {shape.area, shape.sphericity, shape.diameter}) cells.real(measure);
  for (const double axis : shape.axes) cells.real(axis);
  cells.integer(shape.touchesEdge ? 1 : 0);
  writePoint(shape.peak, cells);
}

void StatsRows::writePlace(const ops::Region& region, CellWriter& cells) const {
  cells.integer(region.layer);
  writePoint(region.centroid, cells);
  for (const bool isLast : {false, true}) {
    for (size_t axis = 0; axis < 3; ++axis) {
      const Range range = region.box[axis];
      axis < grid_.axes.size() ? cells.integer(isLast ? range.end - 1 : range.begin)
                               : cells.empty();
    }
  }
  cells.text(space_);
}

}  // namespace gput::cmds
