#include "cmds/shared/file_report.h"
#include "core/error.h"
#include "io/header_format.h"
#include "io/reader.h"

namespace gput::cmds {
namespace {

Json factsOf(const io::FileSummary& summary) {
  const Header& header = summary.header;
  Json facts{{"format", summary.format},       {"encoding", summary.encoding},
             {"type", shortName(header.type)}, {"sizes", Json::array()},
             {"fields", Json::object()},       {"key_values", Json::object()},
             {"comments", header.comments}};
  for (const Axis& axis : header.axes) facts["sizes"].push_back(axis.size);
  for (const auto& [name, value] : io::describeFields(header)) {
    if (name != "#" && !name.ends_with(":=")) facts["fields"][name] = value;
  }
  for (const auto& [key, value] : header.keyValues) facts["key_values"][key] = value;
  return facts;
}

class Head : public FileReport {
 public:
  Usage usage() override {
    return {"head",
            "Print the header of each file",
            {"Reads no samples and starts no device. A PNG is described as a NRRD would be. At the "
             "end of a chain it describes the chain's result."},
            reportOptions(),
            {{"Show a header:", "gput head data/txs.nrrd"}}};
  }

  [[nodiscard]] bool runsAlone() const override { return true; }

  bool runAlone(const Words& files, const std::string&) override {
    bool succeeded = true;
    for (const std::string& path : files) {
      try {
        const io::FileSummary summary = io::summarize(path);
        addEntry(path, summary.text, factsOf(summary));
      } catch (const Error& error) {
        printNote(error.what());
        reportFailure(path, error.what());
        succeeded = false;
      }
    }
    return succeeded;
  }

  [[nodiscard]] std::unique_ptr<Stage> build(std::span<const Header> inputs) const override {
    return std::make_unique<Inspection>(inputs[0], nullptr);
  }

  void report(const std::string& path, const Stage& stage) override {
    std::string text;
    for (const io::Field& field : io::describeFields(stage.output)) {
      text += io::formatLine(field) + '\n';
    }
    addEntry(path, text, factsOf({stage.output, "nrrd", "raw"}));
  }
};

}  // namespace

std::unique_ptr<Command> makeHead() { return std::make_unique<Head>(); }

}  // namespace gput::cmds
