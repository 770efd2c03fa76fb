#pragma once

#include <nifti2_io.h>

#include <array>
#include <bit>
#include <string>
#include <vector>

#include "io/bytes.h"

namespace gput::io {

// A header of either version, in the host's byte order. The library's struct is packed.
struct alignas(double) NiftiFields : nifti_2_header {};

// Among NIfTI's axes, from 0.
inline constexpr size_t kSeriesPlace = 3;
inline constexpr size_t kChannelPlace = 4;

// The start of a NIfTI file, or of its forerunner Analyze 7.5.
struct NiftiStart {
  NiftiFields fields{};
  std::endian byteOrder = std::endian::native;
  bool isPair = false;
  bool hasExtensions = false;

  // Where SPM puts the origin of an Analyze file, in voxels from 1. Otherwise zeros.
  std::array<int16_t, 3> spmOrigin{};
};

inline constexpr size_t kLongestNiftiStart = sizeof(nifti_2_header) + sizeof(nifti1_extender);

// Whether they begin with the size of a header, which is all that a truncated file may show.
bool statesNiftiSize(ConstBytes bytes);

// Throws Error when the bytes are no whole header.
NiftiStart decodeNiftiStart(ConstBytes bytes);

struct NiftiExtension {
  int32_t code = 0;
  std::string content;  // with its padding, when it comes from a file
};

// An extension fills whole blocks of this size.
inline constexpr size_t kExtensionBlock = 16;

// Those that lie whole within these first bytes of the file.
std::vector<NiftiExtension> niftiExtensions(const NiftiStart& start, ConstBytes bytes);

// All of a single file that comes before its samples: version 1, unless a size is too large for it.
std::string encodeNiftiStart(NiftiFields fields, const std::vector<NiftiExtension>& extensions,
                             std::endian byteOrder);

}  // namespace gput::io
