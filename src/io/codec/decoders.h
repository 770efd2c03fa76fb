#pragma once

#include <cstdint>
#include <memory>

#include "core/error.h"
#include "core/sample_type.h"
#include "io/file/byte_source.h"

namespace gput::io {

class CutShort : public Error {
 public:
  CutShort() : Error("the compressed data is cut short; the file is truncated") {}
};

bool startsLikeGzip(BufferedSource& input);

// Each decoder borrows its input. Reading compressed data to its end verifies its checksums.

std::unique_ptr<ByteSource> decodeGzip(BufferedSource& input);
std::unique_ptr<ByteSource> decodeZlib(BufferedSource& input);
std::unique_ptr<ByteSource> decodeBzip2(BufferedSource& input);
std::unique_ptr<ByteSource> decodeHex(BufferedSource& input);

// Gives samples in the host's byte order, and is read in whole samples.
std::unique_ptr<ByteSource> decodeAscii(BufferedSource& input, SampleType type);

// The last `count` bytes of a source whose length is not known beforehand.
std::unique_ptr<ByteSource> keepTail(ByteSource& input, int64_t count);

}  // namespace gput::io
