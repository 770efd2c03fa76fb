#pragma once

#include "io/codec/widening.h"
#include "io/format.h"

namespace gput::io {

// Describes a file whose samples are one block after a header, as in NIfTI, MGH and .npy.
struct SampleBlock {
  Header header;
  Widening widening;
  std::endian byteOrder = std::endian::native;
  Encoding encoding = Encoding::Raw;
  int64_t offset = 0;                      // of the first sample, in bytes after decompression
  bool hasFooter = false;                  // other data may follow the samples
  bool isTransposed = false;               // the last axis is the fastest
  std::optional<ComponentMap> components;  // from stored vectors or tensors to the header's
  Words dataFiles;                         // the file with the block, if it is not the header's
  Words warnings;                          // printed when the samples are opened
};

// Returns the result of Format::parse for such a file. The samples are not opened yet.
ParsedFile parsedBlockFile(const Location& location, const SampleBlock& block);

}  // namespace gput::io
