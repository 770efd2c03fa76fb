#pragma once

#include "core/axes.h"
#include "engine/graph.h"

namespace gput::ops {

// An array as the volumes that it holds, one after another and with nothing but sizes in the
// header.
class Volumes {
 public:
  // `axes` span a volume. The result has `sizes`, which may add sizes of 1 to theirs, and then an
  // axis that counts volumes.
  Volumes(Graph& graph, Array input, std::vector<size_t> axes, std::vector<int64_t> sizes);

  [[nodiscard]] Array array() const { return array_; }

  // Gives new values, in the shape of `array()`, the input's axes and header.
  [[nodiscard]] Array restore(Array result, std::string content) const;

 private:
  [[nodiscard]] Array withSizes(Array array, const std::vector<size_t>& axes) const;

  Graph& graph_;
  const Header& header_;
  std::vector<size_t> order_;
  bool isReordered_;
  Array array_;
};

// Throws Error when the array has none.
std::vector<size_t> spatialAxesOf(const Header& header, const AxisHints& hints);

}  // namespace gput::ops
