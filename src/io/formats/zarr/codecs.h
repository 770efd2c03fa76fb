#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/bytes.h"

// Zarr's codecs from bytes to bytes. Failures throw Error.
namespace gput::io::zarr {

struct ByteCodec {
  enum class Kind { Blosc, Zstd, Gzip, Zlib, Lz4, Bzip2, Shuffle, Crc32c };

  // Returns nothing for a name that is not one of these.
  static std::optional<Kind> find(const std::string& name);

  Kind kind;
  int64_t elementBytes = 1;  // for Shuffle
};

// The most bytes that any codecs make of a chunk.
constexpr int64_t mostEncodedBytes(int64_t bytes) { return 2 * bytes + 65536; }

// Decodes one chunk after another, on one thread.
class ChunkDecoder {
 public:
  // Undoes `codecs`, from last to first, which must give `size` bytes. Only those from `first` to
  // `end` are sure to be filled in. The result is valid until the next call.
  Bytes decode(std::span<const ByteCodec> codecs, Bytes encoded, size_t size, size_t first,
               size_t end);

 private:
  Scratch even_, odd_;
};

// Checks the CRC-32C that ends the bytes, and returns them without it.
Bytes withoutChecksum(Bytes bytes);
void appendChecksum(std::vector<std::byte>& bytes);

// How gput compresses a chunk: with Blosc, after shuffling the bytes of its samples.
struct BloscSettings {
  const char* compressor;
  int level;
  size_t blockBytes;
};
std::vector<std::byte> compressWithBlosc(ConstBytes samples, int64_t sampleBytes,
                                         const BloscSettings& settings);

}  // namespace gput::io::zarr
