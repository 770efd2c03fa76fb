#include "ops/pointwise/quantize.h"

#include <fmt/core.h>
#include <cmath>

#include "ops/levels.h"

namespace gput::ops {
namespace {

class Quantization : public Node {
 public:
  Quantization(const Header& input, const Quantizing& request, ValueRange range)
      : input_(input.type), gamma_(request.gamma) {
    output = input;
    output.type = unsignedOfSize(request.bits / 8);
    output.sampleUnits.clear();
    output.oldMin = range.low;
    output.oldMax = range.high;
    if (gamma_ != 1) {
      output.recordOperation(
          "gamma", fmt::format("{:g},{:g},{:g}", range.low, range.high, 1 / std::abs(gamma_)));
    }
    output.recordOperation("quantize", std::to_string(request.bits));
    const RangeRequest& ends = request.range;
    const bool spansType = ends.blind8 && ends.low == RangeEnd{} && ends.high == RangeEnd{};
    if (input_ == SampleType::UChar && output.type == input_ && gamma_ == 1 && spansType) {
      derivation.values = Derivation::Values::Kept;
    }
  }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& made = work.made;
    const Levels levels = makeLevels(output.oldMin, output.oldMax, highestValue(output.type) + 1);
    device.launch(levelProgram("pointwise/quantize", levels, input_)
                      .type("OUT", output.type)
                      .define("GAMMA", gamma_ != 1)
                      .gpuLanes(8),
                  "quantize", gpu::Samples{made.count()},
                  {work.inputs[0].buffer, made.buffer, made.count(), levels, 1 / gamma_});
  }

 private:
  SampleType input_;
  double gamma_;
};

}  // namespace

Array quantize(Graph& graph, Array input, const Quantizing& request) {
  const ValueRange range = findRange(graph, input, request.range);
  return graph.add(std::make_shared<Quantization>(input->header(), request, range), input);
}

}  // namespace gput::ops
