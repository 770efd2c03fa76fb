#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "base/range.h"
#include "io/bytes.h"

namespace gput::io::zarr {

// The settings of the codec that packs many chunks into one shard, with an index of their places.
struct Sharding {
  [[nodiscard]] int64_t chunkCount() const;

  // Returns the place in the index of the chunk that holds this sample of the array.
  [[nodiscard]] int64_t entryOf(const std::vector<int64_t>& index) const;

  // Returns where the index lies among a shard's bytes. Throws Error if they are too few.
  [[nodiscard]] Range indexIn(Range shard) const;

  std::vector<int64_t> sizes;
  std::vector<int64_t> innerSizes;
  std::vector<size_t> axisOrder;  // of the index, the fastest first
  std::endian byteOrder = std::endian::little;
  bool hasChecksum = false;
  bool isIndexFirst = false;
};

// For each chunk, its bytes in the file, or nothing if it is not stored.
using ShardIndex = std::vector<std::optional<Range>>;

// `bytes` are those of Sharding::indexIn(shard). Throws Error if they are damaged.
ShardIndex parseShardIndex(const Sharding& sharding, Bytes bytes, Range shard);

// Returns it little-endian, with a checksum.
std::vector<std::byte> formatShardIndex(const ShardIndex& index);

}  // namespace gput::io::zarr
