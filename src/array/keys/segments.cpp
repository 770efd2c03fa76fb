// Updates a segmentation's table of segments after an operation.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "array/axes/axes.h"
#include "array/keys/segments.h"
#include "array/values/value_kind.h"
#include "base/range.h"
#include "base/text.h"

namespace gput {
namespace keys {
namespace {

constexpr const char* kOffsetKey = "Segmentation_ReferenceImageExtentOffset";

void dropSegments(Revision& revision) {
  revision.drop("Segment[0-9]*_*", "SegmentN_*");
  revision.drop("Segmentation_*");
  revision.editEach([&](const Entry& entry) {
    const bool isMark = isLabelMark(entry.first, entry.second);
    if (isMark && entry.first != kValueKindKey) revision.dropped.insert(entry.first);
    return !isMark;
  });
}

// Renumbers the layers for those that the output has. Returns false if it cannot.
bool followLayers(Revision& revision, size_t axis) {
  const std::optional<std::vector<int64_t>> picks = revision.picks(axis);
  if (!picks || std::set(picks->begin(), picks->end()).size() < picks->size()) return false;
  Segments kept;
  for (const auto& segment : segmentsOf(revision.output)) {
    const auto place = std::ranges::find(*picks, layerOf(segment));
    if (place == picks->end()) continue;
    kept.insert(segment).first->second["_Layer"] = std::to_string(place - picks->begin());
  }
  writeSegments(revision.output, kept);
  return true;
}

// Applies the derivation's mapping to the labels. Segments that get the same value are merged.
void followMapping(Revision& revision) {
  Segments kept;
  BySegment<Segment*> placed;
  for (auto& segment : segmentsOf(revision.output)) {
    Segment& own = segment.second;
    const double label =
        revision.derivation.mapping(static_cast<double>(integerIn(own, "_LabelValue", 1)));
    if (label == 0) continue;
    const int64_t layer = layerOf(segment);
    Segment*& first = placed[{layer, label}];
    if (first == nullptr) {
      own["_LabelValue"] = fmt::format("{:.0f}", label);
      own["_Layer"] = std::to_string(layer);
      first = &kept.insert(segment).first->second;
      continue;
    }
    Segment& merged = *first;
    merged["_Name"] = join({merged["_Name"], own["_Name"]}, ", ");
    merged.erase("_Tags");
    if (merged.contains("_Extent") && merged["_Extent"] != own["_Extent"]) {
      std::vector<int64_t> whole;
      for (const size_t axis : Axes(revision.input, {3}).space) {
        whole.insert(whole.end(), {0, revision.input.axes[axis].size - 1});
      }
      merged["_Extent"] = fmt::format("{}", fmt::join(whole, " "));
    }
  }
  writeSegments(revision.output, kept);
}

// Returns the output indices that input indices `low` to `high` can have affected.
Range reachedBy(double low, double high, const AxisChange& change, int64_t outputSize) {
  constexpr double kSlack = 1e-6;
  const double from = (low - change.reach - change.first) / change.step;
  const double to = (high + change.reach - change.first) / change.step;
  const auto inside = [&](double position) {
    return static_cast<int64_t>(std::clamp(position, 0.0, static_cast<double>(outputSize)));
  };
  return {inside(std::ceil(std::min(from, to) - kSlack)),
          inside(std::floor(std::max(from, to) + kSlack) + 1)};
}

// Moves a segment's extent, or the reference offset, to the new grid. Returns false if it cannot.
bool followGrid(Revision& revision, const std::vector<size_t>& spatial, Entry& entry) {
  const bool isExtent = entry.first != kOffsetKey;
  const std::vector<double> numbers = toFiniteNumbers(entry.second);
  if (spatial.size() != 3 || numbers.size() != (isExtent ? 6 : 3)) return false;
  std::map<size_t, std::string> byNewAxis;
  bool isEmpty = false;
  for (size_t i = 0; i < 3; ++i) {
    const AxisChange& change = revision.derivation.axes[spatial[i]];
    if (!change.becomes) return false;
    if (isExtent) {
      const double low = numbers[2 * i];
      const double high = numbers[2 * i + 1];
      const Range range = reachedBy(low, high, change, revision.output.axes[*change.becomes].size);
      isEmpty |= range.empty() || (high < low && std::isfinite(change.reach));
      byNewAxis[*change.becomes] = fmt::format("{} {}", range.begin, range.end - 1);
    } else {
      // Where the first voxel is in the reference image, were that sampled as finely.
      if (change.step < 0) return false;
      const double offset = change.step == 1 ? numbers[i] + change.first : numbers[i] / change.step;
      byNewAxis[*change.becomes] = fmt::format("{:.0f}", std::round(offset) + 0);
    }
  }
  std::vector<std::string> parts;
  parts.reserve(byNewAxis.size());
  for (const auto& [axis, text] : byNewAxis) parts.push_back(isEmpty ? "0 -1" : text);
  entry.second = join(parts, " ");
  return true;
}

// Updates labels and layers. Returns false if the output's values no longer stand for segments.
bool followValues(Revision& revision) {
  switch (revision.derivation.values) {
    case Derivation::Values::Kept: break;
    case Derivation::Values::Blended:
      // Rounding leaves a mask a mask, and Slicer's fractional maps are no labels to begin with.
      if (valueKindOf(revision.output) == ValueKind::Mask ? isFloating(revision.output.type)
                                                          : isLabelMap(revision.output)) {
        return false;
      }
      break;
    case Derivation::Values::Mapped:
      if (revision.derivation.mapping(0) != 0) return false;
      followMapping(revision);
      break;
    case Derivation::Values::Other: return false;
  }
  const std::optional<size_t> layers = revision.listAxis();
  return !layers || revision.isUntouched(*layers) || followLayers(revision, *layers);
}

}  // namespace

void reviseSegments(Revision& revision) {
  if (!isMaskOrLabels(revision.output) && segmentsOf(revision.output).empty()) return;
  if (!followValues(revision)) return dropSegments(revision);
  if (revision.keepsGrid()) return;
  const std::vector<size_t> spatial = Axes(revision.input, {3}).space;
  revision.drop("Segmentation_Extent");
  revision.editEach([&](Entry& entry) {
    const bool isExtent = matchesPattern(entry.first, "Segment[0-9]*_Extent");
    if ((!isExtent && entry.first != kOffsetKey) || followGrid(revision, spatial, entry)) {
      return true;
    }
    revision.dropped.insert(isExtent ? "SegmentN_Extent" : kOffsetKey);
    return false;
  });
}

}  // namespace keys

void narrowSegments(const Header& input, const AffineMap& toOutput, double reach, Header& output) {
  const std::vector<size_t> spatial = Axes(output, {3}).space;
  if (spatial.size() != 3) return;
  for (auto& [key, value] : output.keyValues) {
    // The new grid is no part of the old reference image.
    if (key == keys::kOffsetKey) value = "0 0 0";
    if (!matchesPattern(key, "Segment[0-9]*_Extent")) continue;
    const std::vector<double> ends = toFiniteNumbers(valueOfKey(input, key).value_or(""));
    if (ends.size() != 6 || !std::isfinite(reach)) continue;
    const Vector3 low{ends[0], ends[2], ends[4]};
    const Vector3 half = 0.5 * (Vector3{ends[1], ends[3], ends[5]} - low);
    const Vector3 centre = toOutput.ofPoint(low + half);
    if (!std::isfinite(length(centre) + length(half))) continue;
    bool isEmpty = std::ranges::min(half) < 0;
    std::vector<int64_t> narrowed;
    for (size_t i = 0; i < 3; ++i) {
      AxisChange spread;
      for (size_t j = 0; j < 3; ++j) {
        spread.reach += std::abs(toOutput.columns[j][i]) * (half[j] + reach);
      }
      const Range range =
          keys::reachedBy(centre[i], centre[i], spread, output.axes[spatial[i]].size);
      isEmpty |= range.empty();
      narrowed.insert(narrowed.end(), {range.begin, range.end - 1});
    }
    value = isEmpty ? "0 -1 0 -1 0 -1" : fmt::format("{}", fmt::join(narrowed, " "));
  }
}

}  // namespace gput
