#pragma once

#include <array>

#include "array/sample_type.h"
#include "io/formats/dicom/container.h"

namespace gput::io::dicom {

enum class Codec { Raw, Rle, Jpeg, JpegLs, Jpeg2000 };

enum class ColourModel { Grey, InvertedGrey, Rgb, YCbCr, Palette };

// The colour of each stored value, from `first` on. Other values take the nearest entry.
struct Palette {
  int64_t first = 0;
  bool hasWords = false;  // its entries have 16 bits, not 8
  std::vector<std::array<uint16_t, 3>> colours;
};

// How the frames of one file are stored.
struct PixelFormat {
  PixelFormat() = default;

  // Throws Error if the attributes contradict each other, or name something that is not read.
  PixelFormat(const Dataset& attributes, const PixelData& data);

  [[nodiscard]] int64_t pixelCount() const { return columns * rows; }
  [[nodiscard]] int64_t storedBytes() const { return pixelCount() * samples * sizeOf(type); }
  [[nodiscard]] bool isGrey() const { return model <= ColourModel::InvertedGrey; }

  // The bits of one frame that is not compressed.
  [[nodiscard]] int64_t rawBits() const {
    return pixelCount() * (sharesChroma ? 2 : samples) * bitsAllocated;
  }

  // The least and the greatest value that the stored bits can hold.
  [[nodiscard]] std::array<double, 2> storedRange() const;

  int64_t columns = 0;
  int64_t rows = 0;
  int64_t samples = 1;                  // in a pixel
  SampleType type = SampleType::UChar;  // of a stored sample; a single bit counts as a byte
  int bitsAllocated = 8;
  int bitsStored = 8;
  int lowBit = 0;
  ColourModel model = ColourModel::Grey;
  bool isPlanar = false;
  bool sharesChroma = false;  // YBR_FULL_422: two pixels are stored as Y Y Cb Cr
  Palette palette;
  Codec codec = Codec::Raw;
  bool mayBeLossy = false;            // as far as the transfer syntax says
  std::string_view encoding = "raw";  // as `head` shows it
};

}  // namespace gput::io::dicom
