#include "ops/pointwise/copy.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

class Copy : public Command {
 public:
  explicit Copy(bool isConvert) : isConvert_(isConvert) {}

  Usage usage() override {
    const Option type = typeOption(type_, "Type to cast to.");
    const Option clamp{"-clamp", "", "Clamp to the new type's range.", raise(clamps_)};
    if (isConvert_) {
      return {"convert",
              "Cast the samples to another type",
              {"As `unu convert` and `copy -t`: toward zero, and wrapping round unless -clamp is "
               "given. NaN cannot become an integer."},
              {required(type), clamp},
              {{"Make a float copy:", "gput convert -t float -i data/txs.nrrd -o float.nrrd"}}};
    }
    return {
        "copy",
        "Change the format, encoding, byte order or type",
        {"Writes the same samples, bit for bit. With -t it casts them as `unu convert` does: "
         "toward zero, and wrapping round unless -clamp is given. NaN cannot become an integer."},
        {type, clamp},
        {{"Unpack a volume into a header and raw data:", "gput copy -i data/txs.nrrd -o txs.nhdr"},
         {"Make a compressed float copy:",
          "gput copy -t float -e gzip -i data/txs.nrrd -o float.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::cast(graph, inputs[0], type_.value_or(inputs[0]->header().type), clamps_);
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
