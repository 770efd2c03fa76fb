#include "ops/pointwise/copy.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

constexpr const char* kCasting =
    "A cast rounds to the nearest value, with halves going up. A value that the type cannot hold "
    "is an error, unless -clamp is given. NaN cannot become an integer.";

class Copy : public ArrayCommand {
  void describe(Usage& usage) override {
    const bool isConvert = verbName == "convert";
    usage
        .add(typeOption(type_,
                        "The new type: char, uchar, short, ushort, int, uint, longlong, ulonglong, "
                        "float or double."))
        .required = isConvert;
    usage.add("-clamp", "", "Clamp to the new type's range.", setTrue(clamps_));
    if (isConvert) {
      usage.summary = "Cast the samples to another type";
      usage.keywords = "cast astype type dtype";
      usage.text = {"The same as `copy -t`. To change only the file format, use `save`.", kCasting};
      usage.example("Make a float copy:", "gput convert -t float -i data/txs.nrrd -o float.nrrd");
      return;
    }
    usage.summary = "Copy an array, changing its format, encoding or type";
    usage.keywords = "cp";
    usage.text = {"Writes the same samples, bit for bit, unless -t casts them.", kCasting};
    usage.example("Unpack a volume into a header and raw data:",
                  "gput copy -i data/txs.nrrd -o txs.nhdr");
    usage.example("Make a compressed float copy:",
                  "gput copy -t float -e gzip -i data/txs.nrrd -o float.nrrd");
  }

  void check() override {
    if (!type_) files.arrays[0].kind = FileKind::Verbatim;
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::cast(graph, job.input, type_.value_or(job.input->header().type), clamps_,
                     policies.castsTruncate);
  }

  std::optional<SampleType> type_;
  bool clamps_ = false;
};

const Verb kCopyVerb("copy", Group::Files, create<Copy>);
const Verb kConvertVerb("convert", Group::Files, create<Copy>);

}  // namespace
}  // namespace gput::cmds
