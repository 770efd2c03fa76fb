#include "cmds/parsing/spatial_options.h"

namespace gput::cmds {

Option spacingOption(Spacings& spacings, const std::string& purpose) {
  return {"--spacing", "LENGTH...",
          purpose +
              " Give one for all spatial axes or one for each, in the file's units or as 0.5mm; = "
              "leaves an axis alone.",
          storeEachOrNone(spacings, [](const std::string& word) {
            if (word.starts_with('-') || parseLength(word).amount == 0) {
              throw UsageError("a spacing must be greater than 0, and {} is not", word);
            }
            return parseLength(word);
          })};
}

Option samplerOption(std::optional<ops::Sampler>& sampler) {
  // In the order of ops::Sampler, and then their other names.
  const Words names{"nearest", "tent", "cubic", "cheap", "linear"};
  return {"-k,--kernel", "KERNEL",
          "The interpolation: nearest (or cheap), linear (or tent), or cubic (Catmull-Rom). "
          "Default: nearest for a label map, else linear.",
          store(sampler,
                [=](const std::string& word) {
                  return static_cast<ops::Sampler>(parseChoice("kernel", word, names) % 3);
                }),
          names};
}

std::vector<size_t> axesFor(std::string_view option, size_t count, const Header& header,
                            AxisHints hints) {
  hints.leastSpatialAxes = std::max(hints.leastSpatialAxes, count);
  std::vector<size_t> spatial = Axes(header, hints).space;
  if (count > 1 && count != spatial.size()) {
    throw Error("{} is for {} axes, but this {} array has {} spatial {}", option, count,
                header.shapeText(), spatial.size(), spatial.size() == 1 ? "one" : "ones");
  }
  return spatial;
}

}  // namespace gput::cmds
