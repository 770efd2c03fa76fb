#include "io/formats/zarr/annotations.h"

#include <cmath>

#include "array/keys/channels.h"
#include "array/keys/keys.h"
#include "array/teem_names.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "base/text.h"
#include "io/file/file_identity.h"
#include "io/formats/zarr/own_attribute.h"
#include "io/limits.h"

namespace gput::io::zarr {
namespace {

constexpr double kFullByte = 255;

bool isColourKind(const std::string& kind, int64_t size) {
  return (kind == "RGB-color" && size == 3) || (kind == "RGBA-color" && size == 4);
}

void restoreChannelKind(const std::string& kind, Header& header) {
  const std::optional<size_t> axis = namedChannelAxis(header);
  if (!axis || kind.empty() || teem::findKind(kind) != kind) return;
  Header restored = header;
  restored.axes[*axis] = {.size = header.axes[*axis].size, .kind = kind};
  try {
    teem::checkConsistency(restored);
    header = restored;
  } catch (const Error&) {
    // Another program has changed the number of channels, so they stay plain ones.
  }
}

void readChannels(const Json::array_t& entries, Header& header) {
  const std::optional<size_t> axis = namedChannelAxis(header);
  const int64_t count = axis ? header.axes[*axis].size : 1;
  if (std::ssize(entries) > count || count > kMostDescribedChannels) return;
  std::vector<Channel> channels(count);
  for (size_t i = 0; i < entries.size(); ++i) {
    channels[i].setName(textIn(entries[i], "label"));
    const std::string text = textIn(entries[i], "color");
    const ColourTable colour = parseColourTable(text.substr(text.starts_with('#') ? 1 : 0));
    if (colour.size() != 1) continue;
    // Converters give a lone channel some grey, where they mean no colour.
    const auto [red, green, blue] = colour[0].shares();
    if (count > 1 || red != green || green != blue) channels[i].setColour(colour[0]);
  }
  setChannels(header, channels);
}

void readLabels(const Json& label, Header& header) {
  BySegment<SegmentStyle> styles;
  const auto styleOf = [&](const Json& entry) -> SegmentStyle* {
    const Json& value = memberOf(entry, "label-value");
    const std::optional<long double> number =
        value.is_number() ? toWideInteger(value.dump()) : std::nullopt;
    return number.value_or(0) != 0 ? &styles[{0, number.value_or(0)}] : nullptr;
  };
  for (const Json& entry : listIn(label, "colors")) {
    const Json::array_t& rgba = listIn(entry, "rgba");
    const auto isByte = [](const Json& each) {
      return each.is_number() && each >= 0 && each < 256;
    };
    SegmentStyle* const style =
        rgba.size() >= 3 && std::ranges::all_of(rgba, isByte) ? styleOf(entry) : nullptr;
    const auto share = [&](size_t i) { return rgba[i].get<double>() / kFullByte; };
    if (style != nullptr) style->colour = {share(0), share(1), share(2)};
  }
  for (const Json& entry : listIn(label, "properties")) {
    for (const char* const key : {"class", "label-name", "name"}) {
      SegmentStyle* const style = textIn(entry, key).empty() ? nullptr : styleOf(entry);
      if (style != nullptr) style->name = textIn(entry, key);
    }
  }
  if (!styles.empty() && styles.size() <= kMaxNamedLabels) setSegments(header, styles);
  markValues(header, ValueKind::Labels);
}

bool liesAmongLabels(const std::filesystem::path& folder) {
  const std::filesystem::path parent = resolvedPath(folder).parent_path();
  return parent.filename() == "labels" && isStoreNode(parent.parent_path());
}

// Each channel must have a colour. These are the ones that `view` would choose.
std::vector<TableColour> coloursOf(const std::vector<Channel>& channels) {
  ColourTable usual = parseColourTable(channels.size() == 1   ? "FFFFFF"
                                       : channels.size() == 2 ? "00FF00 FF00FF"
                                                              : "FF0000 00FF00 0000FF FFFFFF "
                                                                "00FFFF FF00FF FFFF00");
  std::erase_if(usual, [&](const TableColour& colour) {
    return std::ranges::count(channels, colour, &Channel::colour) > 0;
  });
  std::vector<TableColour> colours;
  for (size_t next = 0; const Channel& channel : channels) {
    colours.push_back(
        channel.colour().value_or(usual.empty() ? TableColour() : usual[next % usual.size()]));
    next += channel.colour() ? 0 : 1;
  }
  return colours;
}

}  // namespace

void readAnnotations(const StoreNode& group, Header& header) {
  const OwnAttribute own(group.attributes);
  if (!own.values.empty()) {
    setKey(header, kValueKindKey, own.values);
  } else if (group.ome("image-label").is_object() || liesAmongLabels(group.folder)) {
    return readLabels(group.ome("image-label"), header);
  }
  restoreChannelKind(own.channelKind, header);
  const auto isColour = [](const Axis& axis) { return isColourKind(axis.kind, axis.size); };
  if (std::ranges::none_of(header.axes, isColour))
    readChannels(listIn(group.ome("omero"), "channels"), header);
}

Json formatOmero(const Header& header, const Axis& channels, const ChannelRange& rangeOf) {
  const bool isColour = isColourKind(channels.kind, channels.size);
  const std::vector<Channel> described =
      isColour ? std::vector<Channel>(channels.size) : channelsOf(header);
  if (std::ssize(described) != channels.size || isLabelMap(header)) return {};
  const std::vector<TableColour> colours = coloursOf(described);
  const bool isPhotograph = isColour && header.type == SampleType::UChar;
  Json entries;
  for (int64_t i = 0; i < channels.size; ++i) {
    const auto [start, end] = isPhotograph ? std::array{0.0, kFullByte} : rangeOf(i);
    const bool isWide = sizeOf(header.type) > 2;
    Json& entry = entries.emplace_back();
    entry["active"] = !isColour || i < 3;
    entry["color"] = fmt::format("{:02X}{:02X}{:02X}", colours[i].byte(0), colours[i].byte(1),
                                 colours[i].byte(2));
    if (!described[i].name().empty()) entry["label"] = described[i].name();
    entry["window"] = {{"start", start},
                       {"end", end},
                       {"min", isWide ? start : lowestValue(header.type)},
                       {"max", isWide ? end : highestValue(header.type)}};
  }
  return {{"channels", entries}, {"rdefs", {{"model", "color"}}}};
}

bool holdsSegments(const Header& header) {
  const BySegment<SegmentStyle> styles = segmentStyles(header);
  const auto isHeld = [](const auto& entry) {
    return entry.first.first == 0 && std::abs(entry.first.second) < INT64_MAX;
  };
  return !isFloating(header.type) && std::ranges::all_of(styles, isHeld);
}

Json formatImageLabel(const Header& header) {
  if (!isLabelMap(header) || isFloating(header.type)) return {};
  Json label = Json::object();
  if (!holdsSegments(header)) return label;
  const BySegment<SegmentStyle> styles = segmentStyles(header);
  const auto hasColour = [](const auto& entry) { return entry.second.colour.has_value(); };
  // Validators want the same labels in both lists.
  const bool listsColours = std::ranges::any_of(styles, hasColour);
  for (const auto& [place, style] : styles) {
    const Json entry{{"label-value", static_cast<int64_t>(place.second)}};
    Json& property = label["properties"].emplace_back(entry);
    if (style.name) property["name"] = *style.name;
    if (!listsColours) continue;
    Json& rgba = label["colors"].emplace_back(entry)["rgba"];
    if (!style.colour) continue;
    for (const double share : *style.colour)
      rgba.push_back(std::lround(std::clamp(share, 0.0, 1.0) * kFullByte));
    rgba.push_back(std::lround(kFullByte));
  }
  return label;
}

}  // namespace gput::io::zarr
