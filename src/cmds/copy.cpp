#include "cmds/shared/options.h"
#include "core/error.h"

namespace gput::cmds {
namespace {

class Cast : public Map {
 public:
  Cast(const Header& input, SampleType type, bool clamps)
      : refusesNan_(isFloating(input.type) && !isFloating(type)) {
    output = input;
    output.type = type;
    const bool casts = type != input.type;
    if (casts) {
      output.content =
          fmt::format("({})({})", nrrdName(type), input.content.empty() ? "???" : input.content);
    }
    // A plain copy moves bits, whatever they mean.
    const SampleType bits = unsignedOfSize(sizeOf(type));
    program_.type("IN", casts ? input.type : bits)
        .type("OUT", casts ? type : bits)
        .type("WORK", casts && isFloating(input.type) ? input.type : SampleType::Float)
        .define("CLAMP", casts && clamps)
        .gpuLanes(8);
  }

  void apply(gpu::Device& device, Slabs inputs, const Slab& made) override {
    if (refusesNan_ && !metNan_) metNan_ = device.filled(sizeof(int32_t), 0);
    device.launch(program_, "copy", gpu::Samples{made.count()},
                  {inputs[0].buffer, made.buffer, made.count(), metNan_});
  }

  void conclude(gpu::Device& device) override {
    if (metNan_ && gpu::receive<int32_t>(device.download(metNan_, sizeof(int32_t)))[0] != 0) {
      throw Error("a sample is NaN, which {} cannot hold; `2op exists - 0` replaces it",
                  shortName(output.type));
    }
  }

 private:
  bool refusesNan_;
  gpu::Program program_{"convert", "copy"};
  gpu::Buffer metNan_;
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
