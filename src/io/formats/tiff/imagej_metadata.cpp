// The contents begin with a head: "IJIJ", then the type and the number of each kind of item. The
// other tag has the length of that head, and of each item.

#include <algorithm>
#include <set>

#include "array/keys/picture_keys.h"
#include "base/words.h"
#include "io/codec/byte_order.h"
#include "io/codec/utf16.h"
#include "io/formats/tiff/imagej.h"

namespace gput::io {
namespace {

constexpr uint64_t kImageJMagic = 0x494a494a;  // IJIJ
constexpr uint64_t kLabelsType = 0x6c61626c;   // labl
constexpr uint64_t kLutsType = 0x6c757473;     // luts

// Stated in docs/conversions.md.
constexpr size_t kMostSliceLabelBytes = size_t{64} << 10;

using ItemsByType = std::map<uint64_t, std::vector<std::string_view>>;

ItemsByType itemsOf(const ImageJTags& tags, std::endian byteOrder) {
  std::string_view rest = tags.contents;
  std::vector<std::string_view> parts;
  for (const int64_t count : tags.byteCounts) {
    if (count < 0 || count > std::ssize(rest)) return {};
    rest.remove_prefix(parts.emplace_back(rest.substr(0, count)).size());
  }
  if (parts.empty() || numberOfWord(parts[0].substr(0, 4), byteOrder) != kImageJMagic) return {};
  ItemsByType items;
  size_t next = 1;
  for (size_t at = 4; at + 8 <= parts[0].size(); at += 8) {
    const uint64_t count = numberOfWord(parts[0].substr(at + 4, 4), byteOrder);
    if (count > parts.size() - next) return {};
    auto& ofType = items[numberOfWord(parts[0].substr(at, 4), byteOrder)];
    for (uint64_t i = 0; i < count; ++i) ofType.push_back(parts[next++]);
  }
  return items;
}

std::string labelOfItem(std::string_view item, std::endian byteOrder) {
  std::u16string units;
  for (size_t at = 0; at + 2 <= item.size(); at += 2) {
    units += static_cast<char16_t>(numberOfWord(item.substr(at, 2), byteOrder));
  }
  return toUtf8(units);
}

// Labels name the channels when each has one label for all its planes, and no two have the same.
// Empty otherwise, and for the "c:1/2 - FILE" of Bio-Formats or the header of a DICOM slice.
Words channelNamesAmong(const Words& labels, const Stack& stack) {
  const auto count = static_cast<size_t>(stack.sizeOf('C'));
  size_t stride = 1;
  for (const auto& [letter, size] : stack.dimensions) {
    if (letter == 'C') break;
    if (letter == 'Z' || letter == 'T') stride *= size;
  }
  Words names(count);
  for (size_t plane = 0; plane < labels.size(); ++plane) {
    const std::string& label = labels[plane];
    std::string& name = names[plane / stride % count];
    if (plane % stride == 0 && plane < stride * count) name = label;
    if (name != label || label.find('\n') != kNowhere || matchesPattern(label, "c:[0-9]*"))
      return {};
  }
  const std::set distinct(names.begin(), names.end());
  const auto unnamed = static_cast<size_t>(std::ranges::count(names, ""));
  return distinct.size() + unnamed - (unnamed > 0 ? 1 : 0) == count ? names : Words();
}

void readLabels(Words labels, Stack& stack) {
  if (labels.size() != stack.pages.size()) return;
  if (const Words names = channelNamesAmong(labels, stack); !names.empty()) {
    stack.channels.resize(names.size());
    for (size_t i = 0; i < names.size(); ++i) stack.channels[i].setName(names[i]);
    return;
  }
  for (std::string& label : labels) label.resize(std::min(label.size(), label.find('\n')));
  if (const std::string text = join(labels, "\n"); text.size() <= kMostSliceLabelBytes) {
    stack.keyValues[kSliceLabelsKey] = text;
  }
}

void readLuts(const std::vector<std::string_view>& items, Stack& stack) {
  if (std::ssize(items) != stack.sizeOf('C')) return;
  stack.channels.resize(items.size());
  for (size_t channel = 0; channel < items.size(); ++channel) {
    const std::string_view item = items[channel];
    if (item.size() != 3 * kTableEntries) continue;
    ColourTable lut;
    for (size_t i = 0; i < kTableEntries; ++i) {
      lut.push_back(
          TableColour::ofBytes(item[i], item[kTableEntries + i], item[2 * kTableEntries + i]));
    }
    // Programs round a straight line in their own ways.
    if (const std::optional<TableColour> tint = tintOf(lut, 1)) {
      stack.channels[channel].setColour(*tint);
    } else {
      stack.channels[channel].setLut(lut == stretchedLut(invertedGreys()) ? invertedGreys() : lut);
    }
  }
}

Words labelsOfPlanes(const Arrangement& arrangement) {
  const std::vector<Channel>& channels = arrangement.channels;
  const auto planes = static_cast<size_t>(arrangement.pageCount());
  if (std::ranges::any_of(channels, [](const Channel& each) { return !each.name().empty(); })) {
    Words labels(planes);
    for (size_t i = 0; i < planes; ++i) labels[i] = channels[i % channels.size()].name();
    return labels;
  }
  if (!arrangement.keyValues.contains(kSliceLabelsKey)) return {};
  const Words labels = split(arrangement.keyValues.at(kSliceLabelsKey), '\n');
  return labels.size() == planes ? labels : Words();
}

// A channel that has none beside one that has is grey. One channel's LUT is in the ColorMap tag.
Words lutsOfChannels(const std::vector<Channel>& channels) {
  Words items;
  bool hasAny = false;
  for (const Channel& channel : channels) {
    ColourTable lut = channel.lut();
    hasAny |= lut.empty() ? channel.colour().has_value() : channels.size() > 1;
    if (lut.empty()) lut = {{}, channel.colour().value_or(TableColour::ofBytes(255, 255, 255))};
    lut = stretchedLut(lut);
    std::string& item = items.emplace_back();
    for (size_t i = 0; i < 3; ++i) {
      for (const TableColour& colour : lut) item += static_cast<char>(colour.byte(i));
    }
  }
  return hasAny ? items : Words();
}

}  // namespace

void readImageJMetadata(const ImageJTags& tags, Stack& stack) {
  const std::endian byteOrder =
      tags.contents.starts_with("IJIJ") ? std::endian::big : std::endian::little;
  ItemsByType items = itemsOf(tags, byteOrder);
  Words labels;
  for (const std::string_view item : items[kLabelsType]) {
    labels.push_back(labelOfItem(item, byteOrder));
  }
  readLabels(std::move(labels), stack);
  readLuts(items[kLutsType], stack);
}

ImageJTags formatImageJMetadata(const Arrangement& arrangement, std::endian byteOrder) {
  Words labels = labelsOfPlanes(arrangement);
  for (std::string& label : labels) {
    for (const char16_t unit : toUtf16(std::exchange(label, "")))
      label += wordOf(unit, 2, byteOrder);
  }
  std::string head = wordOf(kImageJMagic, 4, byteOrder);
  ImageJTags tags{.byteCounts = {0}};
  const auto add = [&](uint64_t type, const Words& items) {
    if (!items.empty()) head += wordOf(type, 4, byteOrder) + wordOf(items.size(), 4, byteOrder);
    for (const std::string& item : items) {
      tags.byteCounts.push_back(std::ssize(item));
      tags.contents += item;
    }
  };
  add(kLabelsType, labels);
  add(kLutsType, lutsOfChannels(arrangement.channels));
  if (tags.byteCounts.size() == 1) return {};
  tags.byteCounts[0] = std::ssize(head);
  tags.contents.insert(0, head);
  return tags;
}

}  // namespace gput::io
