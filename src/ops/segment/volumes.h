#pragma once

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "engine/graph.h"

namespace gput::ops {

// Stated in docs/formats.md.
inline constexpr int64_t kLongestMaskAxis = 50'000'000;

// Scanners and other programs round their spacings by up to this share.
inline constexpr double kSpacingLeeway = 1e-4;

// An array as the volumes that it holds, one after another and with nothing but sizes in the
// header.
class Volumes {
 public:
  // `axes` span a volume. The result has `sizes`, which may add sizes of 1 to theirs, and then an
  // axis that counts volumes.
  Volumes(Graph& graph, Array input, std::vector<size_t> axes, std::vector<int64_t> sizes);

  // With the sizes of `axes`. A line gets a first size of 1, so that each of its samples is a
  // plane.
  Volumes(Graph& graph, Array input, const std::vector<size_t>& axes);

  [[nodiscard]] Array array() const { return array_; }
  [[nodiscard]] const Header& shape() const { return array_->header(); }

  // Gives new values, in the shape of `array()`, the input's axes and header.
  [[nodiscard]] Array restore(Array result, std::string content,
                              const Derivation& derivation = {}) const;

 private:
  [[nodiscard]] Array withSizes(Array array, const std::vector<size_t>& axes) const;

  Graph& graph_;
  const Header& header_;
  std::vector<size_t> order_;
  bool isReordered_;
  Array array_;
};

// Throws Error when the array has none.
std::vector<size_t> spatialAxesOf(Graph& graph, const Header& header, const AxisHints& hints);

// Labels that keep their names, and may spread so far along each of `axes`.
Derivation keepingLabels(const Header& header, const std::vector<size_t>& axes = {},
                         const std::vector<double>& reaches = {});

// Throws Error unless the axes are at right angles.
void checkUnsheared(const Geometry& grid);

}  // namespace gput::ops
