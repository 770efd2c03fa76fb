#include "ops/reduce/project.h"
#include "array/teem_names.h"
#include "cmds/parsing/options.h"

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

class Project : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Collapse an axis to its maximum, mean, sum, norm or spread";
    usage.keywords = "projection average mean sum";
    usage.text = {
        "Replaces each line of voxels along an axis by one value, and drops that axis. NaN and "
        "infinity are left out; a line with nothing else gives NaN. Sums are taken in double "
        "precision. variance and sd divide by N, not N - 1."};
    usage.require(
        "-a,--axis", "AXIS...",
        "The axis to collapse: x, y, z, c, t, or its number from 0. With several axes, Teem "
        "runs the command, and -o takes a file for each.",
        [this](const Words& words) { parseAxes(words); });
    usage.require(
        "-m,--measure", "MEASURE...",
        "max, min, mean, sum, product, l1, l2, linf, variance or sd (std). Several are joined on a "
        "new first axis. Teem runs the command for further measures, such as median, mode, skew, "
        "slope and intc.",
        [this](const Words& words) { parseMeasures(words); }, kOwnMeasures);
    usage.add(typeOption(type_,
                         "Type of the result. Default: the input's for max and min, else float, or "
                         "double for an input that a float cannot hold."));
    usage.example("The maximum through the slices:",
                  "gput project -a 2 -m max -i data/txs.nrrd -o top.png");
    usage.takesOutputList = true;
  }

  void check() override {
    if (isTeemsMeasure_) leftToTeem = {.castsResult = true, .typeFor = typeForTeem};
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::project(graph, job.input, axis_.in(job.input->header()), measures_, type_,
                        policies);
  }

  void parseAxes(const Words& words) {
    if (words.size() > 1) {
      leftToTeem = {.castsResult = true, .writesOutputList = true, .typeFor = typeForTeem};
    } else {
      axis_ = parseAxisName(words[0]);
    }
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

const Verb kProjectVerb("project", Group::Measure, create<Project>);

}  // namespace
}  // namespace gput::cmds
