#include "cmds/parsing/options.h"
#include "ops/pointwise/quantize.h"

namespace gput::cmds {
namespace {

class Unquantize : public Command {
 public:
  Usage usage() override {
    return {"unquantize",
            "Turn quantized samples back into their values",
            {"Each level becomes the middle of its share of the range, which is 0 "
             "to 1 unless both ends are known."},
            {{"-min,--minimum", "V", "The low end. Default: the header's `old min`.",
              store(range_.low, parseOptional)},
             {"-max,--maximum", "V", "The high end. Default: its `old max`.",
              store(range_.high, parseOptional)},
             {"-double", "", "Make doubles, not floats.", raise(makesDoubles_)}},
            {{"See what 8 bits keep:",
              "gput quantize -i data/txs.nrrd then unquantize -o coarse.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::unquantize(graph, inputs[0], range_,
                           makesDoubles_ ? SampleType::Double : SampleType::Float, setting.asUnu);
  }

 private:
  ops::ValueRange range_{kUnset, kUnset};
  bool makesDoubles_ = false;
};

}  // namespace

std::unique_ptr<Command> makeUnquantize() { return std::make_unique<Unquantize>(); }

}  // namespace gput::cmds
