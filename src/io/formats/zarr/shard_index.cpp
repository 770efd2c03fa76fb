#include "io/formats/zarr/shard_index.h"

#include "base/error.h"
#include "io/codec/byte_order.h"
#include "io/formats/zarr/codecs.h"

namespace gput::io::zarr {
namespace {

// An entry is two numbers, an offset and a length. Both are this for a chunk that is not stored.
constexpr uint64_t kNotStored = UINT64_MAX;
constexpr int64_t kNumberBytes = 8;

}  // namespace

int64_t Sharding::chunkCount() const {
  int64_t count = 1;
  for (const size_t axis : axisOrder) count *= sizes[axis] / innerSizes[axis];
  return count;
}

int64_t Sharding::entryOf(const std::vector<int64_t>& index) const {
  int64_t entry = 0;
  int64_t stride = 1;
  for (const size_t axis : axisOrder) {
    entry += index[axis] % sizes[axis] / innerSizes[axis] * stride;
    stride *= sizes[axis] / innerSizes[axis];
  }
  return entry;
}

Range Sharding::indexIn(Range shard) const {
  const int64_t bytes = 2 * kNumberBytes * chunkCount() + (hasChecksum ? 4 : 0);
  if (shard.size() < bytes) throw Error("the shard is truncated: it has no room for its index");
  return Range{0, bytes} + (isIndexFirst ? shard.begin : shard.end - bytes);
}

ShardIndex parseShardIndex(const Sharding& sharding, Bytes bytes, Range shard) {
  if (sharding.hasChecksum)
    bytes = inContext("the shard's index", [&] { return withoutChecksum(bytes); });
  const auto numberAt = [&](size_t place) {
    return numberOfWord(textOf(bytes.subspan(place * kNumberBytes, kNumberBytes)),
                        sharding.byteOrder);
  };
  const auto size = static_cast<uint64_t>(shard.size());
  ShardIndex index(sharding.chunkCount());
  for (size_t entry = 0; entry < index.size(); ++entry) {
    const uint64_t offset = numberAt(2 * entry);
    const uint64_t length = numberAt(2 * entry + 1);
    if (offset == kNotStored && length == kNotStored) continue;
    if (offset > size || length > size - offset)
      throw Error("the shard is damaged or truncated: its index points past its end");
    index[entry] =
        Range{0, static_cast<int64_t>(length)} + (shard.begin + static_cast<int64_t>(offset));
  }
  return index;
}

std::vector<std::byte> formatShardIndex(const ShardIndex& index) {
  std::string text;
  for (const std::optional<Range>& chunk : index) {
    text += wordOf(chunk ? chunk->begin : kNotStored, kNumberBytes, std::endian::little);
    text += wordOf(chunk ? chunk->size() : kNotStored, kNumberBytes, std::endian::little);
  }
  std::vector<std::byte> bytes(bytesOf(text).begin(), bytesOf(text).end());
  appendChecksum(bytes);
  return bytes;
}

}  // namespace gput::io::zarr
