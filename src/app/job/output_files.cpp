#include "app/job/output_files.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "array/geometry/geometry.h"
#include "array/keys/keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "ops/pointwise/appearance.h"
#include "ops/pointwise/map_components.h"
#include "ops/pointwise/pointwise.h"
#include "ops/pointwise/quantize.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/extremes.h"

namespace gput::app {

namespace {

// Returns the type in which labels keep their numbers. For a format that is never read back it
// returns nothing, and they are quantized, which keeps up to 256 of them apart.
std::optional<SampleType> typeForLabels(Graph& graph, Array map, const io::Format& format,
                                        const io::Adaptation& needs) {
  const ops::Extremes labels = ops::findExtremes(graph, map);
  const bool isWide =
      labels.greatest > highestValue(SampleType::UChar) && needs.holds(SampleType::UShort);
  const SampleType type = isWide ? SampleType::UShort : SampleType::UChar;
  if (labels.least < 0 || labels.greatest > highestValue(type)) {
    throw Error(
        "{} cannot hold labels from {:.0f} to {:.0f}; write a .nrrd, .nii.gz or .tif, or draw them "
        "with `color`",
        uppercase(format.name), labels.least, labels.greatest);
  }
  return format.parse != nullptr ? std::optional(type) : std::nullopt;
}

// Returns the integer type that a picture had before an operation made it floating-point, so that
// it keeps its brightness. Returns nothing if the values overshoot that type's range by more than
// a kernel's ringing would, or are at most 1.
std::optional<SampleType> typeBeforeFractions(Graph& graph, Array picture,
                                              const io::Adaptation& needs) {
  const std::optional<SampleType> type = widenedFrom(picture->header());
  if (!type || !needs.holds(*type) || !isFloating(picture->header().type)) return std::nullopt;
  const ops::Extremes values = ops::findExtremes(graph, picture);
  constexpr double kMostRinging = 0.2;
  const bool fits = values.least > -0.5 - kMostRinging * values.greatest &&
                    values.greatest < (1 + kMostRinging) * highestValue(*type);
  return fits && (values.greatest > 1 || !values.foundFinite()) ? type : std::nullopt;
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
  adapt(graph);
}

std::string OutputFiles::path(int64_t file) const {
  return name_.path(file, count_) + (ending_ ? ending_(file) + suffix_ : "");
}

Header OutputFiles::header(int64_t file) const {
  Header header = whole_;
  describe(header, file);
  if (options_.policies.unitesSegmentExtents) uniteExtents(header);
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
  if (options_.format != io::defaultFormat()) {
    std::erase_if(dropped, [](auto& name) { return name != "SegmentN_*" && name != "DWMRI_*"; });
  }
  Words notes;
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

// Without -f or a suffix, a picture format is chosen if it keeps the samples and their meaning.
void OutputFiles::chooseFormat(bool hasSuffix, const Request& request) {
  const io::Policies& policies = options_.policies;
  if (hasSuffix) {
    options_.format = formatFor(path(0), options_.format, request);
    if (policies.fallsBackToNrrd && !request.namesFormat && !adaptation().holds(whole_.type)) {
      unfitFormat_ = std::exchange(options_.format, io::defaultFormat());
    }
    return;
  }
  if (options_.format == nullptr) {
    options_.format = io::defaultFormat();
    const Header file = header(0);
    const auto picture = std::ranges::find_if(io::formats(), [&](const io::Format& format) {
      return format.isPicture && format.adapt(file, policies).holds(file.type) &&
             (!policies.interpretsPictures || format.notes(file).empty());
    });
    if (picture != io::formats().end()) options_.format = &*picture;
  }
  suffix_ = options_.format->suffixes[0];
}

io::Adaptation OutputFiles::adaptation() const {
  return options_.format->adapt(header(0), options_.policies);
}

// Each step changes the header, so the format is then asked again.
void OutputFiles::adapt(Graph& graph) {
  io::Adaptation needs = adaptation();
  const auto replaceArray = [&](Array adapted) {
    array_ = std::move(adapted);
    whole_ = array_->header();
    needs = adaptation();
  };
  // With several files, the array has one more axis than each of them.
  const size_t last = whole_.axes.size() - (describeFile_ ? 2 : 1);
  if (needs.movesColoursFirst && whole_.axes[last].size > 1) {
    replaceArray(ops::permute(graph, array_, ops::orderMoving(whole_.axes.size(), last, 0)));
  }
  if (!needs.refusal.empty()) throw Error("{}: {}", path(0), needs.refusal);
  if (!needs.holds(whole_.type)) replaceArray(narrowed(graph, needs));
  if (needs.components) replaceArray(ops::mapComponents(graph, array_, *needs.components));
  if (needs.reordersSpace) {
    Header marked = array_->header();
    setKey(marked, kReorderedKey, "true");
    replaceArray(ops::withHeader(graph, array_, std::move(marked)));
  }
  if (!needs.flips.empty()) {
    graph.note(fmt::format(
        "the format has no reversed axis, so the samples are flipped along axis {}; each "
        "keeps its place in the world",
        fmt::join(needs.flips, " and ")));
    Array flipped = array_;
    for (const size_t axis : needs.flips) flipped = ops::flip(graph, flipped, axis);
    replaceArray(flipped);
  }
  // A store is written by boxes, so even an axis of size 1 must be in its place.
  if (options_.format->isStore() ? !std::ranges::is_sorted(needs.axisOrder)
                                 : needs.reorders(header(0))) {
    if (describeFile_) needs.axisOrder.push_back(needs.axisOrder.size());
    array_ = ops::permute(graph, array_, needs.axisOrder);
  }
}

// Returns the array in a type that the format holds.
Array OutputFiles::narrowed(Graph& graph, const io::Adaptation& needs) {
  std::optional<SampleType> type;
  if (options_.policies.interpretsPictures) {
    const auto forLabels = [&] { return typeForLabels(graph, array_, *options_.format, needs); };
    type = isLabelMap(whole_) ? inContext(path(0), forLabels)
                              : typeBeforeFractions(graph, array_, needs);
  }
  if (!type) {
    quantizedFrom_ = whole_.type;
    return ops::quantize(graph, array_, {});
  }
  ops::Pointwise rounded(array_, ops::Expression(array_),
                         {.type = *type, .overflow = ops::Overflow::Clamps, .rounds = true});
  rounded.derivation.values = Derivation::Values::Kept;
  return ops::addPointwise(graph, std::move(rounded));
}

// Turns the whole array's header into that of one file.
DroppedKeys OutputFiles::describe(Header& header, int64_t file) const {
  DroppedKeys dropped = describeFile_ ? describeFile_(header, file) : DroppedKeys();
  while (const auto axis = options_.format->adapt(header, options_.policies).spareAxis) {
    dropped.merge(ops::dropAxis(header, *axis, 0));
  }
  return dropped;
}

Array withColoursFor(const io::WriteOptions& options, Graph& graph, Array array) {
  if (options.format == nullptr || array->header().keyValues.empty()) return array;
  const io::Adaptation needs = options.format->adapt(array->header(), options.policies);
  if (needs.convertsToRgb) array = ops::convertToRgb(graph, array);
  if (needs.appliesPalette) array = ops::applyPalette(graph, array);
  return needs.appliesLut ? ops::applyLut(graph, array) : array;
}

void makeFolderFor(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::error_code failure;
  if (!folder.empty()) std::filesystem::create_directories(folder, failure);
  if (failure)
    throw Error("{}: cannot make the folder {}: {}", path, folder.string(), failure.message());
}

const io::Format* formatFor(const std::string& path, const io::Format* named,
                            const Request& request) {
  if (named != nullptr) return named;
  const io::Format* const format = io::formatOfSuffix(path);
  if (format != nullptr && format->isWritten()) return format;
  std::error_code absent;
  if (request.writeOptions.policies.fallsBackToNrrd || path == "-" || path.starts_with("/dev/") ||
      std::filesystem::is_other(path, absent)) {
    return io::defaultFormat();
  }
  if (format != nullptr) {
    throw UsageError("{}: gput reads {} but does not write it; write a .nii.gz or a .nrrd", path,
                     uppercase(format->name));
  }
  throw UsageError(
      "{}: the suffix is not that of a format, as .nrrd, .nii.gz, .tif, .ome.zarr and .png are; "
      "give -f nrrd or another",
      path);
}

}  // namespace gput::app
