#pragma once

#include <array>
#include <optional>

#include "kernels/restore/restore.h"
#include "ops/cast_watch.h"
#include "ops/measure.h"
#include "ops/segment/volumes.h"

namespace gput::ops {

// What every restoring operation is told.
struct RestoreParams {
  AxisHints hints;

  // The type of the result. If it is floating, a label map is taken for plain numbers.
  std::optional<SampleType> type;

  // True if the result goes straight into a picture file, such as a PNG.
  bool isForPicture = false;
};

// A scan as a list of volumes, one for each channel and frame. Each has three axes, of which those
// of one voxel come last.
class ScanVolumes {
 public:
  // With `isThickestLast`, an axis with the greatest spacing is moved to the end.
  ScanVolumes(Graph& graph, Array scan, const RestoreParams& params, bool isThickestLast = false);

  // Throws Error for a label map. Call it after the checks that need only the header.
  void beginWork() const;

  [[nodiscard]] Array array() const { return volumes_.array(); }
  [[nodiscard]] int64_t count() const { return volumes_.shape().axes[3].size; }

  // Arranges another array of the scan's shape in the same way.
  [[nodiscard]] Array arranged(Array other) const;

  // Reduces the finite samples of each of some `volumes` to a number. It takes one pass.
  [[nodiscard]] std::vector<double> reduced(Array volumes, Measure measure) const;

  // The cast of a result whose values may exceed the scan's: to the type that was asked for, or
  // else a floating one. For a picture file, an 8-bit photograph keeps its type, and so its
  // brightness.
  [[nodiscard]] Cast castForBrighter() const;

  // Gives `result` the scan's header. The next pass, which is the long one, moves the progress bar.
  [[nodiscard]] Array restore(Array result, std::string_view operation,
                              Derivation::Values values) const;

  // The scan's axes, in the order of the volumes' own, without those of one voxel.
  std::vector<size_t> axes;
  std::array<int64_t, 3> sizes{1, 1, 1};
  Geometry grid;  // of those axes

  // As spacingsOf gives them, but all 1 if only some axes have a spacing.
  Vector3 spacings;

 private:
  Graph& graph_;
  Array scan_;
  std::optional<SampleType> type_;
  bool isForPicture_;
  Volumes volumes_;
};

// Describes one volume of a tile to a kernel.
VolumeShape shapeOf(const Box& box, int64_t volume);

// Extends a box by `margins` on its first three axes, but not beyond `whole`.
Box withMargins(Box box, const std::array<int64_t, 3>& margins, const Box& whole);

}  // namespace gput::ops
