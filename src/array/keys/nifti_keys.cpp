// Updates the fields of a NIfTI header after an operation. Fields that are no longer true are
// dropped silently, as other programs do; only a dropped extension gets a note.

#include "array/keys/nifti_keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/keys/revision.h"
#include "base/text.h"

namespace gput {
namespace {

bool isFormKey(const keys::Entry& entry) {
  return entry.first == kFormCodeKey || entry.first == kQformCodeKey || entry.first == kQformKey;
}

}  // namespace

bool isIntentOfChannels(int64_t intent) {
  // Matrices, vectors, points, triangles and quaternions; then RGB and RGBA.
  return (intent >= 1004 && intent <= 1010) || intent == 2003 || intent == 2004;
}

bool isIncidentalNiftiKey(std::string_view key) {
  constexpr std::array<std::string_view, 13> kKeys{
      "aux_file",       "cal_max",          "cal_min",     "dim_info", "slice_code",
      "slice_duration", "slice_end",        "slice_start", "toffset",  kQformCodeKey,
      kUnitsCodeKey,    kRepetitionTimeKey, kQformKey};
  return std::ranges::count(kKeys, key) > 0 || key.starts_with(kExtensionPrefix);
}

void takeFormKeys(const Header& from, Header& to) {
  std::vector<keys::Entry> wanted;
  std::vector<keys::Entry> own;
  std::ranges::copy_if(from.keyValues, std::back_inserter(wanted), isFormKey);
  std::ranges::copy_if(to.keyValues, std::back_inserter(own), isFormKey);
  if (own == wanted) return;
  std::erase_if(to.keyValues, isFormKey);
  std::ranges::move(wanted, std::back_inserter(to.keyValues));
}

namespace keys {
namespace {

using Values = Derivation::Values;

// ITK writes every field, with 0 for one that is not set.
double fieldOf(const Header& header, std::string_view key) {
  return toNumber(valueOfKey(header, key).value_or("")).value_or(0);
}

int64_t wholeFieldOf(const Header& header, std::string_view key) {
  return std::max<int64_t>(0, toInteger(valueOfKey(header, key).value_or("")).value_or(0));
}

// Removes the key for 0.
void setField(Header& header, std::string_view key, double value) {
  if (fieldOf(header, key) == value) return;
  eraseKey(header, key);
  if (value != 0) header.keyValues.emplace_back(key, fmt::format("{}", value));
}

// True if no output axis runs along this input axis, as after an oblique `reslice`.
bool isScrambled(const AxisChange& change) {
  return !change.becomes || (change.combines && std::isinf(change.reach));
}

template <class Test>
bool holdsOnEveryAxis(const Revision& revision, const Test& test) {
  for (size_t axis = 0; axis < revision.input.axes.size(); ++axis) {
    if (!test(axis)) return false;
  }
  return true;
}

bool intentHolds(const Revision& revision, int64_t intent) {
  const std::vector<AxisChange>& axes = revision.derivation.axes;
  if (isIntentOfChannels(intent)) {
    return std::ranges::all_of(Axes(revision.input, {3}).channels,
                               [&](size_t axis) { return revision.isUntouched(axis); });
  }
  // A resampled t map is still a t map, but a smoothed one is not.
  const auto isAlongItself = [&](size_t axis) {
    return revision.staysInPlace(axis) && !isScrambled(axes[axis]);
  };
  const bool isFiltered =
      holdsOnEveryAxis(revision, isAlongItself) &&
      std::ranges::any_of(axes, [](const AxisChange& change) { return change.reach >= 1; });
  const Values values = revision.derivation.values;
  return (values == Values::Kept || values == Values::Blended) && !isFiltered;
}

// A label intent is kept or dropped together with the segments.
void reviseIntent(Revision& revision) {
  const int64_t intent = wholeFieldOf(revision.input, kIntentKey);
  if (intent == 0) return;
  const bool isOfLabels = isLabelMark(kIntentKey, std::to_string(intent));
  if (isOfLabels ? valueOfKey(revision.output, kIntentKey).has_value()
                 : intentHolds(revision, intent)) {
    return;
  }
  revision.editEach([](const Entry& entry) { return !entry.first.starts_with("intent_"); });
}

// Slice timing stays true only if all timed slices remain, in the same or the reverse order.
void reviseSliceTiming(Revision& revision, size_t axis) {
  Header& output = revision.output;
  const AxisChange& change = revision.derivation.axes[axis];
  if (!isScrambled(change) && revision.staysInPlace(axis)) return;
  bool holds = !isScrambled(change) && change.order.empty() && std::abs(change.step) == 1 &&
               change.first == std::round(change.first);
  double start = 0;
  double end = 0;
  if (holds) {
    const double stated = fieldOf(output, "slice_end");
    const double last =
        stated > 0 ? stated : static_cast<double>(revision.input.axes[axis].size - 1);
    start = (fieldOf(output, "slice_start") - change.first) / change.step;
    end = (last - change.first) / change.step;
    if (change.step < 0) std::swap(start, end);
    holds = start >= 0 && end < static_cast<double>(output.axes[*change.becomes].size);
  }
  const int64_t code = holds ? wholeFieldOf(output, "slice_code") : 0;
  // Each order that rises has an odd code, and the next is its mirror image.
  const int64_t mirrored = code == 0 ? 0 : code + (code % 2 == 1 ? 1 : -1);
  const bool statesRange = code != 0 || (holds && fieldOf(output, "slice_end") != 0);
  setField(output, "slice_code", static_cast<double>(change.step < 0 ? mirrored : code));
  setField(output, "slice_start", statesRange ? start : 0);
  setField(output, "slice_end", statesRange ? end : 0);
  if (!holds) setField(output, "slice_duration", 0);
}

// dim_info has two bits each for the axes of frequency, phase and slices, which count from 1.
void reviseAcquisitionAxes(Revision& revision) {
  const int64_t info = wholeFieldOf(revision.output, "dim_info");
  if (info == 0) return;
  const std::vector<size_t> before = Axes(revision.input, {3}).space;
  const std::vector<size_t> after = Axes(revision.output, {3}).space;
  int64_t revised = 0;
  for (const int shift : {0, 2, 4}) {
    const auto place = static_cast<size_t>(info >> shift & 3);
    if (place == 0 || place > before.size()) continue;
    const AxisChange& change = revision.derivation.axes[before[place - 1]];
    const auto found = std::ranges::find(after, change.becomes);
    if (!isScrambled(change) && found != after.end())
      revised |= (found - after.begin() + 1) << shift;
    if (shift == 4) reviseSliceTiming(revision, before[place - 1]);
  }
  setField(revision.output, "dim_info", static_cast<double>(revised));
}

void reviseTimeOffset(Revision& revision) {
  const double offset = fieldOf(revision.output, "toffset");
  if (offset == 0) return;
  const std::vector<size_t> series = Axes(revision.input, {3}).series;
  if (series.empty() || revision.staysInPlace(series[0])) return;
  const AxisChange& change = revision.derivation.axes[series[0]];
  const double later =
      change.first == 0 ? 0 : change.first * revision.input.axes[series[0]].worldStep();
  const bool holds = change.step > 0 && change.order.empty() && std::isfinite(later) &&
                     (!change.combines || !isScrambled(change));
  setField(revision.output, "toffset", holds ? offset + later : 0);
}

// True if only the header's geometry changed. The qform must then give way to the new sform.
bool correctsGeometry(const Revision& revision) {
  return revision.keepsGrid() && !Geometry(revision.output).coincidesWith(Geometry(revision.input));
}

// An extension other than a comment (code 6) may describe the voxels, so only a copy keeps it.
void reviseExtensions(Revision& revision) {
  const auto mayBeStale = [](const Entry& entry) {
    return entry.first.starts_with(kExtensionPrefix) && !entry.second.starts_with("6 ");
  };
  if (std::ranges::none_of(revision.output.keyValues, mayBeStale)) return;
  const bool isCopy =
      revision.derivation.values == Values::Kept && revision.keepsGrid() &&
      holdsOnEveryAxis(revision, [&](size_t axis) { return revision.isUntouched(axis); }) &&
      !correctsGeometry(revision);
  if (isCopy) return;
  std::erase_if(revision.output.keyValues, mayBeStale);
  revision.dropped.insert(std::string(kExtensionPrefix) + 'N');
}

}  // namespace

void reviseNiftiFields(Revision& revision) {
  Header& output = revision.output;
  reviseIntent(revision);
  reviseAcquisitionAxes(revision);
  reviseTimeOffset(revision);
  reviseExtensions(revision);
  const Values values = revision.derivation.values;
  if (values == Values::Other || values == Values::Mapped) {
    setField(output, "cal_min", 0);
    setField(output, "cal_max", 0);
  }
  const std::optional<std::string> qform = valueOfKey(output, kQformKey);
  if (qform && qform == valueOfKey(revision.input, kQformKey) && correctsGeometry(revision)) {
    eraseKey(output, kQformKey);
    setField(output, kQformCodeKey, 0);
  }
}

}  // namespace keys
}  // namespace gput
