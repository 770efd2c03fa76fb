#include "figure/draw/lettering.h"

#include <hb.h>
#include <raqm.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "base/error.h"
#include "base/folder.h"
#include "base/lazy_library.h"
#include "base/range.h"

namespace gput::figure {
namespace {

using Letters = std::vector<uint32_t>;

// More than any cell has room for.
constexpr size_t kMostLetters = 600;

// FreeType's unit.
constexpr int64_t kPartsOfPixel = 64;

// The second has the scripts that the first lacks. A wheel's own fonts have relative paths.
FT_Face faceFor(uint32_t letter, int64_t size) {
  constexpr std::array kPaths{GPUT_TEXT_FONT, GPUT_FALLBACK_FONT};
  static FT_Library library = nullptr;
  static std::array<FT_Face, kPaths.size()> faces{};
  if (library == nullptr && FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
  for (size_t i = 0; i < faces.size(); ++i) {
    if (faces[i] == nullptr &&
        FT_New_Face(library, (programFolder() / kPaths[i]).c_str(), 0, &faces[i]) != 0) {
      throw Error("cannot read the font {}; install it, or ask for a picture without text",
                  kPaths[i]);
    }
    if (faces[i]->size->metrics.y_ppem != size) FT_Set_Pixel_Sizes(faces[i], 0, size);
    if (FT_Get_Char_Index(faces[i], letter) != 0) return faces[i];
  }
  return faces[0];
}

Letters decode(std::string_view text) {
  const std::unique_ptr<hb_buffer_t, decltype(&hb_buffer_destroy)> buffer(hb_buffer_create(),
                                                                          hb_buffer_destroy);
  hb_buffer_add_utf8(buffer.get(), text.data(), static_cast<int>(text.size()), 0, -1);
  unsigned count = 0;
  const hb_glyph_info_t* const first = hb_buffer_get_glyph_infos(buffer.get(), &count);
  Letters letters;
  for (const hb_glyph_info_t& letter : std::span(first, count)) {
    letters.push_back(std::max<uint32_t>(letter.codepoint, ' '));
  }
  return letters;
}

// Names in a cohort differ at either end.
Letters shortened(const Letters& letters, size_t kept) {
  if (kept >= letters.size()) return letters;
  Letters ends(letters.begin(), letters.begin() + static_cast<std::ptrdiff_t>(kept - kept / 2));
  ends.push_back(U'…');
  ends.insert(ends.end(), letters.end() - static_cast<std::ptrdiff_t>(kept / 2), letters.end());
  return ends;
}

std::vector<raqm_glyph_t> shape(const Letters& letters, int64_t size) {
  if (letters.empty()) return {};
  const std::unique_ptr<raqm_t, decltype(&raqm_destroy)> line(raqm_create(), raqm_destroy);
  raqm_set_text(line.get(), letters.data(), letters.size());
  for (size_t i = 0; i < letters.size(); ++i) {
    raqm_set_freetype_face_range(line.get(), faceFor(letters[i], size), i, 1);
  }
  raqm_set_freetype_load_flags(line.get(), FT_LOAD_NO_HINTING);
  if (!raqm_layout(line.get())) throw Error("cannot lay out a line of text");
  size_t count = 0;
  const raqm_glyph_t* const first = raqm_get_glyphs(line.get(), &count);
  return {first, first + count};
}

// With a pixel to spare, for a last glyph that leans out.
int64_t widthOf(const std::vector<raqm_glyph_t>& glyphs) {
  int64_t advance = 0;
  for (const raqm_glyph_t& glyph : glyphs) advance += glyph.x_advance;
  return ceilDiv(std::max<int64_t>(advance, 0), kPartsOfPixel) + 1;
}

std::vector<raqm_glyph_t> shapeToFit(const Letters& letters, int64_t size, int64_t mostWidth) {
  size_t tooMany = std::min(letters.size(), kMostLetters);
  std::vector<raqm_glyph_t> glyphs = shape(shortened(letters, tooMany), size);
  if (widthOf(glyphs) <= mostWidth) return glyphs;
  size_t fitting = 0;
  while (fitting + 1 < tooMany) {
    const size_t tried = (fitting + tooMany) / 2;
    (widthOf(shape(shortened(letters, tried), size)) <= mostWidth ? fitting : tooMany) = tried;
  }
  return shape(shortened(letters, fitting), size);
}

}  // namespace

Lettering::Lettering(std::string_view text, int64_t size, int64_t mostWidth)
    : height(heightAt(size)) {
  if (text.empty()) return;
  for (LazyLibrary* library : {&lazy::freetype, &lazy::harfbuzz, &lazy::raqm}) library->load();
  const std::vector<raqm_glyph_t> glyphs = shapeToFit(decode(text), size, mostWidth);
  width = std::clamp<int64_t>(mostWidth, 0, widthOf(glyphs));
  cover.resize(width * height);
  int64_t pen = 0;
  for (const raqm_glyph_t& glyph : glyphs) {
    FT_Vector place{std::exchange(pen, pen + glyph.x_advance) + glyph.x_offset, glyph.y_offset};
    FT_Set_Transform(glyph.ftface, nullptr, &place);
    const FT_Error failure =
        FT_Load_Glyph(glyph.ftface, glyph.index, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT);
    FT_Set_Transform(glyph.ftface, nullptr, nullptr);
    if (failure != 0) continue;
    const FT_GlyphSlotRec& drawn = *glyph.ftface->glyph;
    const int64_t top = size - drawn.bitmap_top;
    const Range rows = Range{top, top + drawn.bitmap.rows}.within({0, height});
    const Range columns = (Range{0, drawn.bitmap.width} + drawn.bitmap_left).within({0, width});
    for (int64_t y = rows.begin; y < rows.end; ++y) {
      for (int64_t x = columns.begin; x < columns.end; ++x) {
        const uint8_t ink =
            drawn.bitmap.buffer[(y - top) * drawn.bitmap.pitch + x - drawn.bitmap_left];
        cover[y * width + x] = std::max(cover[y * width + x], ink);
      }
    }
  }
}

}  // namespace gput::figure
