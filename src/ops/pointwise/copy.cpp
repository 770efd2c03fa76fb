#include "ops/pointwise/copy.h"

#include <fmt/core.h>

#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/move.h"

namespace gput::ops {
namespace {

class Duplicate : public Node {
 public:
  explicit Duplicate(const Header& input) {
    output = input;
    derivation.values = Derivation::Values::Kept;
  }

  void run(gpu::Device& device, const Work& work) override {
    const int64_t count = work.output.count();
    moveSamples(device, work.inputs[0].buffer, work.output.buffer,
                {.type = output.type,
                 .axes = {{.count = count, .size = count, .fromStride = 1, .toStride = 1}}});
  }
};

}  // namespace

Array cast(Graph& graph, Array input, SampleType type, bool clamps, bool truncates) {
  const Header& header = input->header();
  // Decoding a store has made a copy already.
  if (type == header.type && input->source && input->source->isStore()) return input;
  if (type == header.type) return graph.add(std::make_shared<Duplicate>(header), input);
  Expression value(input);
  if (clamps && header.type == SampleType::Double && type == SampleType::Float) {
    value = {OP_CLAMP, {lowestValue(type), value, highestValue(type)}};
  }
  Cast to = truncates ? Cast{.type = type, .refusesNan = true}
                      : Cast::checked(type, "give -clamp, or a wider type with -t");
  if (clamps) to.overflow = Overflow::Clamps;
  Pointwise params(input, value, to);
  params.derivation.values = Derivation::Values::Kept;
  params.output.content =
      fmt::format("({})({})", nrrdName(type), header.content.empty() ? "???" : header.content);
  return addPointwise(graph, std::move(params));
}

}  // namespace gput::ops
