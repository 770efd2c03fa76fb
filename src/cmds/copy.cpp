#include "cmds/shared/cast_watch.h"
#include "cmds/shared/options.h"
#include "core/error.h"

namespace gput::cmds {
namespace {

class Cast : public Map {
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

  void apply(gpu::Device& device, Slabs inputs, const Slab& made) override {
    device.launch(program_, "copy", gpu::Samples{made.count()},
                  {inputs[0].buffer, made.buffer, made.count(),
                   casts_ ? watch_.buffer(device, output.type) : nullptr});
  }

  void conclude(gpu::Device& device) override {
    if (watch_.conclude(device, *this, "give -clamp, or a wider type").metNan != 0) {
      throw Error("a sample is NaN, which {} cannot hold; `2op exists - 0` replaces it",
                  shortName(output.type));
    }
  }

 private:
  bool casts_;
  gpu::Program program_{"convert", "copy"};
  CastWatch watch_;
};

class Copy : public Command {
 public:
  Usage usage() override {
    return {
        "copy",
        "Change the format, encoding, byte order or type",
        {"Writes the same samples, bit for bit. With -t it casts them as `unu convert` does: "
         "toward zero, and wrapping round unless -clamp is given. NaN cannot become an integer."},
        {typeOption(type_, "Type to cast to."),
         {"-clamp", "", "Clamp to the new type's range.", raise(clamps_)}},
        {{"Unpack a volume into a header and raw data:", "gput copy -i data/txs.nrrd -o txs.nhdr"},
         {"Make a compressed float copy:",
          "gput copy -t float -e gzip -i data/txs.nrrd -o float.nrrd"}}};
  }

  [[nodiscard]] std::unique_ptr<Stage> build(std::span<const Header> inputs) const override {
    return std::make_unique<Cast>(inputs[0], type_.value_or(inputs[0].type), clamps_);
  }

 private:
  std::optional<SampleType> type_;
  bool clamps_ = false;
};

}  // namespace

std::unique_ptr<Command> makeCopy() { return std::make_unique<Copy>(); }

}  // namespace gput::cmds
