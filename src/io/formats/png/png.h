#pragma once

#include "array/values/colour_table.h"
#include "io/formats/table.h"

namespace gput::io {

// Format::parse for PNG.
ParsedFile parsePng(const Location& location);

// NRRD fields, comments and key/values are stored in a PNG's text chunks, as unu arranges them.
struct TextChunk {
  std::string keyword;
  std::string text;
};

std::vector<TextChunk> textChunksOf(const Header& header);

// Adds the chunks' fields to a header that has only a type and sizes. Fields that do not fit, as
// after an edit by another program, are dropped with a warning that begins with `name`.
Header withTextChunks(const Header& shape, const std::vector<TextChunk>& chunks,
                      const std::string& name);

bool isPrintableAscii(std::string_view text);

// A PNG with a palette is read as colours, unless its indices are asked for or it has a text chunk
// with this keyword, which gput writes for a label map or an image with a LUT.
inline constexpr const char* kIndicesKeyword = "gput_indices";

// Stores the palette in the key/values of a header whose samples are the indices.
void addPngPalette(ColourTable palette, Header& header);

// Removes the palette or LUT from the key/values and returns it, adding kIndicesKeyword if need be.
// Returns an empty table if the picture is to be written without a palette.
ColourTable takePngPalette(Header& picture);

}  // namespace gput::io
