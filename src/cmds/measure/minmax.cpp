#include <fmt/core.h>

#include "cmds/parsing/range_options.h"
#include "cmds/reports/file_report.h"
#include "ops/reduce/extremes.h"

namespace gput::cmds {
namespace {

template <class Number>
std::string inFull(Number number) {
  if constexpr (std::is_floating_point_v<Number>) return fmt::format("{:.17g}", number);
  return std::to_string(number);
}

class MinMax : public FileReport {
  void describe(Usage& usage) override {
    usage.summary = "Print the minimum and maximum of each file";
    usage.keywords = "range min max";
    usage.text = {
        "Only finite values count, and an extra line says if there are others. With no finite "
        "value, both results are nan, or null in JSON."};
    usage.add(reportOptions());
    usage.add(blindOption(isBlind_));
    usage.example("The range of a volume:", "gput minmax data/txs.nrrd");
  }

  Report measure(Graph& graph, JobIo& job) override {
    graph.retainOnly({});
    const SampleType type = job.input->header().type;
    const ops::Extremes found = isBlind_ && sizeOf(type) == 1
                                    ? ops::Extremes{lowestValue(type), highestValue(type)}
                                    : ops::findExtremes(graph, job.input);
    return {
        [this, type, found](const ReportContext& context) { return report(context, type, found); }};
  }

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

const Verb kMinmaxVerb("minmax", Group::Measure, create<MinMax>);

}  // namespace
}  // namespace gput::cmds
