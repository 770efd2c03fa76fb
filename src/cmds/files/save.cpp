#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

class Save : public HeaderCommand {
 public:
  Usage usage() override {
    return {
        "save",
        "Write an array in another format, encoding or byte order",
        {"As `unu save`, but -f may be left to the suffix. It starts no device, unless a format "
         "has the axes in another order."},
        {},
        {{"Compress a volume:", "gput save -f nrrd -e gzip -i data/txs.nrrd -o packed.nrrd"},
         {"Convert it to NIfTI:", "gput save -i data/txs.nrrd -o txs.nii.gz"},
         {"Print a few samples as a table:",
          "gput crop -min 0 0 0 -max 3 2 0 -i data/txs.nrrd then axdelete -a 2 then save -f "
          "text"}}};
  }

  [[nodiscard]] PaletteUse paletteUse(size_t) const override { return PaletteUse::Copied; }

  Outcome build(Graph&, Arrays inputs) override { return inputs[0]; }
};

}  // namespace

std::unique_ptr<Command> makeSave() { return std::make_unique<Save>(); }

}  // namespace gput::cmds
