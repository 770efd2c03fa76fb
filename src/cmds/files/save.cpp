#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

class Save : public HeaderCommand {
  void describe(Usage& usage) override {
    usage.summary = "Convert to another format, encoding or byte order";
    usage.keywords = "export compress decompress gzip write";
    usage.text = {
        "Writes the input in the format that the suffix of -o, or -f, names. -e chooses the "
        "compression. The values and the geometry stay the same, as far as the format can hold "
        "them."};
    usage.example("Compress a volume:",
                  "gput save -f nrrd -e gzip -i data/txs.nrrd -o packed.nrrd");
    usage.example("Convert it to NIfTI:", "gput save -i data/txs.nrrd -o txs.nii.gz");
    usage.example(
        "Print a few samples as a table:",
        "gput crop -min 0 0 0 -max 3 2 0 -i data/txs.nrrd then axdelete -a 2 then save -f text");
  }

  void check() override { files.arrays[0].kind = FileKind::Verbatim; }

  Array build(Graph&, JobIo& job) override { return job.input; }
};

const Verb kSaveVerb("save", Group::Files, create<Save>, kEveryday);

}  // namespace
}  // namespace gput::cmds
