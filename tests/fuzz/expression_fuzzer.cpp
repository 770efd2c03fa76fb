// Any text as calc's expression: it is refused with an Error, or gives a graph.

#include <stdexcept>

#include "../unit/live_graph.h"
#include "base/error.h"
#include "cmds/parsing/expression_text.h"

namespace gput {
namespace {

void tryExpression(std::string_view text) {
  static const std::vector<std::byte> zeros(1024);
  LiveGraph graph;
  std::vector<Array> inputs;
  for (const Header& header :
       {makeHeader(SampleType::UChar, {3, 5, 4}), makeHeader(SampleType::Double, {3, 5, 4}),
        makeHeader(SampleType::Float, {3})}) {
    inputs.push_back(graph.addBytes(header, zeros));
  }
  const ops::Calculation request{.syntax = cmds::parseExpression(text, {"x", "a", "g"})};
  const Header& result = ops::calculate(graph, inputs, request)->header();
  if (result.sampleCount() != 3 && result.sampleCount() != inputs[0]->header().sampleCount()) {
    throw std::logic_error("the result is " + result.shapeText());
  }
}

}  // namespace
}  // namespace gput

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    gput::tryExpression({data, size});
  } catch (const gput::Error&) {
    // A refusal is a right result.
  }
  return 0;
}
