#include "array/keys/channels.h"
#include "array/keys/keys.h"
#include "array/keys/picture_keys.h"
#include "io/formats/png/png.h"

namespace gput::io {

void addPngPalette(ColourTable palette, Header& header) {
  const std::optional<std::string> mark = valueOfKey(header, kIndicesKeyword);
  eraseKey(header, kIndicesKeyword);
  if (mark == "lut") {
    Channel channel;
    channel.setLut(palette == stretchedLut(invertedGreys()) ? invertedGreys() : palette);
    return setChannels(header, {channel});
  }
  while (palette.size() > 1 && palette.back() == TableColour{}) palette.pop_back();
  setKey(header, kPaletteKey, formatColourTable(palette));
  if (!mark) setKey(header, kColourModelKey, kIndexedModel);
}

ColourTable takePngPalette(Header& picture) {
  ColourTable palette = paletteOf(picture);
  const ColourTable lut = lutOf(picture);
  const bool isPicture = colourModelOf(picture) == kIndexedModel;
  eraseKey(picture, kPaletteKey);
  eraseKey(picture, kColourModelKey);
  forgetLuts(picture);
  if (picture.type != SampleType::UChar || picture.axes.size() != 2 ||
      (palette.empty() && lut.empty())) {
    return {};
  }
  if (!isPicture) setKey(picture, kIndicesKeyword, palette.empty() ? "lut" : "palette");
  if (palette.empty()) return stretchedLut(lut);
  // Any value must have an entry.
  palette.resize(kTableEntries);
  return palette;
}

}  // namespace gput::io
