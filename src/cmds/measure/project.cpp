#include "ops/reduce/project.h"
#include "array/teem_names.h"
#include "cmds/parsing/options.h"
#include "unu/teem_command.h"

namespace gput::cmds {
namespace {

const Words kOwnMeasures{"max", "min", "mean", "sum",      "product",
                         "l1",  "l2",  "linf", "variance", "sd"};

// Teem gives a mean, and the median of an even number of samples, the input's type.
std::optional<SampleType> typeForTeem(const Header& input, const Words& words) {
  bool hasEvenAxis = false;
  for (auto word = std::ranges::find(words, "-a") + 1; word != words.end() && toInteger(*word);
       ++word) {
    hasEvenAxis |= input.axisAt(parseAxis(*word)).size % 2 == 0;
  }
  const bool hasFractions = std::ranges::any_of(words, [&](const std::string& word) {
    const std::optional<std::string> measure = teem::find(teem::Names::Measure, word);
    return measure == "mean" || (measure == "median" && hasEvenAxis);
  });
  return hasFractions ? std::optional(floatingFor(input.type)) : std::nullopt;
}

class Project : public Command {
 public:
  Usage usage() override {
    return {
        "project",
        "Collapse an axis to its maximum, mean, sum, norm or spread",
        {"Non-finite samples are left out; a line with no other gives NaN. "
         "Sums are taken in double precision and then rounded. variance and sd divide by the "
         "number of samples."},
        {required({"-a,--axis", "AXIS...",
                   "The axis to collapse: a number from 0, or x, y or z. Teem runs the command for "
                   "several, "
                   "each with a file after -o.",
                   [this](const Words& words) { parseAxes(words); }}),
         required({"-m,--measure", "MEASURE...",
                   "max, min, mean, sum, product, l1, l2, linf, variance or sd (std). Several are "
                   "joined on a new first axis. Teem runs the command for its others, such as "
                   "median, mode, skew, slope and intc.",
                   [this](const Words& words) { parseMeasures(words); }, kOwnMeasures}),
         typeOption(type_,
                    "Type of the result. Default: the input's for max and min, else float, or "
                    "double for an input that a float cannot hold.")},
        {{"The maximum through the slices:",
          "gput project -a 2 -m max -i data/txs.nrrd -o top.png"}}};
  }

  void check() override {
    if (isTeemsMeasure_) throw LeftToTeem(false, {}, typeForTeem);
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::project(graph, inputs[0], axis_.in(inputs[0]->header()), measures_, type_,
                        setting.asUnu);
  }

 private:
  void parseAxes(const Words& words) {
    if (words.size() > 1) {
      throw LeftToTeem(false, {teemOutput("-o,--output", "One for each axis.", "FILE...")},
                       typeForTeem);
    }
    axis_ = parseAxisName(words[0]);
  }

  void parseMeasures(const Words& words) {
    measures_.clear();

    isTeemsMeasure_ = false;
    for (const std::string& word : words) {
      const std::optional<std::string> name =
          teem::find(teem::Names::Measure, lowercase(word) == "std" ? "sd" : word);
      if (!name) throwUnknown("measure", word, kOwnMeasures);

      const auto own = std::ranges::find(ops::kMeasureNames, *name);
      isTeemsMeasure_ |= own == ops::kMeasureNames.end();
      measures_.push_back(static_cast<ops::Measure>(own - ops::kMeasureNames.begin()));
    }
  }

  AxisName axis_;
  std::vector<ops::Measure> measures_;
  bool isTeemsMeasure_ = false;
  std::optional<SampleType> type_;
};

}  // namespace

std::unique_ptr<Command> makeProject() { return std::make_unique<Project>(); }

}  // namespace gput::cmds
