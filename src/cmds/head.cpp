#include "cmds/file_report.h"

namespace gput::cmds {
namespace {

Json factsOf(const Description& description) {
  const Header& header = description.header;
  Json facts{{"format", description.format},   {"encoding", description.encoding},
             {"type", shortName(header.type)}, {"sizes", Json::array()},
             {"fields", Json::object()},       {"key_values", Json::object()},
             {"comments", header.comments}};
  for (const Axis& axis : header.axes) facts["sizes"].push_back(axis.size);
  for (const auto& [name, value] : description.fields) {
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
            {"Reads no samples and starts no device. Any other format is described as a NRRD would "
             "be. At the "
             "end of a chain it describes the chain's result."},
            reportOptions(),
            {{"Show a header:", "gput head data/txs.nrrd"}}};
  }

  [[nodiscard]] bool readsSamples() const override { return false; }

  Outcome build(Graph&, Arrays inputs) override {
    Outcome outcome;
    outcome.report = [this, array = inputs[0]](const Occasion& job) {
      const Description description = job.describe(array);
      return addEntry(job, description.text, factsOf(description));
    };
    return outcome;
  }
};

}  // namespace

std::unique_ptr<Command> makeHead() { return std::make_unique<Head>(); }

}  // namespace gput::cmds
