#include "app/job/output_files.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "array/axes/axes.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "io/as_unu.h"
#include "io/losses.h"
#include "ops/pointwise/map_components.h"
#include "ops/pointwise/pointwise.h"
#include "ops/pointwise/quantize.h"
#include "ops/rearrange/rearrange.h"
#include "ops/reduce/extremes.h"

namespace gput::app {

namespace {

Words lossesOfPicture(const io::Format& format, const Header& file) {
  return format.isPicture && !io::isAsUnu() ? io::noteLosses(uppercase(format.name), file)
                                            : Words();
}

// Labels keep their numbers in a file that can be read again. In any other they are quantized,
// which keeps up to 256 of them apart.
std::optional<SampleType> typeForLabels(Graph& graph, Array map, const io::Format& format) {
  const ops::Extremes labels = ops::findExtremes(graph, map);
  const bool isWide =
      labels.greatest > highestValue(SampleType::UChar) && format.holdsType(SampleType::UShort);
  const SampleType type = isWide ? SampleType::UShort : SampleType::UChar;
  if (labels.least < 0 || labels.greatest > highestValue(type)) {
    throw Error(
        "{} cannot hold labels from {:.0f} to {:.0f}; write a .nrrd, .nii.gz or .tif, or draw them "
        "with `color`",
        uppercase(format.name), labels.least, labels.greatest);
  }
  return format.openReader != nullptr ? std::optional(type) : std::nullopt;
}

// A picture that became floating only to hold fractions keeps its brightness, unless its values
// have left the type's range by more than a kernel rings, or are shares of 1.
std::optional<SampleType> typeBeforeFractions(Graph& graph, Array picture,
                                              const io::Format& format) {
  const std::optional<SampleType> type = widenedFrom(picture->header());
  if (!type || !format.holdsType(*type) || !isFloating(picture->header().type)) return std::nullopt;
  const ops::Extremes values = ops::findExtremes(graph, picture);
  constexpr double kMostRinging = 0.2;
  const bool fits = values.least > -0.5 - kMostRinging * values.greatest &&
                    values.greatest < (1 + kMostRinging) * highestValue(*type);
  return fits && (values.greatest > 1 || !values.foundFinite()) ? type : std::nullopt;
}

// Grey is read as WxH, and a NIfTI may have a series of one.
std::optional<size_t> spareAxisOfPicture(const Header& header) {
  const size_t count = header.axes.size();
  if (header.axes[0].size == 1 && (count == 3 || (count > 3 && !io::isAsUnu()))) return 0;
  if (count < 3 || io::isAsUnu()) return std::nullopt;
  for (const size_t axis : Axes(header).others) {
    if (header.axes[axis].size == 1) return axis;
  }
  return std::nullopt;
}

}  // namespace

OutputFiles::OutputFiles(Graph& graph, const cmds::OutputArray& outcome, const Request& request,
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
  if (!options_.format->holdsType(whole_.type)) narrowType(graph);
  if (const auto map = options_.format->componentMap(header(0))) {
    array_ = ops::mapComponents(graph, array_, *map);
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
  if (!io::isAsUnu()) uniteExtents(header);
  return header;
}

Words OutputFiles::notes(DroppedKeys dropped) const {
  Header file = whole_;
  dropped.merge(describe(file, 0));
  if (dropped.contains("SegmentN_*")) {
    std::erase_if(dropped,
                  [](auto& name) { return name.starts_with("Segment") && !name.ends_with('*'); });
  }
  // Other formats would not have held them anyway.
  if (options_.format != io::formats().data()) {
    std::erase_if(dropped, [](auto& name) { return name != "SegmentN_*" && name != "DWMRI_*"; });
  }
  Words notes = lossesOfPicture(*options_.format, file);
  if (!dropped.empty()) {
    notes.push_back(fmt::format("dropped key/values that are not true of the result: {}",
                                fmt::join(dropped, ", ")));
  }
  std::ranges::move(options_.format->notes(file), std::back_inserter(notes));
  return notes;
}

Words OutputFiles::warnings() const {
  if (unfitFormat_ == nullptr) return {};
  return {fmt::format("{} cannot hold {} of {}, so {} is a NRRD, as in unu", unfitFormat_->name,
                      header(0).shapeText(), shortName(whole_.type), path(0))};
}

// Left to choose, it takes a picture's format if that holds a file's samples and their meaning.
void OutputFiles::chooseFormat(bool hasSuffix, const Request& request) {
  if (hasSuffix) {
    options_.format = formatFor(path(0), options_.format, request);
    if (io::isAsUnu() && !request.namesFormat && !options_.format->holds(header(0))) {
      unfitFormat_ = std::exchange(options_.format, io::formats().data());
    }
    return;
  }
  if (options_.format == nullptr) {
    options_.format = io::formats().data();
    const Header file = header(0);
    for (const io::Format& format : io::formats()) {
      if (format.isPicture && format.holds(file) && lossesOfPicture(format, file).empty()) {
        options_.format = &format;
        break;
      }
    }
  }
  suffix_ = options_.format->suffixes[0];
}

void OutputFiles::narrowType(Graph& graph) {
  std::optional<SampleType> type;
  if (!io::isAsUnu()) {
    type = isLabelMap(whole_)
               ? inContext(path(0), [&] { return typeForLabels(graph, array_, *options_.format); })
               : typeBeforeFractions(graph, array_, *options_.format);
  }
  if (type) {
    ops::Pointwise narrowed(array_, ops::Expression(array_),
                            {.type = *type, .overflow = ops::Overflow::Clamps, .rounds = true});
    narrowed.derivation.values = Derivation::Values::Kept;
    array_ = ops::addPointwise(graph, std::move(narrowed));
  } else {
    quantizedFrom_ = whole_.type;
    array_ = ops::quantize(graph, array_, {});
  }
  whole_ = array_->header();
}

// A TIFF may have a plane for each colour.
void OutputFiles::gatherColours(Graph& graph) {
  const Header file = header(0);
  const size_t last = whole_.axes.size() - (describeFile_ ? 2 : 1);
  const bool isPlanar = file.axes.size() == 3 && Axes(file).roles[2] == AxisRole::Colour &&
                        whole_.axes[last].size > 1;
  if (!isPlanar || options_.format->objectToShape(file).empty()) return;
  array_ = ops::permute(graph, array_, ops::orderMoving(whole_.axes.size(), last, 0));
  whole_ = array_->header();
}

DroppedKeys OutputFiles::describe(Header& header, int64_t file) const {
  DroppedKeys dropped = describeFile_ ? describeFile_(header, file) : DroppedKeys();
  while (const auto axis = options_.format->isPicture ? spareAxisOfPicture(header) : std::nullopt) {
    dropped.merge(ops::dropAxis(header, *axis, 0));
  }
  return dropped;
}

void makeFolderFor(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::error_code failure;
  if (!folder.empty()) std::filesystem::create_directories(folder, failure);
  if (failure)
    throw Error("{}: cannot make the folder {}: {}", path, folder.string(), failure.message());
}

const io::Format* formatFor(const std::string& path, const io::Format* named,
                            const Request& /*request*/) {
  if (named != nullptr) return named;
  if (const io::Format* const format = io::formatOfSuffix(path)) return format;
  std::error_code absent;
  if (io::isAsUnu() || path == "-" || path.starts_with("/dev/") ||
      std::filesystem::is_other(path, absent)) {
    return io::formats().data();
  }
  throw UsageError(
      "{}: the suffix is not that of a format, as .nrrd, .nii.gz, .tif, .npy and .png are; "
      "give -f nrrd or another",
      path);
}

}  // namespace gput::app
