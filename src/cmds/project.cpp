#include "ops/reduce/project.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

class Project : public Command {
 public:
  Usage usage() override {
    return {"project",
            "Collapse an axis to its maximum, minimum, mean or sum",
            {"As `unu project`. Non-finite samples are left out; a line with no other gives NaN. "
             "Sums are taken in double precision and then cast."},
            {axisOption(axis_, "The axis to collapse; the fastest is 0."),
             required({"-m,--measure", "MEASURE...",
                       "max, min, mean or sum. Several are joined on a new first axis.",
                       storeEach(measures_,
                                 [](const std::string& word) {
                                   return static_cast<ops::Measure>(
                                       parseChoice("measure", word, ops::kMeasureNames));
                                 }),
                       ops::kMeasureNames}),
             typeOption(type_, "Type of the result. Default: float for sum, else the input's.")},
            {{"The maximum through the slices:",
              "gput project -a 2 -m max -i data/txs.nrrd -o top.png"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const bool hasSum = std::ranges::count(measures_, ops::Measure::Sum) > 0;
    return ops::project(graph, inputs[0], axis_, measures_,
                        type_.value_or(hasSum ? SampleType::Float : inputs[0]->header().type));
  }

 private:
  size_t axis_ = 0;
  std::vector<ops::Measure> measures_;
  std::optional<SampleType> type_;
};

}  // namespace

std::unique_ptr<Command> makeProject() { return std::make_unique<Project>(); }

}  // namespace gput::cmds
