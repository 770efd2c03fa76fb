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

// Returns the list of a file's images, each with the FILE#N that picks it, and sets `facts` to
// match.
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
  void describe(Usage& usage) override {
    usage.summary = "Print the header of each file";
    usage.keywords = "info header describe metadata shape identify";
    usage.text = {
        "Prints the type, sizes, geometry and key/values, as NRRD fields whatever the format. It "
        "reads no voxels. At the end of a chain it describes the chain's result. For a file that "
        "holds several images it lists them; FILE#N picks one, here and in any other command."};
    usage.add(reportOptions());
    usage.example("Show a header:", "gput head data/txs.nrrd");
  }

  void check() override { readsSamples = runsKernels = false; }

  Report measure(Graph&, JobIo& job) override {
    return {[this, array = job.input](const ReportContext& context) {
      const Description description = context.describe(array);
      if (description.images.empty())
        return addEntry(context, description.text, factsOf(description));
      Json facts;
      const std::string text = listImages(context.file, description, facts);
      return addEntry(context, text, facts);
    }};
  }
};

const Verb kHeadVerb("head", Group::Files, create<Head>, kEveryday);

}  // namespace
}  // namespace gput::cmds
