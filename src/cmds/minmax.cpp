#include "cmds/shared/extremes.h"
#include "cmds/shared/file_report.h"
#include "core/error.h"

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

  [[nodiscard]] std::unique_ptr<Stage> build(std::span<const Header> inputs) const override {
    return std::make_unique<Inspection>(inputs[0], std::make_shared<Extremes>());
  }

  void report(const std::string& path, const Stage& stage) override {
    const auto& found = dynamic_cast<const Extremes&>(*stage.survey);
    Json facts{{"min", nullptr}, {"max", nullptr}, {"non_finite", found.foundNonFinite}};
    std::string text = "min: nan\nmax: nan\n";
    visitType(stage.output.type, [&]<class Sample>(Sample) {
      if (!found.foundFinite()) return;
      using Shown =
          std::conditional_t<std::is_floating_point_v<Sample>, double, decltype(+Sample{})>;
      const auto least = static_cast<Shown>(found.least);
      const auto greatest = static_cast<Shown>(found.greatest);
      facts["min"] = least;
      facts["max"] = greatest;
      text = fmt::format("min: {}\nmax: {}\n", least, greatest);
    });
    addEntry(path, text + (found.foundNonFinite ? "# has non-existent values\n" : ""), facts);
  }
};

}  // namespace

std::unique_ptr<Command> makeMinMax() { return std::make_unique<MinMax>(); }

}  // namespace gput::cmds
