#include "ops/convolve/filter.h"

namespace gput::ops {

Array filter(Graph& graph, Array input, std::vector<AxisFilter> axes, const Edges& edges,
             SampleType type, NonFinite nonFinite, bool isBinary) {
  Header output = input->header();
  const bool isNarrow = fitsFloat(output.type) && fitsFloat(type);
  output.type = type;
  output.recordOperation("filter");
  return convolve(graph, input, std::move(output),
                  {.axes = std::move(axes),
                   .edges = edges,
                   .work = isNarrow ? SampleType::Float : SampleType::Double,
                   .isBinary = isBinary},
                  nonFinite);
}

}  // namespace gput::ops
