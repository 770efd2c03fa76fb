#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "array/header.h"
#include "array/values/colour_table.h"

// The names and colours of an array's channels, in key/values such as gput_channel0_name.
namespace gput {

inline constexpr int64_t kMostDescribedChannels = 65536;

struct Channel {
  // Empty when it has none.
  [[nodiscard]] std::string name() const;

  // The colours that it is shown in, evenly from its lowest value to its highest. May be empty.
  [[nodiscard]] ColourTable lut() const;

  // Its own, or the one to which its LUT rises.
  [[nodiscard]] std::optional<TableColour> colour() const;

  void setName(const std::string& text);
  void setColour(const TableColour& colour);
  void setLut(const ColourTable& colours);

  // By what follows the number in each key: name, color, lut, or an attribute of OME's Channel.
  std::map<std::string, std::string> properties;
};

// The axis that the numbers count along. An array without one is channel 0.
std::optional<size_t> namedChannelAxis(const Header& header);

// One for each position of that axis. Empty when the header describes none.
std::vector<Channel> channelsOf(const Header& header);

// In place of those that it has.
void setChannels(Header& header, const std::vector<Channel>& channels);

// The LUT of an array that is one channel. May be empty.
ColourTable lutOf(const Header& header);
void forgetLuts(Header& header);

// Where `axis` holds the channels of `joined`, gives it those of all the inputs, of which each has
// `counts[i]` positions on that axis.
void joinChannels(std::span<const Header* const> inputs, std::span<const int64_t> counts,
                  size_t axis, Header& joined);

}  // namespace gput
