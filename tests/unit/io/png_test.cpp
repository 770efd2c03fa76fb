#include <png.h>

#include "support.h"

namespace gput::io {
namespace {

using Png = InEmptyFolder;

// `header` is CxWxH.
std::string encodedByLibpng(const Header& header, std::string samples, int filters, int interlace) {
  constexpr std::array kColourTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                    PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep bytes, size_t count) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(bytes, bytes + count);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_compression_buffer_size(png, 50);
  png_set_filter(png, 0, filters);
  png_set_IHDR(png, info, header.axes[1].size, header.axes[2].size,
               static_cast<int>(8 * sizeOf(header.type)), kColourTypes.at(header.axes[0].size - 1),
               interlace, 0, 0);
  std::vector<png_bytep> rows;
  for (size_t i = 0; i < samples.size(); i += header.stride(2) * sizeOf(header.type)) {
    rows.push_back(reinterpret_cast<png_bytep>(&samples[i]));
  }
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, std::endian::native == std::endian::big ? 0 : PNG_TRANSFORM_SWAP_ENDIAN,
                nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

TEST_F(Png, EveryFilterOfLibpngIsUndone) {
  constexpr std::array kFilters{PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                                PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
  for (int seed = 0; seed < 600; ++seed) {
    Random random(seed);
    const Header header =
        makeHeader(unsignedOfSize(random.between(1, 2)),
                   {random.between(1, 4), random.between(1, 40), random.between(1, 20)});
    // Small values make ties, which Paeth must break in the right order.
    const std::string samples = random.bytes(header.byteCount(), random.pick(std::array{3, 255}));
    const int interlace = seed % 10 == 0 ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE;
    save("a.png", encodedByLibpng(header, samples, random.pick(kFilters), interlace));
    EXPECT_TRUE(readSamples("a.png", random.between(1, 100)) == samples) << seed;
  }
}

TEST_F(Png, ColourAxisIsNamed) {
  writeArray("a.png", makeHeader(SampleType::UChar, {3, 1, 1}), "rgb",
             {.format = parseFormat("png")});
  EXPECT_EQ(describeFile("a.png").header.axes[0].kind, "RGB-color");
}

TEST_F(Png, OtherArraysAreRefused) {
  for (const Header& header :
       {makeHeader(SampleType::UChar, {4}), makeHeader(SampleType::UChar, {5, 2, 2}),
        makeHeader(SampleType::Short, {2, 2})}) {
    EXPECT_THROW(Writer("a.png", header, {.format = parseFormat("png")}), Error);
  }
  EXPECT_TRUE(std::filesystem::is_empty("."));
}

}  // namespace
}  // namespace gput::io
