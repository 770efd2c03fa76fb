#pragma once

#include <bit>
#include <optional>
#include <string>

#include "array/sample_type.h"

namespace gput::io {

struct Format;

// How files are treated where more than one behaviour is in use. The defaults are gput's own.
struct Policies {
  // If true, picture formats respect what axes and values mean: colour axes, palettes and labels.
  // If false, a picture is any array with the right sizes.
  bool interpretsPictures = true;

  // If true, a picture file gets no free text, which could identify a patient.
  bool anonymizesPictures = true;

  // If true, numbers in ascii data and text tables keep the digits that their type needs. If false,
  // they get Teem's rounding and line breaks.
  bool keepsTextExact = true;

  // If true, each Slicer segment is written with the bounding box of its whole layer.
  bool unitesSegmentExtents = true;

  // If true, an unknown suffix, or one whose format cannot hold the array, gives a NRRD.
  bool fallsBackToNrrd = false;
};

struct ReadOptions {
  // The N of FILE#N: which image to read from a file that holds several.
  std::optional<int64_t> image;

  // If true and no image is picked, a file of several images is described by their list.
  bool listsImages = false;

  // If true, a picture with a palette is read as indices, not as colours.
  bool wantsIndices = false;

  // If true, unevenly spaced slices are read, with their positions. If false, they are refused.
  bool takesUnevenSlices = false;

  // The bytes that may be used for reading and decoding ahead.
  int64_t memory = 0;
  Policies policies;
};

// Zlib is how a MetaImage is compressed. No option names it: `-e gzip` asks for it there.
enum class Encoding { Raw, Gzip, Bzip2, Ascii, Hex, Zlib };

struct Compression {
  Encoding encoding = Encoding::Raw;
  std::optional<int> level;
};

// Returns "raw", "gzip", "bzip2", "ascii", "hex" or "zlib".
std::string_view encodingName(Encoding encoding);

// Accepts any of Teem's names for an encoding.
std::optional<Encoding> findEncoding(std::string_view name);

// Parses "gzip", "gz", "gz:9", "gz:9f", "bz2", "txt" and the like. Throws UsageError.
Compression parseEncoding(std::string_view text);

bool dependsOnByteOrder(SampleType type, Encoding encoding);

// Returns NRRD.
const Format* defaultFormat();

struct WriteOptions {
  const Format* format = defaultFormat();
  Compression compression;
  std::endian byteOrder = std::endian::native;

  // The data file of a .nhdr or .mhd, relative to the header's folder. Empty for the usual name.
  std::string dataFile;

  // The rendering intent of a PNG's sRGB chunk, as PNG numbers it.
  std::optional<int> srgbIntent;
  double framesPerSecond = 25;  // of a GIF
  Policies policies;
};

}  // namespace gput::io
