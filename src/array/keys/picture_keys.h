#pragma once

#include <string>
#include <string_view>

#include "array/keys/keys.h"
#include "array/values/colour_table.h"

// The key/values that carry what a TIFF or a PNG says of its samples, apart from its channels.
namespace gput {

// The colour of each value from 0 on, for samples that are indices.
inline constexpr const char* kPaletteKey = "gput_palette";

// What the samples of a pixel are, if they are not grey or RGB: one of the names below. YCbCr is
// followed by TIFF's three coefficients, and the black and white of each component.
inline constexpr const char* kColourModelKey = "gput_color_model";
inline constexpr const char* kCmykModel = "CMYK";
inline constexpr const char* kYCbCrModel = "YCbCr";
inline constexpr const char* kLabModel = "CIELAB";
inline constexpr const char* kPremultipliedModel = "premultiplied";

// Indices that only stand for the colours of a picture, as those of most PNGs do.
inline constexpr const char* kIndexedModel = "indexed";

// ImageJ's label of each plane, one on a line.
inline constexpr const char* kSliceLabelsKey = "gput_slice_labels";

// The unit of a TIFF's resolution tags, "inch" or "cm". A number before it is a printer's default.
inline constexpr const char* kResolutionKey = "gput_tiff_resolution";

// Of an OME image. The others are the stage position of its first plane, as OME_PositionX.
inline constexpr const char* kImageNameKey = "OME_Name";
inline constexpr std::string_view kOmeKeyPrefix = "OME_";

// Empty when it has none.
ColourTable paletteOf(const Header& header);
std::string colourModelOf(const Header& header);
std::vector<double> numbersOfColourModel(const Header& header);

}  // namespace gput
