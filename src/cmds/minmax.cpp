#include <fmt/core.h>

#include "cmds/file_report.h"
#include "cmds/parsing/range_options.h"
#include "ops/reduce/extremes.h"

namespace gput::cmds {
namespace {

template <class Number>
std::string inFull(Number number) {
  if constexpr (std::is_floating_point_v<Number>) return fmt::format("{:.17g}", number);
  return std::to_string(number);
}

class MinMax : public FileReport {
 public:
  Usage usage() override {
    std::vector<Option> options = reportOptions();
    options.push_back(blindOption(isBlind_));
    return {"minmax",
            "Print the least and greatest sample of each file",
            {"Prints what `unu minmax` does. Only finite samples count; a note says when there are "
             "others. With no finite sample, both values are nan, or null in JSON."},
            options,
            {{"The range of a volume:", "gput minmax data/txs.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    graph.retainOnly({});
    Outcome outcome;
    const SampleType type = inputs[0]->header().type;
    const ops::Extremes found = isBlind_ && sizeOf(type) == 1
                                    ? ops::Extremes{lowestValue(type), highestValue(type)}
                                    : ops::findExtremes(graph, inputs[0]);
    outcome.report = [this, type, found](const ReportContext& job) {
      return report(job, type, found);
    };
    return outcome;
  }

 private:
  std::string report(const ReportContext& job, SampleType type, const ops::Extremes& found) {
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
      text = fmt::format("min: {}\nmax: {}\n", inFull(least), inFull(greatest));
      if (least == greatest)
        text += least == 0 ? "# min == max == 0.0 exactly\n" : "# min == max\n";
    });
    return addEntry(job, text + (found.foundNonFinite ? "# has non-existent values\n" : ""), facts);
  }

  bool isBlind_ = false;
};

}  // namespace

std::unique_ptr<Command> makeMinMax() { return std::make_unique<MinMax>(); }

}  // namespace gput::cmds
