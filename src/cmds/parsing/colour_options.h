#pragma once

#include "cmds/parsing/options.h"
#include "figure/colour/colouring.h"

namespace gput::cmds {

// An option whose value is a colour map's name, or a file of colours.
class MapOption {
 public:
  explicit MapOption(std::string name) : name_(std::move(name)) {}

  Option option(std::string help);
  [[nodiscard]] bool isGiven() const { return named_ || file_; }

  // Adds any file to `files`.
  void check(CommandFiles& files) const;

  [[nodiscard]] std::optional<figure::ColourMap> read(Graph& graph, const JobIo& job) const;

 private:
  std::string name_;
  std::optional<figure::ColourMap> named_;
  std::optional<std::string> file_;
};

// The options that turn values into colours: --map, --window, -min, -max and --channels.
class ColourOptions {
 public:
  Options options();

  // Adds any file of --map to `files`. Throws UsageError if the options contradict each other.
  void check(CommandFiles& files);

  // Returns the parameters for one job, with the file of --map read.
  [[nodiscard]] figure::ColourParams colouring(Graph& graph, const JobIo& job) const;

 private:
  figure::ColourParams colouring_;
  std::optional<ops::ValueRange> window_;
  MapOption map_{"--map"};
};

// Parses a number from 0 to 1. Throws UsageError.
double parseOpacity(const std::string& word);

Option channelsOption(std::vector<figure::Colour>& colours);

}  // namespace gput::cmds
