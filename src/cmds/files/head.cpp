#include <fmt/core.h>

#include "cmds/reports/file_report.h"
#include "cmds/reports/table.h"

namespace gput::cmds {
namespace {

Json sizesOf(const Header& header) {
  Json sizes = Json::array();
  for (const Axis& axis : header.axes) sizes.push_back(axis.size);
  return sizes;
}

Json factsOf(const Description& description) {
  const Header& header = description.header;
  Json facts{{"format", description.format},   {"encoding", description.encoding},
             {"type", shortName(header.type)}, {"sizes", sizesOf(header)},
             {"fields", Json::object()},       {"key_values", Json::object()},
             {"comments", header.comments}};
  for (const auto& [name, value] : description.fields) {
    if (name != "#" && !name.ends_with(":=")) facts["fields"][name] = value;
  }
  for (const auto& [key, value] : header.keyValues) facts["key_values"][key] = value;
  return facts;
}

// For a file that holds several: the name by which to pick each, and what it is.
std::string listImages(const std::string& file, const Description& description, Json& facts) {
  std::string text;
  facts = {{"format", description.format}, {"images", Json::array()}};
  for (const auto& [name, header, trouble] : description.images) {
    const std::string picked = fmt::format("{}#{}", file, facts["images"].size());
    Json entry{{"file", picked}, {"name", name.empty() ? Json() : Json(name)}};
    if (trouble.empty()) {
      entry.update({{"type", shortName(header.type)}, {"sizes", sizesOf(header)}});
    } else {
      entry["error"] = trouble;
    }
    facts["images"].push_back(std::move(entry));
    text += fmt::format("{}: {}{}\n", picked,
                        trouble.empty()
                            ? fmt::format("{} of {}", header.shapeText(), shortName(header.type))
                            : trouble,
                        name.empty() ? "" : ", " + printable(name));
  }
  return text;
}

class Head : public FileReport {
 public:
  Usage usage() override {
    return {
        "head",
        "Print the header of each file",
        {"Reads no samples and starts no device. Any other format is described as a NRRD would "
         "be. At the "
         "end of a chain it describes the chain's result. Of a file that holds several images it "
         "prints the list, and FILE#N picks one, here and in any other command."},
        reportOptions(),
        {{"Show a header:", "gput head data/txs.nrrd"}}};
  }

  [[nodiscard]] bool readsSamples() const override { return false; }

  Outcome build(Graph&, Arrays inputs) override {
    Outcome outcome;
    outcome.report = [this, array = inputs[0]](const ReportContext& job) {
      const Description description = job.describe(array);
      if (description.images.empty()) return addEntry(job, description.text, factsOf(description));
      Json facts;
      const std::string text = listImages(job.file, description, facts);
      return addEntry(job, text, facts);
    };
    return outcome;
  }
};

}  // namespace

std::unique_ptr<Command> makeHead() { return std::make_unique<Head>(); }

}  // namespace gput::cmds
