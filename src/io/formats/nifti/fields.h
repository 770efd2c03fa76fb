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

// The positions of the series (time) and the channels among NIfTI's axes, counted from 0.
inline constexpr size_t kSeriesPlace = 3;
inline constexpr size_t kChannelPlace = 4;

// The decoded header of a NIfTI file, or of its forerunner Analyze 7.5.
struct NiftiStart {
  NiftiFields fields{};
  std::endian byteOrder = std::endian::native;
  bool isPair = false;
  bool hasExtensions = false;

  // Where SPM puts the origin of an Analyze file, in voxels from 1. Otherwise zeros.
  std::array<int16_t, 3> spmOrigin{};
};

inline constexpr size_t kLongestNiftiStart = sizeof(nifti_2_header) + sizeof(nifti1_extender);

// True if the bytes begin with the size of a NIfTI header, in either byte order.
bool statesNiftiSize(ConstBytes bytes);

// Throws Error if the bytes do not hold a complete header.
NiftiStart decodeNiftiStart(ConstBytes bytes);

struct NiftiExtension {
  int32_t code = 0;
  std::string content;  // with its padding, when it comes from a file
};

// An extension fills whole blocks of this size.
inline constexpr size_t kExtensionBlock = 16;

// Returns the extensions that lie entirely within `bytes`, which are the file's first.
std::vector<NiftiExtension> niftiExtensions(const NiftiStart& start, ConstBytes bytes);

// Returns the bytes that precede the samples in a .nii: NIfTI-1, unless a size needs NIfTI-2.
std::string encodeNiftiStart(NiftiFields fields, const std::vector<NiftiExtension>& extensions,
                             std::endian byteOrder);

}  // namespace gput::io
