#include <fmt/core.h>

#include "cmds/file_report.h"
#include "ops/reduce/extremes.h"

namespace gput::cmds {
namespace {

class MinMax : public FileReport {
 public:
  Usage usage() override {
    return {"minmax",
            "Print the least and greatest sample of each file",
            {"Only finite samples count; a note says when there are others. With no finite sample, "
             "both values are nan, or null in JSON."},
            reportOptions(),
            {{"The range of a volume:", "gput minmax data/txs.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    Outcome outcome;
    outcome.report = [this, type = inputs[0]->header().type,
                      found = ops::findExtremes(graph, inputs[0])](const Occasion& job) {
      return report(job, type, found);
    };
    return outcome;
  }

 private:
  std::string report(const Occasion& job, SampleType type, const ops::Extremes& found) {
    Json facts{{"min", nullptr}, {"max", nullptr}, {"non_finite", found.foundNonFinite}};
    std::string text = "min: nan\nmax: nan\n";
    visitType(type, [&]<class Sample>(Sample) {
      if (!found.foundFinite()) return;
      using Shown =
          std::conditional_t<std::is_floating_point_v<Sample>, double, decltype(+Sample{})>;
      const auto least = static_cast<Shown>(found.least);
      const auto greatest = static_cast<Shown>(found.greatest);
      facts["min"] = least;
      facts["max"] = greatest;
      text = fmt::format("min: {}\nmax: {}\n", least, greatest);
    });
    return addEntry(job, text + (found.foundNonFinite ? "# has non-existent values\n" : ""), facts);
  }
};

}  // namespace

std::unique_ptr<Command> makeMinMax() { return std::make_unique<MinMax>(); }

}  // namespace gput::cmds
