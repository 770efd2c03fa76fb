#include <fmt/core.h>

#include "cmds/reports/file_report.h"
#include "cmds/reports/image_facts.h"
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
  for (const auto& [title, header, trouble, freeText] : description.images) {
    const std::string name =
        fmt::format("{}{}{}", title, title.empty() || freeText.empty() ? "" : ": ", freeText);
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
    makesTable = true;
    usage.summary = "Print the header of each file";
    usage.keywords = "info header describe metadata shape identify cohort";
    usage.text = {
        "Prints the type, sizes, geometry and key/values, as NRRD fields whatever the format. It "
        "reads no voxels. At the end of a chain it describes the chain's result. For a file that "
        "holds several images, or a DICOM folder of several series, it lists them; FILE#N picks "
        "one, here and in any other command.",
        "CSV has one row for each file, and JSON has its columns as well as the whole header. "
        "`size_x` to `size_z` and `spacing_x` to `spacing_z` are those of the spatial axes, in the "
        "order in which they are stored. `channels` and `frames` count the other axes. "
        "`orientation` says toward which side each axis runs, as RAS does, and `tilt` is the "
        "largest angle in degrees between an axis and the nearest axis of the world. Spacings and "
        "`frame_interval` have six digits.",
        "A cell is empty if the file does not state it, or if the file's images (`image_count`) "
        "differ in it. A file that cannot be read gets a row with its `error`."};
    usage.add(reportOptions());
    usage.example("Show a header:", "gput head data/txs.nrrd");
    usage.example("Tabulate the sizes and spacings of a cohort:",
                  "gput head data/*.nrrd -o cohort.csv");
  }

  void check() override {
    readsSamples = runsKernels = false;
    if (format != ReportFormat::Csv) return;
    table_.emplace(TableFormat::Csv, columnsFor(imageFacts({makeHeader(SampleType::UChar, {1})})));
  }

  Report measure(Graph&, JobIo& job) override {
    return {[this, array = job.input](const ReportContext& context) {
      const Description description = context.describe(array);
      if (table_) {
        const Json row = imageFacts(description);
        table_->addRows(context, context.file.empty() ? array->name : context.file, 1,
                        [&](int64_t, CellWriter& cells) { cells.values(row); });
        return std::string();
      }
      const bool isOneImage = description.images.empty();
      Json facts = isOneImage ? factsOf(description) : Json();
      const std::string text =
          isOneImage ? description.text : listImages(context.file, description, facts);
      if (format == ReportFormat::Json) facts.update(imageFacts(description));
      return addEntry(context, text, facts);
    }};
  }

  void noteFailure(const std::string& file, const std::string& message) override {
    table_ ? table_->addFailure(file, message) : FileReport::noteFailure(file, message);
  }

  std::string summary() override { return table_ ? table_->close() : FileReport::summary(); }

  std::optional<ReportTable> table_;
};

const Verb kHeadVerb("head", Group::Files, create<Head>, kEveryday);

}  // namespace
}  // namespace gput::cmds
