#pragma once

#include <optional>

#include "base/range.h"
#include "io/file/file_bytes.h"
#include "io/formats/dicom/dataset.h"

// The structure of a DICOM file: its header, and where its pixel data and each frame of that lie.
namespace gput::io::dicom {

// True if a file that begins with these bytes is DICOM, with or without a preamble.
inline constexpr size_t kSignatureBytes = 132;
bool hasSignature(std::string_view start);

// The element that holds a file's pixels.
struct PixelData {
  std::optional<int64_t> deflatedFrom;  // where the data set begins, if it is deflated
  int64_t start = 0;                    // of the value: in the file, or the inflated data set
  std::optional<int64_t> length;        // nullopt if it is a sequence of compressed fragments
  bool isFloating = false;
  bool isBigEndian = false;
  bool hasWords = false;  // its value representation is OW
};

struct Container {
  Dataset attributes;  // those of the meta header too
  std::optional<PixelData> pixelData;
  std::string failure;  // why the header could not be read to its end, or empty
};

// Returns nullopt if the file is not DICOM.
std::optional<Container> readContainer(const FileBytes& file);

// Returns the bytes of the file that hold each frame's fragments. Throws Error if any is missing.
std::vector<Range> locateFrames(const FileBytes& file, const PixelData& data, int64_t frames);

// Reads one of those ranges into `buffer`, and returns its fragments joined.
ConstBytes readFragments(const FileBytes& file, Range range, Scratch& buffer);

}  // namespace gput::io::dicom
