#pragma once

#include <string>
#include <string_view>

#include "array/keys/keys.h"
#include "array/values/colour_table.h"

// The key/values that carry a TIFF's or PNG's palette, colour model and other metadata.
namespace gput {

// The palette of an indexed image: the colour of each value from 0 on.
inline constexpr const char* kPaletteKey = "gput_palette";

// The colour model, unless it is grey or RGB: one of the names below. YCbCr is followed by TIFF's
// three coefficients, and the reference black and white of each component.
inline constexpr const char* kColourModelKey = "gput_color_model";
inline constexpr const char* kCmykModel = "CMYK";
inline constexpr const char* kYCbCrModel = "YCbCr";
inline constexpr const char* kLabModel = "CIELAB";
inline constexpr const char* kPremultipliedModel = "premultiplied";

// Palette indices that stand only for colours, not for labels, as in most PNGs.
inline constexpr const char* kIndexedModel = "indexed";

// ImageJ's label of each plane, one on a line.
inline constexpr const char* kSliceLabelsKey = "gput_slice_labels";

// The unit of a TIFF's resolution tags, "inch" or "cm". A placeholder (72 dpi) adds its number.
inline constexpr const char* kResolutionKey = "gput_tiff_resolution";

// Marks a TIFF that was written from an array with a negative spacing, whose sign it cannot hold.
inline constexpr const char* kLostSignKey = "gput_lost_sign";

// An OME image's name. The prefix also starts the keys of its stage position, as OME_PositionX.
inline constexpr const char* kImageNameKey = "OME_Name";
inline constexpr std::string_view kOmeKeyPrefix = "OME_";

// Return the palette, the colour model's name and its parameters. Each is empty if there is none.
ColourTable paletteOf(const Header& header);
std::string colourModelOf(const Header& header);
std::vector<double> numbersOfColourModel(const Header& header);

}  // namespace gput
