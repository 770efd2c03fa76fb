#pragma once

#include "array/keys/keys.h"
#include "cmds/reports/table.h"
#include "ops/surface/shapes.h"

namespace gput::cmds {

// Turns the regions of one job into the rows of `stats`. The arguments must outlive it.
class StatsRows {
 public:
  StatsRows(const ops::Regions& regions, size_t percentCount, const ops::RegionParams& request,
            const SegmentNames& names, bool namesChannelFirst, std::span<const ops::Shape> shapes);

  // Without labels, even a channel with nothing inside its mask has a row.
  [[nodiscard]] int64_t count() const {
    return hasLabels_ ? regions_.size() : regions_.inputs().groupCount();
  }

  void operator()(int64_t row, CellWriter& cells) const;

 private:
  void nameChannels(const Header& header, const AxisHints& hints);
  [[nodiscard]] int64_t frameOf(int64_t channel) const;
  void writePoint(const Vector3& index, CellWriter& cells) const;
  void writeShape(const ops::Shape& shape, CellWriter& cells) const;
  void writePlace(const ops::Region& region, CellWriter& cells) const;

  const ops::Regions& regions_;
  std::span<const ops::Shape> shapes_;  // empty without --shape
  const Header& grid_;
  Geometry geometry_;
  double voxelVolume_;
  std::string_view unit_;
  std::string space_;
  bool hasLabels_;
  bool namesChannelFirst_;
  Words channelNames_;
  int64_t channelStride_ = 1;
  std::vector<double> noPercentiles_;
  const SegmentNames& names_;
  bool isLayered_;

  struct OtherAxis {
    int64_t size;
    bool isSeries;
  };
  std::vector<OtherAxis> otherAxes_;  // those that are not spatial
};

}  // namespace gput::cmds
