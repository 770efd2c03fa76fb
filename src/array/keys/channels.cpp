#include "array/keys/channels.h"

#include <fmt/core.h>

#include <algorithm>

#include "array/axes/axes.h"
#include "array/keys/revision.h"
#include "base/words.h"

namespace gput {
namespace {

constexpr std::string_view kChannelPrefix = "gput_channel";

std::optional<keys::NumberedKey> parseChannelKey(std::string_view key) {
  std::optional<keys::NumberedKey> parts = keys::parseNumberedKey(key, kChannelPrefix);
  return parts && parts->rest.starts_with('_') ? parts : std::nullopt;
}

bool isKeyOfChannel(const keys::Entry& entry) { return parseChannelKey(entry.first).has_value(); }

int64_t countChannels(const Header& header) {
  const std::optional<size_t> axis = namedChannelAxis(header);
  return axis ? header.axes[*axis].size : 1;
}

std::string propertyOf(const Channel& channel, const std::string& name) {
  return channel.properties.contains(name) ? channel.properties.at(name) : "";
}

// Returns the input channel of each output channel, or nullopt if channels were mixed.
std::optional<std::vector<int64_t>> pickedChannels(const keys::Revision& revision) {
  const std::optional<size_t> axis = namedChannelAxis(revision.input);
  const int64_t count = countChannels(revision.output);
  if (countChannels(revision.input) == 1) {
    return count == 1 ? std::optional(std::vector<int64_t>{0}) : std::nullopt;
  }
  if (!axis) return std::nullopt;
  std::optional<std::vector<int64_t>> picks = revision.picks(*axis);
  if (!picks && revision.isUntouched(*axis)) {
    picks.emplace();
    while (std::ssize(*picks) < count) picks->push_back(std::ssize(*picks));
  }
  const bool staysChannels =
      count == 1 || revision.derivation.axes[*axis].becomes == namedChannelAxis(revision.output);
  return picks && std::ssize(*picks) == count && staysChannels ? picks : std::nullopt;
}

}  // namespace

std::string Channel::name() const { return propertyOf(*this, "name"); }

ColourTable Channel::lut() const { return parseColourTable(propertyOf(*this, "lut")); }

std::optional<TableColour> Channel::colour() const {
  const ColourTable own = parseColourTable(propertyOf(*this, "color"));
  return own.size() == 1 ? std::optional(own[0]) : tintOf(lut());
}

void Channel::setName(const std::string& text) {
  if (!trimmed(text).empty()) properties["name"] = trimmed(text);
}

void Channel::setColour(const TableColour& colour) {
  properties["color"] = formatColourTable({colour});
}

void Channel::setLut(const ColourTable& colours) { properties["lut"] = formatColourTable(colours); }

std::optional<size_t> namedChannelAxis(const Header& header) {
  const Axes axes(header);
  std::optional<size_t> found;
  for (const size_t axis : axes.channels) {
    const bool isLabelled = header.axes[axis].label == kChannelLabel;
    if (axes.roles[axis] == AxisRole::Channel && (isLabelled || !found)) found = axis;
  }
  return found;
}

std::vector<Channel> channelsOf(const Header& header) {
  if (std::ranges::none_of(header.keyValues, isKeyOfChannel)) return {};
  const int64_t count = countChannels(header);
  std::vector<Channel> channels(count <= kMostDescribedChannels ? count : 0);
  for (const auto& [key, value] : header.keyValues) {
    const std::optional<keys::NumberedKey> parts = parseChannelKey(key);
    if (parts && parts->number < std::ssize(channels)) {
      channels[parts->number].properties[parts->rest.substr(1)] = trimmed(value);
    }
  }
  return channels;
}

void setChannels(Header& header, const std::vector<Channel>& channels) {
  std::erase_if(header.keyValues, isKeyOfChannel);
  for (size_t number = 0; number < channels.size(); ++number) {
    for (const auto& [name, value] : channels[number].properties) {
      header.keyValues.emplace_back(fmt::format("{}{}_{}", kChannelPrefix, number, name), value);
    }
  }
}

ColourTable lutOf(const Header& header) {
  const std::vector<Channel> channels = channelsOf(header);
  return channels.size() == 1 ? channels[0].lut() : ColourTable();
}

void forgetLuts(Header& header) {
  std::erase_if(header.keyValues, [](const keys::Entry& entry) {
    return isKeyOfChannel(entry) && entry.first.ends_with("_lut");
  });
}

void joinChannels(std::span<const Header* const> inputs, std::span<const int64_t> counts,
                  size_t axis, Header& joined) {
  if (namedChannelAxis(joined) != axis || joined.axes[axis].size > kMostDescribedChannels) return;
  std::vector<Channel> all;
  for (size_t i = 0; i < inputs.size(); ++i) {
    std::vector<Channel> own = channelsOf(*inputs[i]);
    if (std::ssize(own) != counts[i]) own.assign(counts[i], {});
    std::ranges::move(own, std::back_inserter(all));
  }
  setChannels(joined, all);
}

void keys::reviseChannels(Revision& revision) {
  // Keys that only the result has were set by the operation, and are true of it.
  const std::vector<Channel> channels = channelsOf(revision.input);
  if (channels.empty() || std::ranges::none_of(revision.output.keyValues, isKeyOfChannel)) return;
  const std::optional<std::vector<int64_t>> picks = pickedChannels(revision);
  if (!picks) return revision.drop("gput_channel[0-9]*_*", "gput_channelN_*");
  const bool areInOrder = std::ranges::adjacent_find(*picks, std::greater_equal()) == picks->end();
  if (picks->size() != channels.size() || !areInOrder) {
    std::vector<Channel> kept;
    for (const int64_t position : *picks) kept.push_back(channels[position]);
    setChannels(revision.output, kept);
  }
  // A LUT is for intensities. It would show a mask or a few labels as one colour.
  const bool isColoured = std::ranges::count(Axes(revision.output).roles, AxisRole::Colour) > 0;
  if (revision.derivation.makes || isMaskOrLabels(revision.output) || isColoured)
    forgetLuts(revision.output);
}

}  // namespace gput
