// The names, colours and extents of a label map's segments.

#include <fmt/ranges.h>

#include <algorithm>

#include "array/axes/axes.h"
#include "array/keys/segments.h"
#include "array/values/value_kind.h"
#include "base/text.h"
#include "base/words.h"

namespace gput {
namespace keys {
namespace {

bool isKeyOfSegment(const Entry& entry) { return matchesPattern(entry.first, "Segment[0-9]*_*"); }

using SegmentPlace = BySegment<SegmentStyle>::key_type;

bool hasLayers(const Header& header) { return !Axes(header, {3}).others.empty(); }

SegmentPlace placeOf(const Segments::value_type& segment, bool isLayered) {
  const auto label = segment.second.find("_LabelValue");
  return {isLayered ? layerOf(segment) : 0,
          label == segment.second.end() ? 1 : toWideInteger(trimmed(label->second)).value_or(1)};
}

SegmentPlace placeOf(const Segments::value_type& segment, const Header& header) {
  return placeOf(segment, hasLayers(header));
}

}  // namespace

Segments segmentsOf(const Header& header) {
  Segments segments;
  for (const auto& [key, value] : header.keyValues) {
    const auto parts = parseNumberedKey(key, "Segment");
    if (parts && parts->rest.starts_with('_')) segments[parts->number][parts->rest] = value;
  }
  return segments;
}

// With none left, Slicer makes a segment of each value that it finds.
void writeSegments(Header& header, const Segments& segments) {
  std::erase_if(header.keyValues, isKeyOfSegment);
  int64_t number = 0;
  for (const auto& [before, segment] : segments) {
    for (const auto& [rest, value] : segment) {
      header.keyValues.emplace_back(fmt::format("Segment{}{}", number, rest), value);
    }
    ++number;
  }
}

int64_t integerIn(const Segment& segment, const std::string& key, int64_t otherwise) {
  return segment.contains(key) ? toInteger(trimmed(segment.at(key))).value_or(otherwise)
                               : otherwise;
}

// Older files give each segment a layer of its own.
int64_t layerOf(const Segments::value_type& segment) {
  return integerIn(segment.second, "_Layer", segment.first);
}

}  // namespace keys

BySegment<SegmentStyle> segmentStyles(const Header& header) {
  BySegment<SegmentStyle> styles;
  const bool isLayered = keys::hasLayers(header);
  for (auto& segment : keys::segmentsOf(header)) {
    keys::Segment& own = segment.second;
    SegmentStyle& style = styles[keys::placeOf(segment, isLayered)];
    if (!style.name && own.contains("_Name")) style.name = own["_Name"];
    const std::vector<double> colour = toFiniteNumbers(own["_Color"]);
    if (!style.colour && colour.size() == 3) style.colour = firstThree(colour);
  }
  return styles;
}

SegmentNames segmentNames(const Header& header) {
  SegmentNames names;
  for (const auto& [place, style] : segmentStyles(header)) {
    if (style.name) names[place] = *style.name;
  }
  return names;
}

bool hasLayeredSegments(const Header& header) {
  const BySegment<SegmentStyle> styles = segmentStyles(header);
  return !styles.empty() && styles.rbegin()->first.first > 0;
}

void setSegments(Header& header, const BySegment<SegmentStyle>& styles) {
  keys::Segments segments;
  for (const auto& [place, style] : styles) {
    const std::string label = fmt::format("{:.0f}", place.second);
    const std::string layer = place.first == 0 ? "" : fmt::format("_{}", place.first);
    keys::Segment segment{{"_ID", fmt::format("Segment_{}{}", label, layer)},
                          {"_LabelValue", label},
                          {"_Layer", std::to_string(place.first)}};
    if (style.name) segment["_Name"] = *style.name;
    if (style.colour) segment["_Color"] = fmt::format("{}", fmt::join(*style.colour, " "));
    segments.emplace(segments.size(), std::move(segment));
  }
  keys::writeSegments(header, segments);
}

void forgetLabels(Header& header) {
  std::erase_if(header.keyValues, [](const keys::Entry& entry) {
    return keys::isKeyOfSegment(entry) || entry.first.starts_with("Segmentation_") ||
           isLabelMark(entry.first, entry.second);
  });
}

std::optional<std::string> mergeSegments(Header& header, const Header& other) {
  const SegmentNames names = segmentNames(header);
  for (const auto& [place, name] : segmentNames(other)) {
    if (!names.contains(place) || names.at(place) == name) continue;
    return fmt::format(
        "label {0:.0f} is \"{1}\" in one and \"{2}\" in the other; give one of them another number "
        "first, as with `calc 'x == {0:.0f} ? 100 : x'`",
        place.second, names.at(place), name);
  }
  keys::Segments merged = keys::segmentsOf(header);
  const bool wasUnnamed = merged.empty();
  std::set<keys::SegmentPlace> places;
  std::set<std::string> ids;
  for (auto& segment : merged) {
    places.insert(keys::placeOf(segment, header));
    if (segment.second.contains("_ID")) ids.insert(segment.second["_ID"]);
  }
  const size_t known = merged.size();
  for (auto& segment : keys::segmentsOf(other)) {
    const keys::SegmentPlace place = keys::placeOf(segment, other);
    if (places.contains(place)) continue;
    keys::Segment& own = segment.second;
    while (own.contains("_ID") && !ids.insert(own["_ID"]).second) own["_ID"] += '+';
    own["_Layer"] = std::to_string(place.first);
    merged.emplace(merged.empty() ? 0 : merged.rbegin()->first + 1, own);
  }
  if (merged.size() > known) keys::writeSegments(header, merged);
  for (const keys::Entry& entry : other.keyValues) {
    const bool isLacking = wasUnnamed && !valueOfKey(header, entry.first);
    if (entry.first.starts_with("Segmentation_") && isLacking) header.keyValues.push_back(entry);
  }
  if (isLabelMap(other)) markValues(header, ValueKind::Labels);
  return std::nullopt;
}

std::optional<std::string> joinSegments(const Header& input, std::optional<int64_t> firstLayer,
                                        Header& joined) {
  const int64_t offset = firstLayer.value_or(0);
  keys::Segments segments = keys::segmentsOf(input);
  for (auto& segment : segments) {
    const int64_t layer = keys::placeOf(segment, input).first;
    keys::Segment& own = segment.second;
    own["_Layer"] = std::to_string(offset + layer);
    if (offset > 0 && own.contains("_ID")) own["_ID"] += fmt::format("_{}", offset);
    if (!firstLayer) own.erase("_Extent");
  }
  Header placed{.axes = joined.axes, .keyValues = input.keyValues};
  keys::writeSegments(placed, segments);
  std::erase_if(placed.keyValues, [&](const keys::Entry& entry) {
    return !firstLayer && matchesPattern(entry.first, "Segmentation_*Extent*");
  });
  return mergeSegments(joined, placed);
}

void uniteExtents(Header& header) {
  const keys::Segments segments = keys::segmentsOf(header);
  if (segments.empty()) return;
  std::vector<double> whole;
  for (const size_t axis : Axes(header, {3}).space) {
    whole.insert(whole.end(), {0, static_cast<double>(header.axes[axis].size - 1)});
  }
  std::map<int64_t, std::vector<double>> ofLayer;
  for (const auto& segment : segments) {
    const keys::Segment& own = segment.second;
    const std::vector<double> ends =
        own.contains("_Extent") ? toFiniteNumbers(own.at("_Extent")) : whole;
    if (ends.size() != 6 || ends[1] < ends[0] || ends[3] < ends[2] || ends[5] < ends[4]) continue;
    auto& all = ofLayer.try_emplace(keys::placeOf(segment, header).first, ends).first->second;
    for (size_t i = 0; i < 6; ++i) {
      all[i] = i % 2 == 0 ? std::min(all[i], ends[i]) : std::max(all[i], ends[i]);
    }
  }
  for (auto& [key, value] : header.keyValues) {
    const auto parts = keys::parseNumberedKey(key, "Segment");
    if (!parts || parts->rest != "_Extent") continue;
    const auto all = ofLayer.find(keys::placeOf(*segments.find(parts->number), header).first);
    if (all != ofLayer.end()) value = fmt::format("{}", fmt::join(all->second, " "));
  }
}

}  // namespace gput
