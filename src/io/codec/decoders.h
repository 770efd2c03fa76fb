#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "array/sample_type.h"
#include "base/error.h"
#include "io/file/byte_source.h"

namespace gput::io {

class CutShort : public Error {
 public:
  CutShort() : Error("the compressed data is cut short; the file is truncated") {}
};

class DamagedData : public Error {
 public:
  explicit DamagedData(std::string_view sign = {})
      : Error("the compressed data is damaged{}{}", sign.empty() ? "" : ": ", sign) {}
};

bool startsLikeGzip(BufferedSource& input);

// Returns up to `count` bytes, decompressed if they are gzip, without consuming the input.
std::vector<std::byte> peekDecoded(BufferedSource& input, size_t count);

// True if the next bytes are `magic`, which starts a concatenated stream. Other trailing bytes are
// ignored, as in gzip, but if they differ from the magic by one bit this throws DamagedData.
bool startsAnotherStream(BufferedSource& input, std::string_view magic);

// Each decoder borrows its input. Reading compressed data to its end verifies its checksums.

std::unique_ptr<ByteSource> decodeGzip(BufferedSource& input);
std::unique_ptr<ByteSource> decodeZlib(BufferedSource& input);
std::unique_ptr<ByteSource> decodeRawDeflate(BufferedSource& input);
std::unique_ptr<ByteSource> decodeBzip2(BufferedSource& input);
std::unique_ptr<ByteSource> decodeHex(BufferedSource& input);

// Gives samples in the host's byte order, and is read in whole samples.
std::unique_ptr<ByteSource> decodeAscii(BufferedSource& input, SampleType type);

// Reads a stream of unknown length to its end, and returns a stream of its last `count` bytes.
std::unique_ptr<ByteSource> keepTail(ByteSource& input, int64_t count);

}  // namespace gput::io
