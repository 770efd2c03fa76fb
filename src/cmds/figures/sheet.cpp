#include "figure/compose/sheet.h"
#include "cmds/parsing/page_options.h"

namespace gput::cmds {
namespace {

class SheetCommand : public CollectCommand {
  void describe(Usage& usage) override {
    usage.summary = "Lay out a batch or a series as a captioned contact sheet";
    usage.keywords = "montage gallery thumbnails";
    usage.text = {
        "Makes one picture with a cell for each input, captioned with its file name, and its "
        "folders if names repeat. A volume shows its middle axial slice, and a series its first "
        "frame. An input that fails gets a marked cell, and the exit status is then 1.",
        "With only one input, every picture of a series or slice of a volume gets a numbered cell. "
        "So does every view of a --turntable in the same chain.",
        "An input that is not RGB is coloured as `color` would. With a pattern in -o, the inputs "
        "that get the same output name share a sheet."};
    usage.add(batchOperand());
    usage.add("--columns", "N",
              "The number of cells in a row. Default: as many as make the sheet about the shape of "
              "a screen.",
              storeInteger(style_.columns, 1, figure::kMostCells));
    usage.add(sizeOption(
        "The size of each cell in pixels. One number is the height, from 16 to 2048, and the width "
        "then follows. Default: 256.",
        {16, 2049}, [this](std::optional<int64_t> width, int64_t height) {
          style_.cellWidth = width;
          style_.cellHeight = height;
        }));
    usage.add(backgroundOption(style_.background, "black cells on dark grey"));
    usage.add(
        "--bar", "",
        "Draw a colour bar, or the labels' legend, in the cell of each input that is not RGB.",
        setTrue(style_.hasBar));
    usage.add(frameOption(frame_)).help =
        "The volume of each series to show, from 0; a file with only one ignores it.";
    usage.add("--bare", "", "Leave out the captions and the gaps.", setTrue(style_.isBare));
    usage.example("A slice of each scan:", "gput sheet data/ct.nrrd data/txs.nrrd -o slices.png");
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

  void add(Graph& graph, const JobIo& job) override {
    const std::optional<std::string> taken = valueOfKey(job.input->header(), figure::kCaptionKey);
    if (taken && frame_)
      throw UsageError("the figure before `sheet` has taken one frame already; give --frame there");
    figure::FramePicker frames = pickerFor(job, frame_);
    const Array input = frames.pick(graph, job.input, {});
    sheet_->offer(graph, input, taken.value_or(frames.caption()),
                  job.destination == Destination::SheetCell);
  }

  void endJob(bool succeeded) override { succeeded ? sheet_->accept() : sheet_->markFailed(); }
  Array compose(Graph& graph) override { return sheet_->compose(graph); }

  figure::SheetStyle style_;
  std::optional<int64_t> frame_;
  std::unique_ptr<figure::Sheet> sheet_;
};

const Verb kSheetVerb("sheet", Group::Figures, create<SheetCommand>);

}  // namespace
}  // namespace gput::cmds
