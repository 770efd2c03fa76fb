#pragma once

#include "engine/graph.h"

namespace gput::ops {

// The samples of a small array, on the host.
class Collected {
 public:
  explicit Collected(std::vector<double> samples) : samples_(std::move(samples)) {}

  [[nodiscard]] const std::vector<double>& inFileOrder() const { return samples_; }

  // They are sorted once, however often a graph is built.
  [[nodiscard]] const std::vector<double>& finiteAndSorted() const;

 private:
  std::vector<double> samples_;
  mutable std::vector<double> sorted_;
};

// Until its pass has run there are none.
std::shared_ptr<const Collected> collect(Graph& graph, Array array);

}  // namespace gput::ops
