#include "ops/pointwise/copy.h"

#include "core/error.h"
#include "ops/cast_watch.h"

namespace gput::ops {
namespace {

class Cast : public Node {
 public:
  Cast(const Header& input, SampleType type, bool clamps) : casts_(type != input.type) {
    output = input;
    output.type = type;
    derivation.values = Derivation::Values::Kept;
    if (casts_) {
      output.content =
          fmt::format("({})({})", nrrdName(type), input.content.empty() ? "???" : input.content);
    }
    // A plain copy moves bits, whatever they mean.
    const SampleType bits = unsignedOfSize(sizeOf(type));
    program_.type("IN", casts_ ? input.type : bits)
        .type("OUT", casts_ ? type : bits)
        .type("WORK", casts_ && isFloating(input.type) ? input.type : SampleType::Float)
        .define("CLAMP", casts_ && clamps)
        .gpuLanes(8);
  }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& made = work.made;
    device.launch(program_, "copy", gpu::Samples{made.count()},
                  {work.inputs[0].buffer, made.buffer, made.count(),
                   casts_ ? watch_.buffer(device, output.type) : nullptr});
  }

  std::vector<std::string> conclude(gpu::Device& device) override {
    const CastFlags flags = watch_.flags(device);
    if (flags.metNan != 0) {
      throw Error("a sample is NaN, which {} cannot hold; `2op exists - 0` replaces it",
                  shortName(output.type));
    }
    return watch_.notesOn(flags, "give -clamp, or a wider type");
  }

 private:
  bool casts_;
  gpu::Program program_{"convert", "pointwise/copy"};
  CastWatch watch_;
};

}  // namespace

Array cast(Graph& graph, Array input, SampleType type, bool clamps) {
  return graph.add(std::make_shared<Cast>(input->header(), type, clamps), input);
}

}  // namespace gput::ops
