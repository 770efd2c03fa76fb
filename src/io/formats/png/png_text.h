#pragma once

#include <string>
#include <vector>

#include "array/header.h"

namespace gput::io {

// NRRD fields, comments and key/values travel in a PNG's text chunks, as unu arranges them. As in
// a NRRD header, text keeps its bytes.
struct TextChunk {
  std::string keyword;
  std::string text;
};

std::vector<TextChunk> textChunksOf(const Header& header);

// Fields that do not fit the picture, as after an edit by another program, are dropped with a
// warning that begins with `name`.
Header withTextChunks(const Header& shape, const std::vector<TextChunk>& chunks,
                      const std::string& name);

bool isPrintableAscii(std::string_view text);

}  // namespace gput::io
