#include "app/job/output_colours.h"

#include "array/keys/picture_keys.h"
#include "io/formats/tiff/tiff.h"
#include "ops/pointwise/appearance.h"

namespace gput::app {

bool holdsPalette(const io::Format* format) {
  return format != nullptr &&
         (format->name == "png" || format->name == "tiff" || format->name == io::kOmeTiffName);
}

Array withColoursFor(const io::Format* format, Graph& graph, Array array) {
  const Header& header = array->header();
  if (format == nullptr || header.keyValues.empty()) return array;
  if (!format->isPicture && format->name != "gif") {
    // A TIFF's palette has no alpha.
    const bool losesAlpha =
        colourModelOf(header) == kIndexedModel && hasTransparency(paletteOf(header));
    return holdsPalette(format) && losesAlpha ? ops::applyPalette(graph, array) : array;
  }
  array = ops::convertToRgb(graph, array);
  if (holdsPalette(format) && header.type == SampleType::UChar) return array;
  // The labels of a PNG of 16 bits keep their numbers, at the cost of their colours.
  if (!holdsPalette(format) || !isLabelMap(header)) array = ops::applyPalette(graph, array);
  return ops::applyLut(graph, array);
}

}  // namespace gput::app
