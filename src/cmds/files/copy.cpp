#include "ops/pointwise/copy.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

constexpr const char* kCasting =
    "A cast rounds to the nearest value, halves upward. One that the type cannot hold is an error, "
    "unless -clamp is given. NaN cannot become an integer.";

class Copy : public Command {
 public:
  explicit Copy(bool isConvert) : isConvert_(isConvert) {}

  Usage usage() override {
    const Option type = typeOption(type_, "Type to cast to.");
    const Option clamp{"-clamp", "", "Clamp to the new type's range.", raise(clamps_)};
    if (isConvert_) {
      return {"convert",
              "Cast the samples to another type",
              {std::string("As `copy -t`. ") + kCasting},
              {required(type), clamp},
              {{"Make a float copy:", "gput convert -t float -i data/txs.nrrd -o float.nrrd"}}};
    }
    return {
        "copy",
        "Change the format, encoding, byte order or type",
        {std::string("Writes the same samples, bit for bit, unless -t casts them. ") + kCasting},
        {type, clamp},
        {{"Unpack a volume into a header and raw data:", "gput copy -i data/txs.nrrd -o txs.nhdr"},
         {"Make a compressed float copy:",
          "gput copy -t float -e gzip -i data/txs.nrrd -o float.nrrd"}}};
  }

  [[nodiscard]] PaletteUse paletteUse(size_t) const override {
    return !type_ ? PaletteUse::Copied : PaletteUse::Colours;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::cast(graph, inputs[0], type_.value_or(inputs[0]->header().type), clamps_,
                     setting.asUnu);
  }

 private:
  bool isConvert_;
  std::optional<SampleType> type_;
  bool clamps_ = false;
};

}  // namespace

std::unique_ptr<Command> makeCopy() { return std::make_unique<Copy>(false); }
std::unique_ptr<Command> makeConvert() { return std::make_unique<Copy>(true); }

}  // namespace gput::cmds
