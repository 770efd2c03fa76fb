#include "ops/reduce/collect.h"

namespace gput::ops {

std::vector<double> collect(Graph& graph, Array array) {
  std::vector<double> numbers;
  visitType(array->header().type, [&]<class Sample>(Sample) {
    graph.drain(array, [&](const gpu::Download& slab) {
      std::ranges::copy(gpu::receive<Sample>(slab), std::back_inserter(numbers));
    });
  });
  return numbers;
}

}  // namespace gput::ops
