#include "app/batch/output_files.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "core/error.h"
#include "ops/pointwise/quantize.h"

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
  chooseFormat(!ending_ || outcome.endingHasSuffix);
  if (const std::string objection = options_.format->objectToShape(header(0)); !objection.empty()) {
    throw Error("{}: {}", path(0), objection);
  }
  if (options_.format->holdsType(whole_.type)) return;
  quantizedFrom_ = whole_.type;
  array_ = ops::quantize(graph, array_, {});
  whole_ = array_->header();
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
  const Axis& first = file.axes[0];
  if (options_.format->isPicture && file.axes.size() == 3 &&
      (first.kind == "list" || first.kind == "time")) {
    notes.push_back(fmt::format(
        "the {} positions of a {} axis became the PNG's {}; for a picture of each, put {{frame}} "
        "in -o or use `slice -a 0`",
        first.size, first.kind,
        first.size == 3   ? "colours"
        : first.size == 2 ? "grey and alpha"
                          : "colours and alpha"));
  }
  return notes;
}

// Left to choose, it takes a picture's format if that holds a file as it is.
void OutputFiles::chooseFormat(bool hasSuffix) {
  if (hasSuffix) {
    options_.format = formatFor(path(0), options_);
    return;
  }
  if (options_.format == nullptr) {
    options_.format = io::formats().data();
    const Header file = header(0);
    for (const io::Format& format : io::formats()) {
      if (format.isPicture && format.holdsType(file.type) && format.objectToShape(file).empty()) {
        options_.format = &format;
        break;
      }
    }
  }
  suffix_ = options_.format->suffixes[0];
}

DroppedKeys OutputFiles::describe(Header& header, int64_t file) const {
  DroppedKeys dropped = describeFile_ ? describeFile_(header, file) : DroppedKeys();
  // Grey is read as WxH.
  if (options_.format->isPicture && header.axes.size() == 3 && header.axes[0].size == 1) {
    dropped.merge(ops::dropAxis(header, 0, 0));
  }
  return dropped;
}

const io::Format* formatFor(const std::string& path, const io::WriteOptions& options) {
  if (options.format != nullptr) return options.format;
  if (const io::Format* const format = io::formatOfSuffix(path)) return format;
  std::error_code absent;
  if (path == "-" || path.starts_with("/dev/") || std::filesystem::is_other(path, absent)) {
    return io::formats().data();
  }
  throw UsageError("{}: the name ends in none of .nrrd, .nhdr and .png; give -f nrrd or -f png",
                   path);
}

}  // namespace gput::app
