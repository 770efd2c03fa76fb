#pragma once

#include "figure/colour/labels.h"
#include "figure/compose/panel.h"

namespace gput::figure {

// A label map, placed in the world coordinates of the scan that it is drawn over.
class Overlay {
 public:
  // Throws Error if `input` holds intensities, is a series, or cannot be placed.
  Overlay(Graph& graph, Array input, const Scene& scan, const Placement& scanPlacement);

  // For a label map that is drawn by itself. A series is sliced where its first volume is.
  Overlay(Labels labels, Placement placement)
      : labels_(std::move(labels)), placement_(std::move(placement)) {}

  [[nodiscard]] const Labels& labels() const { return labels_; }
  [[nodiscard]] const Placement& placement() const { return placement_; }

  // The centroid of all labels, in the world. Unset if there are none.
  [[nodiscard]] std::optional<Vector3> centre(Graph& graph);

  // The centroid of the largest connected component, in the fullest layer that centre() found.
  [[nodiscard]] std::optional<Vector3> centreOfLargestPart(Graph& graph) const;

 private:
  Labels labels_;
  Placement placement_;
  int64_t fullestLayer_ = 0;
};

}  // namespace gput::figure
