#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "array/header.h"
#include "array/values/colour_table.h"

// The names and colours of an array's channels, which key/values such as gput_channel0_name hold.
namespace gput {

inline constexpr int64_t kMostDescribedChannels = 65536;

struct Channel {
  // Returns "" if the channel has no name.
  [[nodiscard]] std::string name() const;

  // Returns its display LUT, evenly spaced from its lowest value to its highest. May be empty.
  [[nodiscard]] ColourTable lut() const;

  // Returns its stated colour, or else the colour to which its LUT rises linearly from black.
  [[nodiscard]] std::optional<TableColour> colour() const;

  void setName(const std::string& text);
  void setColour(const TableColour& colour);
  void setLut(const ColourTable& colours);

  // Values by the last part of their key: name, color, lut, or an attribute of OME's Channel.
  std::map<std::string, std::string> properties;
};

// Returns the axis that the channel numbers index, or nullopt if the array is a single channel.
std::optional<size_t> namedChannelAxis(const Header& header);

// Returns a Channel for each index of that axis, or none if the header has no such key/values.
std::vector<Channel> channelsOf(const Header& header);

// Replaces all the header's channel key/values.
void setChannels(Header& header, const std::vector<Channel>& channels);

// Returns the LUT of a single-channel array, or an empty table.
ColourTable lutOf(const Header& header);
void forgetLuts(Header& header);

// If `axis` is the channel axis of `joined`, gives it the channels of all the inputs in order.
// Input i has `counts[i]` positions on that axis.
void joinChannels(std::span<const Header* const> inputs, std::span<const int64_t> counts,
                  size_t axis, Header& joined);

}  // namespace gput
