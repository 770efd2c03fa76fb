#include "figure/compose/sheet.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

class SheetCommand : public Command {
 public:
  Usage usage() override {
    return {"sheet",
            "Gather a batch or a series in one captioned picture",
            {"Each input's cell is captioned with its stem, and with its folders if stems repeat. "
             "The pictures of a series, or the slices of a volume, are numbered. An input that "
             "fails gets a marked cell, and the exit status is then 1.",
             "What is not RGB yet is shown as `color` would show it. With a pattern in -o, inputs "
             "that get the same name share a sheet."},
            {{"--columns", "N", "Cells in a row. Default: enough for the shape of a screen.",
              storeInteger(style_.columns, 1, figure::kMostCells)},
             {"-s,--size", "HEIGHT", "Of each picture, from 16 to 2048 pixels. Default: 256.",
              storeInteger(style_.cellHeight, 16, 2048)},
             {"--bare", "", "Leave out the captions and the gaps.", raise(style_.isBare)}},
            {{"A projection of each scan:",
              "gput mip -i data/ct.nrrd data/txs.nrrd then color --map bone then sheet -o "
              "cohort.png"},
             {"Eight views of one:",
              "gput render -i data/ct.nrrd --turntable 8 -s 256 256 then sheet --columns 4 -o "
              "views.png"}}};
  }

  [[nodiscard]] Role role() const override { return Role::Gather; }

  void beginGathering(const Words& names, const std::shared_ptr<SpillFile>& file) override {
    sheet_.emplace(style_, names, file);
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    if (!sheet_) throw std::logic_error("no gathering has begun");
    if (inputs.empty()) return sheet_->compose(graph);
    sheet_->offer(graph, inputs[0]);
    Outcome outcome;
    outcome.report = [&sheet = *sheet_](const ReportContext&) {
      sheet.accept();
      return std::string();
    };
    return outcome;
  }

  void noteFailure(const std::string&, const std::string&) override {
    if (sheet_) sheet_->markFailed();
  }

 private:
  figure::SheetStyle style_;
  std::optional<figure::Sheet> sheet_;
};

}  // namespace

std::unique_ptr<Command> makeSheet() { return std::make_unique<SheetCommand>(); }

}  // namespace gput::cmds
