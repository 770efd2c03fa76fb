#include "io/formats/dicom/pixel_format.h"

#include <cmath>

#include "io/limits.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

struct TransferSyntax {
  std::string_view ending;  // of the UID, after 1.2.840.10008.1.2
  Codec codec;
  bool mayBeLossy;
  std::string_view encoding;
};

constexpr std::array<TransferSyntax, 14> kCompressions{{
    {".5", Codec::Rle, false, "rle"},
    {".4.50", Codec::Jpeg, true, "jpeg"},
    {".4.51", Codec::Jpeg, true, "jpeg"},
    {".4.53", Codec::Jpeg, true, "jpeg"},
    {".4.55", Codec::Jpeg, true, "jpeg"},
    {".4.57", Codec::Jpeg, false, "jpeg-lossless"},
    {".4.70", Codec::Jpeg, false, "jpeg-lossless"},
    {".4.80", Codec::JpegLs, false, "jpeg-ls"},
    {".4.81", Codec::JpegLs, true, "jpeg-ls"},
    {".4.90", Codec::Jpeg2000, false, "jpeg2000"},
    {".4.91", Codec::Jpeg2000, true, "jpeg2000"},
    {".4.201", Codec::Jpeg2000, false, "jpeg2000"},
    {".4.202", Codec::Jpeg2000, false, "jpeg2000"},
    {".4.203", Codec::Jpeg2000, true, "jpeg2000"},
}};

const TransferSyntax& compressionOf(const std::string& uid) {
  const std::string root = "1.2.840.10008.1.2";
  for (const TransferSyntax& syntax : kCompressions) {
    if (uid == root + std::string(syntax.ending)) return syntax;
  }
  if (matchesPattern(uid, root + ".4.10[0-8]*")) {
    throw Error("it is a video (MPEG or HEVC), which gput does not read");
  }
  if (matchesPattern(uid, root + ".4.11[0-2]")) {
    throw Error("it is compressed with JPEG XL, which gput does not read");
  }
  throw Error("its pixel data is compressed in the transfer syntax {}, which gput does not read",
              excerpt(uid));
}

ColourModel modelOf(std::string_view name, int64_t samples) {
  using enum ColourModel;
  if (samples == 1) {
    if (name.empty() || name == "MONOCHROME2") return Grey;
    if (name == "MONOCHROME1") return InvertedGrey;
    if (name == "PALETTE COLOR") return Palette;
  } else if (samples == 3) {
    // JPEG 2000 undoes its own colour transforms.
    if (name == "RGB" || name == "YBR_RCT" || name == "YBR_ICT") return Rgb;
    if (name == "YBR_FULL" || name == "YBR_FULL_422") return YCbCr;
  }
  throw Error("it has the colour model {} with {} in a pixel, which gput does not read",
              excerpt(name), counted(samples, "sample"));
}

SampleType storedTypeOf(int bits, bool isSigned, bool isFloating) {
  using enum SampleType;
  if (isFloating && (bits == 32 || bits == 64)) return bits == 32 ? Float : Double;
  if (!isFloating && bits == 1) return UChar;
  if (!isFloating && bits == 8) return isSigned ? Char : UChar;
  if (!isFloating && bits == 16) return isSigned ? Short : UShort;
  if (!isFloating && bits == 32) return isSigned ? Int : UInt;
  throw Error("its BitsAllocated is {}, which gput does not read", bits);
}

Palette paletteOf(const Dataset& attributes, bool isSigned) {
  const std::vector<double> descriptor =
      attributes.numbers(Tag::RedPaletteColorLookupTableDescriptor, 3);
  if (descriptor.empty() || attributes.bytes(Tag::RedPaletteColorLookupTableData).empty()) {
    throw Error("its palette is segmented or missing, and gput reads only a plain one");
  }
  const auto wordAt = [&](size_t i) {
    return static_cast<uint16_t>(std::llround(std::clamp(descriptor[i], -32768.0, 65535.0)));
  };
  Palette palette{isSigned ? int64_t{static_cast<int16_t>(wordAt(1))} : wordAt(1), wordAt(2) > 8};
  palette.colours.resize(wordAt(0) == 0 ? 65536 : wordAt(0));
  const size_t count = palette.colours.size();
  const std::array kTables{Tag::RedPaletteColorLookupTableData,
                           Tag::GreenPaletteColorLookupTableData,
                           Tag::BluePaletteColorLookupTableData};
  for (size_t component = 0; component < 3; ++component) {
    const ConstBytes table = bytesOf(attributes.bytes(kTables[component]));
    // Entries of 8 bits should share words, but some writers give each a word of its own.
    const bool isPacked = table.size() < 2 * count;
    if (table.size() < count || (isPacked && palette.hasWords))
      throw Error("its palette is cut short");
    for (size_t i = 0; i < count; ++i) {
      palette.colours[i][component] =
          isPacked ? static_cast<uint8_t>(table[i]) : loadAs<uint16_t>(table.subspan(2 * i));
    }
  }
  for (const auto& colour : palette.colours) palette.hasWords |= std::ranges::max(colour) > 255;
  return palette;
}

}  // namespace

PixelFormat::PixelFormat(const Dataset& attributes, const PixelData& data)
    : columns(attributes.integer(Tag::Columns, 1, 65535)),
      rows(attributes.integer(Tag::Rows, 1, 65535)),
      samples(attributes.integer(Tag::SamplesPerPixel, 1, 4, 1)),
      bitsAllocated(static_cast<int>(attributes.integer(Tag::BitsAllocated, 1, 64))),
      bitsStored(bitsAllocated) {
  if (!data.length) {
    const TransferSyntax& syntax =
        compressionOf(std::string(attributes.text(Tag::TransferSyntaxUID)));
    codec = syntax.codec;
    mayBeLossy = syntax.mayBeLossy;
    encoding = syntax.encoding;
  } else if (data.deflatedFrom) {
    encoding = "deflate";
  }
  const std::string_view photometric = attributes.text(Tag::PhotometricInterpretation);
  model = modelOf(photometric, samples);
  const bool isSigned = attributes.integer(Tag::PixelRepresentation, 0, 1, 0) == 1;
  type = storedTypeOf(bitsAllocated, isSigned && samples == 1, data.isFloating);
  if (!data.isFloating) {
    bitsStored =
        static_cast<int>(attributes.integer(Tag::BitsStored, 1, bitsAllocated, bitsAllocated));
    const double highBit = attributes.hint({Tag::HighBit}).value_or(0);
    if (highBit >= bitsStored && highBit < bitsAllocated && codec <= Codec::Rle)
      lowBit = static_cast<int>(highBit) + 1 - bitsStored;
  }
  isPlanar = samples > 1 && attributes.integer(Tag::PlanarConfiguration, 0, 1, 0) == 1;
  sharesChroma = photometric == "YBR_FULL_422" && codec == Codec::Raw;
  const bool isUnusual = (model == ColourModel::YCbCr && bitsAllocated != 8) ||
                         (sharesChroma && (isPlanar || columns % 2 != 0)) ||
                         (!isGrey() && (data.isFloating || bitsAllocated == 1)) ||
                         (model == ColourModel::Palette && bitsAllocated > 16) ||
                         (codec == Codec::Rle && bitsAllocated == 1) ||
                         (codec > Codec::Rle && data.isFloating);
  if (isUnusual) {
    throw Error("it is {} {} in {}, which gput does not read", excerpt(photometric), encoding,
                counted(bitsAllocated, "bit"));
  }
  if (storedBytes() > kMaxDicomFrameBytes) {
    throw Error("a frame of {}x{} is over the limit of {} MiB", columns, rows,
                kMaxDicomFrameBytes >> 20);
  }
  if (model == ColourModel::Palette) palette = paletteOf(attributes, isSigned);
}

std::array<double, 2> PixelFormat::storedRange() const {
  const double count = std::ldexp(1, bitsStored);
  const double least = lowestValue(type) < 0 ? -count / 2 : 0;
  return {least, least + count - 1};
}

}  // namespace gput::io::dicom
