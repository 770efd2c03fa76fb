#include "io/formats/tiff/tags.h"

#include <algorithm>

#include "base/text.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

constexpr uint32_t kMetamorphPlanesTag = 33629;
constexpr uint32_t kZeissLsmTag = 34412;

std::string compressionName(uint16_t compression) {
  if (compression == COMPRESSION_NONE) return "raw";
  if (compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE) return "gzip";
  const TIFFCodec* const codec = TIFFFindCODEC(compression);
  return codec != nullptr ? lowercase(codec->name) : "";
}

uint16_t photometricOf(const TiffFile& file) {
  const auto photometric = file.field<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  const bool isJpeg = file.field<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
  return photometric == PHOTOMETRIC_YCBCR && isJpeg ? PHOTOMETRIC_RGB : photometric;
}

uint16_t orientationOf(const TiffFile& file) {
  return file.field<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
}

// ImageJ gives 256 entries whatever the samples' depth, and libtiff then passes over the tag.
ColourTable colourMapOf(const TiffFile& file) {
  std::vector<int64_t> levels = file.storedNumbers(TIFFTAG_COLORMAP);
  ColourTable table(levels.size() / 3);
  if (table.empty()) return table;
  // Some writers store levels of 8 bits.
  const int64_t scale = std::ranges::max(levels) < 256 ? 257 : 1;
  for (size_t i = 0; i < 3 * table.size(); ++i) {
    table[i % table.size()].levels[i / table.size()] = static_cast<uint16_t>(levels[i] * scale);
  }
  return table;
}

std::vector<double> yCbCrOf(const TiffFile& file) {
  std::vector<double> numbers{0.299, 0.587, 0.114, 0, 255, 128, 255, 128, 255};
  const auto take = [&](uint32_t tag, size_t first, size_t count) {
    const auto* const values = file.field<const float*>(tag);
    for (size_t i = 0; values != nullptr && i < count; ++i) {
      numbers[first + i] = toNumber(fmt::format("{}", values[i])).value_or(0);
    }
  };
  take(TIFFTAG_YCBCRCOEFFICIENTS, 0, 3);
  take(TIFFTAG_REFERENCEBLACKWHITE, 3, 6);
  return numbers;
}

}  // namespace

FirstTags firstTagsOf(const TiffFile& file) {
  // An LSM needs its private tag for the order of its pages, and for offsets beyond 4 GiB.
  if (file.countOfPrivateTag(kZeissLsmTag) > 0) {
    throw Error(
        "this is Zeiss LSM, which gput does not read; Bio-Formats' `bfconvert IN OUT.ome.tif` "
        "converts it");
  }
  const std::string_view description = file.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  if (description.size() > kMaxTiffDescriptionBytes) {
    throw Error("the description is over the limit of {}",
                formatByteSize(kMaxTiffDescriptionBytes));
  }
  const auto unit = file.field<uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  FirstTags tags{
      .description = std::string(description),
      .compression = compressionName(file.field<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)),
      .photometric = photometricOf(file),
      .colourMap = colourMapOf(file),
      .orientation = orientationOf(file),
      .resolution = {file.field<float>(TIFFTAG_XRESOLUTION),
                     file.field<float>(TIFFTAG_YRESOLUTION)},
      .resolutionUnit = unit == RESUNIT_INCH         ? "inch"
                        : unit == RESUNIT_CENTIMETER ? "cm"
                                                     : "",
      .metamorphPlanes = file.countOfPrivateTag(kMetamorphPlanesTag),
      .imageJ = {file.storedNumbers(ImageJTags::kByteCountsTag),
                 file.storedValues(ImageJTags::kContentsTag).bytes}};
  if (const std::vector<int64_t> extras = file.storedNumbers(TIFFTAG_EXTRASAMPLES);
      !extras.empty()) {
    tags.firstExtraSample = static_cast<uint16_t>(extras[0]);
  }
  if (tags.photometric == PHOTOMETRIC_YCBCR) tags.yCbCr = yCbCrOf(file);
  return tags;
}

size_t hashOfAppearance(const TiffFile& file) {
  const uint16_t photometric = photometricOf(file);
  const size_t hash = size_t{photometric} << 16 | orientationOf(file);
  if (photometric != PHOTOMETRIC_PALETTE) return hash;
  return hash ^ std::hash<std::string>()(file.storedValues(TIFFTAG_COLORMAP).bytes);
}

}  // namespace gput::io
