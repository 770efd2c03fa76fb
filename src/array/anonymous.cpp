#include "array/anonymous.h"

#include <fmt/core.h>

#include <algorithm>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/keys/channels.h"
#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "base/text.h"

namespace gput {
namespace {

// Colours are parsed and formatted again, so that no other text can pass with them.
std::vector<Channel> coloursOfChannels(const Header& header) {
  std::vector<Channel> channels = channelsOf(header);
  for (Channel& channel : channels) {
    const ColourTable lut = channel.lut();
    const std::optional<TableColour> colour = channel.colour();
    channel = {};
    if (!lut.empty()) channel.setLut(lut);
    if (lut.empty() && colour) channel.setColour(*colour);
  }
  return channels;
}

// Returns the colour model and its parameters, or "" if the key holds any other text.
std::string knownColourModelOf(const Header& header) {
  std::string text = colourModelOf(header);
  const Words known{kCmykModel, kYCbCrModel, kLabModel, kPremultipliedModel, kIndexedModel};
  if (std::ranges::count(known, text) == 0) return {};
  for (const double number : numbersOfColourModel(header)) text += fmt::format(" {}", number);
  return text;
}

}  // namespace

Header anonymous(Header header) {
  const ValueKind kind = valueKindOf(header);
  const ColourTable palette = paletteOf(header);
  const std::string model = knownColourModelOf(header);
  const std::vector<Channel> channels = coloursOfChannels(header);
  header.content.clear();
  header.comments.clear();
  header.sampleUnits.clear();
  std::erase_if(header.keyValues, [](const auto& entry) {
    return entry.first != kFormCodeKey || entry.second.size() != 1;
  });
  if (kind == ValueKind::Mask || kind == ValueKind::Labels) markValues(header, kind);
  if (!palette.empty()) setKey(header, kPaletteKey, formatColourTable(palette));
  if (!model.empty()) setKey(header, kColourModelKey, model);
  setChannels(header, channels);
  for (Axis& axis : header.axes) {
    if (axis.label != kChannelLabel && axis.label != kTimeLabel) axis.label.clear();
  }
  return header;
}

}  // namespace gput
