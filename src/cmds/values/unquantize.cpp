#include "cmds/parsing/options.h"
#include "ops/pointwise/quantize.h"

namespace gput::cmds {
namespace {

class Unquantize : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Turn quantized samples back into their values";
    usage.keywords = "dequantize";
    usage.text = {
        "Undoes `quantize`: each integer level becomes the middle of its interval of the range. "
        "The range is 0 to 1 unless both ends are known."};
    usage.add("-min,--minimum", "V", "The low end of the range. Default: the header's `old min`.",
              store(range_.low, parseOptional));
    usage.add("-max,--maximum", "V", "The high end of the range. Default: the header's `old max`.",
              store(range_.high, parseOptional));
    usage.add("-double", "", "Make doubles, not floats.", setTrue(makesDoubles_));
    usage.example("See what 8 bits keep:",
                  "gput quantize -i data/txs.nrrd then unquantize -o coarse.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::unquantize(graph, job.input, range_,
                           makesDoubles_ ? SampleType::Double : SampleType::Float,
                           policies.addsSignedOffset);
  }

  ops::ValueRange range_{kUnset, kUnset};
  bool makesDoubles_ = false;
};

const Verb kUnquantizeVerb("unquantize", Group::Values, create<Unquantize>);

}  // namespace
}  // namespace gput::cmds
