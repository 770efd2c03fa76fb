#include "app/batch/output_files.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "core/error.h"
#include "io/as_unu.h"
#include "ops/pointwise/quantize.h"
#include "ops/rearrange/rearrange.h"

namespace gput::app {

OutputFiles::OutputFiles(Graph& graph, const cmds::Outcome& outcome, const Request& request,
                         const Job& job)
    : name_(job.output),
      options_(request.writeOptions),
      describeFile_(outcome.describeFile),
      ending_(outcome.ending),
      array_(outcome.array) {
  if (name_.hasFrames()) {
    const ops::Series series = ops::frames(graph, array_);
    array_ = series.array;
    describeFile_ = series.describe;
  }
  whole_ = array_->header();
  if (describeFile_) count_ = whole_.axes.back().size;
  chooseFormat(!ending_ || outcome.endingHasSuffix, request);
  if (options_.format->isPicture && !io::isAsUnu()) gatherColours(graph);
  if (const std::string objection = options_.format->objectToShape(header(0)); !objection.empty()) {
    throw Error("{}: {}", path(0), objection);
  }
  if (!options_.format->holdsType(whole_.type)) {
    quantizedFrom_ = whole_.type;
    array_ = ops::quantize(graph, array_, {});
    whole_ = array_->header();
  }
  if (const Header file = header(0); options_.format->reorders(file)) {
    std::vector<size_t> order = options_.format->axisOrder(file);
    if (describeFile_) order.push_back(order.size());
    array_ = ops::permute(graph, array_, order);
  }
}

std::string OutputFiles::path(int64_t file) const {
  return name_.path(file, count_) + (ending_ ? ending_(file) + suffix_ : "");
}

Header OutputFiles::header(int64_t file) const {
  Header header = whole_;
  describe(header, file);
  return header;
}

Words OutputFiles::notes(DroppedKeys dropped) const {
  Header file = whole_;
  dropped.merge(describe(file, 0));
  if (dropped.contains("SegmentN_*")) {
    std::erase_if(dropped,
                  [](auto& name) { return name.starts_with("Segment") && !name.ends_with('*'); });
  }
  Words notes;
  if (!dropped.empty()) {
    notes.push_back(fmt::format("dropped key/values that are not true of the result: {}",
                                fmt::join(dropped, ", ")));
  }
  if (unfitFormat_ != nullptr) {
    notes.push_back(fmt::format("{} cannot hold {} of {}, so {} is a NRRD, as in unu",
                                unfitFormat_->name, file.shapeText(), shortName(file.type),
                                path(0)));
  }
  std::ranges::move(options_.format->notes(file), std::back_inserter(notes));
  const Axis& first = file.axes[0];
  if (options_.format->isPicture && file.axes.size() == 3 &&
      (first.kind == "list" || first.kind == "time")) {
    notes.push_back(
        fmt::format("the {} positions of a {} axis became the picture's {}; for a picture of each, "
                    "put {{frame}} "
                    "in -o or use `slice -a 0`",
                    first.size, first.kind,
                    first.size == 3   ? "colours"
                    : first.size == 2 ? "grey and alpha"
                                      : "colours and alpha"));
  }
  return notes;
}

// Left to choose, it takes a picture's format if that holds a file as it is.
void OutputFiles::chooseFormat(bool hasSuffix, const Request& request) {
  if (hasSuffix) {
    options_.format = formatFor(path(0), options_.format, request);
    if (request.asUnu() && !request.namesFormat && !options_.format->holds(header(0))) {
      unfitFormat_ = std::exchange(options_.format, io::formats().data());
    }
    return;
  }
  if (options_.format == nullptr) {
    options_.format = io::formats().data();
    const Header file = header(0);
    for (const io::Format& format : io::formats()) {
      if (format.isPicture && format.holds(file)) {
        options_.format = &format;
        break;
      }
    }
  }
  suffix_ = options_.format->suffixes[0];
}

// A TIFF may have a plane for each colour.
void OutputFiles::gatherColours(Graph& graph) {
  const Header file = header(0);
  const bool isPlanar = file.axes.size() == 3 && whole_.axes[2].kind.ends_with("color");
  if (!isPlanar || options_.format->objectToShape(file).empty()) return;
  array_ = ops::permute(graph, array_, ops::orderMoving(whole_.axes.size(), 2, 0));
  whole_ = array_->header();
}

DroppedKeys OutputFiles::describe(Header& header, int64_t file) const {
  DroppedKeys dropped = describeFile_ ? describeFile_(header, file) : DroppedKeys();
  // Grey is read as WxH, and a NIfTI's channels come after a series of one.
  while (options_.format->isPicture && header.axes[0].size == 1 &&
         (header.axes.size() == 3 || (header.axes.size() > 3 && !io::isAsUnu()))) {
    dropped.merge(ops::dropAxis(header, 0, 0));
  }
  return dropped;
}

void makeFolderFor(const std::string& path) {
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
}

const io::Format* formatFor(const std::string& path, const io::Format* named,
                            const Request& request) {
  if (named != nullptr) return named;
  if (const io::Format* const format = io::formatOfSuffix(path)) return format;
  std::error_code absent;
  if (request.asUnu() || path == "-" || path.starts_with("/dev/") ||
      std::filesystem::is_other(path, absent)) {
    return io::formats().data();
  }
  throw UsageError(
      "{}: the suffix is not that of a format, as .nrrd, .nii.gz, .tif, .npy and .png are; "
      "give -f nrrd or another",
      path);
}

}  // namespace gput::app
