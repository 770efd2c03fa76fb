#pragma once

#include "cmds/parsing/options.h"
#include "figure/colour/colouring.h"

namespace gput::cmds {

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
  std::optional<std::string> mapFile_;
};

Option channelsOption(std::vector<figure::Colour>& colours);

}  // namespace gput::cmds
