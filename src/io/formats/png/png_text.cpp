#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "io/formats/nrrd/header_format.h"
#include "io/formats/png/png.h"

namespace gput::io {
namespace {

constexpr const char* kLineKeyword = "NRRD";
constexpr const char* kCommentKeyword = "NRRD#";

bool canBeKeyword(std::string_view key) {
  constexpr size_t kLongestKeyword = 79;
  return !key.empty() && key.size() <= kLongestKeyword && isPrintableAscii(key) &&
         trimmed(key) == key && key.find("  ") == std::string_view::npos && key != kLineKeyword &&
         key != kCommentKeyword && key.find(':') == std::string_view::npos;
}

// pynrrd ends a key at its first colon, and so refuses ImageMagick's date:create beside
// date:modify.
std::string keyOf(std::string keyword) {
  std::ranges::replace(keyword, ':', '_');
  return keyword;
}

HeaderLines linesOf(const std::vector<TextChunk>& chunks, bool withFields) {
  HeaderLines lines;
  for (const auto& [keyword, text] : chunks) {
    if (keyword == kLineKeyword) {
      if (withFields) lines.add(text);
    } else if (keyword == kCommentKeyword) {
      for (const std::string& comment : split(text, '\n')) lines.addComment(comment);
    } else {
      lines.addKeyValue(keyOf(keyword), text);
    }
  }
  return lines;
}

}  // namespace

std::vector<TextChunk> textChunksOf(const Header& header) {
  std::vector<TextChunk> chunks;
  auto pair = header.keyValues.begin();
  for (const Field& field : describeFields(header)) {
    const std::string& name = field.first;
    if (name == "#" || name == "type" || name == "dimension" || name == "sizes") continue;
    const bool isKey = name.ends_with(":=");
    if (isKey && canBeKeyword(pair->first)) {
      chunks.push_back({pair->first, pair->second});
    } else {
      chunks.push_back({kLineKeyword, formatLine(field)});
    }
    if (isKey) ++pair;
  }
  if (!header.comments.empty()) chunks.push_back({kCommentKeyword, join(header.comments, "\n")});
  return chunks;
}

Header withTextChunks(const Header& shape, const std::vector<TextChunk>& chunks,
                      const std::string& name) {
  try {
    return parseDescription(linesOf(chunks, true), shape);
  } catch (const Error& error) {
    printWarning(fmt::format("{}: ignored the NRRD fields in the PNG: {}", name, error.what()));
    return parseDescription(linesOf(chunks, false), shape);
  }
}

bool isPrintableAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

}  // namespace gput::io
