#include "ops/reduce/project.h"
#include "cmds/parsing/options.h"
#include "cmds/teem/teem_command.h"
#include "core/teem.h"

namespace gput::cmds {
namespace {

const Words kOwnMeasures{"max", "min", "mean", "sum",      "product",
                         "l1",  "l2",  "linf", "variance", "sd"};

class Project : public Command {
 public:
  Usage usage() override {
    return {
        "project",
        "Collapse an axis to its maximum, mean, sum, norm or spread",
        {"As `unu project`. Non-finite samples are left out; a line with no other gives NaN. "
         "Sums are taken in double precision and then cast. variance and sd divide by the "
         "number of samples."},
        {required({"-a,--axis", "AXIS...",
                   "The axis to collapse; the fastest is 0. Teem runs the command for several, "
                   "each with a file after -o.",
                   [this](const Words& words) { parseAxes(words); }}),
         required({"-m,--measure", "MEASURE...",
                   "max, min, mean, sum, product, l1, l2, linf, variance or sd. Several are "
                   "joined on a new first axis. Teem runs the command for its others, such as "
                   "median, mode, skew, slope and intc.",
                   [this](const Words& words) { parseMeasures(words); }, kOwnMeasures}),
         typeOption(type_,
                    "Type of the result. Default: the input's for max, min and mean, else float.")},
        {{"The maximum through the slices:",
          "gput project -a 2 -m max -i data/txs.nrrd -o top.png"}}};
  }

  void check() override {
    if (isTeemsMeasure_) throw LeftToTeem();
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const bool keepsType = std::ranges::max(measures_) <= ops::Measure::Mean;
    return ops::project(graph, inputs[0], axis_, measures_,
                        type_.value_or(keepsType ? inputs[0]->header().type : SampleType::Float));
  }

 private:
  void parseAxes(const Words& words) {
    if (words.size() > 1) {
      throw LeftToTeem(false, {teemOutput("-o,--output", "One for each axis.", "FILE...")});
    }
    axis_ = parseAxis(words[0]);
  }

  void parseMeasures(const Words& words) {
    measures_.clear();
    isTeemsMeasure_ = false;
    for (const std::string& word : words) {
      const std::optional<std::string> name = teem::find(teem::Names::Measure, word);
      if (!name) throwUnknown("measure", word, kOwnMeasures);
      const auto own = std::ranges::find(ops::kMeasureNames, *name);
      isTeemsMeasure_ |= own == ops::kMeasureNames.end();
      measures_.push_back(static_cast<ops::Measure>(own - ops::kMeasureNames.begin()));
    }
  }

  size_t axis_ = 0;
  std::vector<ops::Measure> measures_;
  bool isTeemsMeasure_ = false;
  std::optional<SampleType> type_;
};

}  // namespace

std::unique_ptr<Command> makeProject() { return std::make_unique<Project>(); }

}  // namespace gput::cmds
