#include "figure/compose/sheet.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

class SheetCommand : public CollectCommand {
  void describe(Usage& usage) override {
    usage.summary = "Lay out a batch or a series as a captioned contact sheet";
    usage.keywords = "montage gallery thumbnails lightbox";
    usage.text = {
        "Makes one picture with a cell for each input, captioned with its file name, and its "
        "folders if names repeat. The pictures of a series, or the slices of a volume, get "
        "numbered cells. An input that fails gets a marked cell, and the exit status is then 1.",
        "An input that is not RGB is coloured as `color` would. With a pattern in -o, the inputs "
        "that get the same output name share a sheet."};
    usage.add("--columns", "N",
              "The number of cells in a row. Default: as many as make the sheet about the shape of "
              "a screen.",
              storeInteger(style_.columns, 1, figure::kMostCells));
    usage.add("-s,--size", "HEIGHT",
              "The height of each cell, from 16 to 2048 pixels. Default: 256.",
              storeInteger(style_.cellHeight, 16, 2048));
    usage.add("--bare", "", "Leave out the captions and the gaps.", setTrue(style_.isBare));
    usage.example(
        "A projection of each scan:",
        "gput mip -i data/ct.nrrd data/txs.nrrd then color --map bone then sheet -o cohort.png");
    usage.example(
        "Eight views of one scan:",
        "gput render -i data/ct.nrrd --turntable 8 -s 256 256 then sheet --columns 4 -o views.png");
  }

  void begin(const Words& names, const std::shared_ptr<SpillFile>& file) override {
    sheet_ = std::make_unique<figure::Sheet>(style_, names, file);
  }

  void add(Graph& graph, Array array) override { sheet_->offer(graph, array); }
  void endJob(bool succeeded) override { succeeded ? sheet_->accept() : sheet_->markFailed(); }
  Array compose(Graph& graph) override { return sheet_->compose(graph); }

  figure::SheetStyle style_;
  std::unique_ptr<figure::Sheet> sheet_;
};

const Verb kSheetVerb("sheet", Group::Figures, create<SheetCommand>);

}  // namespace
}  // namespace gput::cmds
