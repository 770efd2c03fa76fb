#pragma once

#include "cmds/parsing/options.h"
#include "figure/colour/colouring.h"

namespace gput::cmds {

// --map, --window, -min, -max, --channels and --channel-axis.
class ColourOptions {
 public:
  std::vector<Option> options();

  // Throws UsageError when they contradict each other.
  void check();

  // The command's operands: the main input, then `others`, then any file of colours.
  [[nodiscard]] Words operands(Words others = {}) const;

  [[nodiscard]] figure::ColourParams colouring(Graph& graph, Arrays inputs) const;

 private:
  figure::ColourParams colouring_;
  std::optional<ops::ValueRange> window_;
  std::optional<std::string> mapFile_;
};

Option channelsOption(std::vector<figure::Colour>& colours);

}  // namespace gput::cmds
