#include "io/formats/zarr/chunks.h"

#include <map>
#include <mutex>

#include "base/error.h"
#include "io/chunk_reader.h"
#include "io/codec/byte_order.h"
#include "io/file/file_bytes.h"
#include "io/formats/zarr/strided.h"

namespace gput::io::zarr {
namespace {

namespace fs = std::filesystem;

// A shard or a chunk. A link to nothing is an error, also in place of one of its folders, as where
// git-annex has not fetched a file or a disk is not mounted.
std::optional<FileBytes> openIfStored(const fs::path& array, const std::string& key) {
  const fs::path path = array / key;
  std::error_code absent;
  fs::path nearest = path;
  while (fs::symlink_status(nearest, absent).type() == fs::file_type::not_found &&
         nearest.native().size() > array.native().size()) {
    nearest = nearest.parent_path();
  }
  if (nearest != path && fs::is_directory(nearest, absent)) return std::nullopt;
  return FileBytes::at(path);
}

void sumDifferences(Bytes bytes, SampleType type) {
  visitType(isFloating(type) ? type : unsignedOfSize(sizeOf(type)), [&]<class Sample>(Sample) {
    if constexpr (std::is_floating_point_v<Sample> || std::is_unsigned_v<Sample>) {
      auto sum = loadAs<Sample>(bytes);
      for (size_t at = sizeof sum; at < bytes.size(); at += sizeof sum) {
        sum += loadAs<Sample>(bytes.subspan(at));
        std::memcpy(&bytes[at], &sum, sizeof sum);
      }
    }
  });
}

class StoredChunks : public ChunkedFile {
 public:
  StoredChunks(fs::path folder, ArrayMetadata array, std::vector<size_t> keptAxes)
      : folder_(std::move(folder)),
        array_(std::move(array)),
        grid_{Box::whole(array_.header), array_.chunkSizes},
        keptAxes_(std::move(keptAxes)) {
    if (!keptAxes_.empty()) return;
    keptAxes_ = array_.axisOrder;
    std::ranges::sort(keptAxes_);
  }

  [[nodiscard]] std::vector<int64_t> chunkSizes() const override {
    std::vector<int64_t> sizes;
    sizes.reserve(keptAxes_.size());
    for (const size_t axis : keptAxes_)
      sizes.push_back(std::min(grid_.extents[axis], grid_.region[axis].size()));
    return sizes;
  }

  void read(const Box& wanted, Bytes samples) override {
    Box box = grid_.region;
    for (size_t i = 0; i < keptAxes_.size(); ++i) box[keptAxes_[i]] = wanted[i];
    decodeChunks(grid_, box, std::ssize(samples) >= kMiB, [&](std::span<const int64_t> numbers) {
      const std::shared_ptr<Workspace> own = workspaces_.take(1);
      own->key.clear();
      for (const int64_t number : numbers) {
        const Box chunk = padded(grid_.tile(number), grid_.extents);
        const std::string key = array_.keyOf(cornerOf(chunk));
        inContext("chunk " + (folder_.filename() / key).string(), [&] {
          if (own->key != key) own->file = openIfStored(folder_, key);
          own->key = key;
          readChunk(*own, chunk, box, samples);
        });
      }
      own->file.reset();
    });
  }

 private:
  // What one thread needs.
  struct Workspace {
    std::string key;
    std::optional<FileBytes> file;
    Scratch encoded, widened;
    ChunkDecoder decoder;
  };

  void readChunk(Workspace& own, const Box& chunk, const Box& box, Bytes samples) {
    const Box shared = chunk.within(box);
    Strided source(shared, chunk, array_.axisOrder);
    const std::byte* from = array_.fill.data();
    if (const std::optional<Range> stored = locate(own, cornerOf(chunk))) {
      from = decode(own, *stored, {source.first, source.end});
    } else {
      source.first = 0;
      std::ranges::fill(source.strides, 0);
    }
    copySamples(shared, sizeOf(array_.header.type), from, source, samples.data(), {shared, box});
  }

  // Returns the bytes of the file that hold a chunk, if it is stored.
  std::optional<Range> locate(Workspace& own, const std::vector<int64_t>& corner) {
    if (!own.file) return std::nullopt;
    std::optional<Range> bytes = Range{0, own.file->size};
    for (size_t depth = 0; depth < array_.shardings.size() && bytes; ++depth)
      bytes = (*indexOf(own, depth, *bytes))[array_.shardings[depth].entryOf(corner)];
    return bytes;
  }

  static Bytes fetch(Workspace& own, Range range) {
    const Bytes bytes = own.encoded.reserve(range.size());
    own.file.value().file->read(range.begin, bytes);
    return bytes;
  }

  std::shared_ptr<const ShardIndex> indexOf(Workspace& own, size_t depth, Range shard) {
    constexpr int64_t kMostCachedEntries = 1 << 18;
    const std::tuple key(own.key, depth, shard.begin, shard.end);
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = indices_.find(key); found != indices_.end()) return found->second;
    }
    const Sharding& sharding = array_.shardings[depth];
    auto index = std::make_shared<const ShardIndex>(
        parseShardIndex(sharding, fetch(own, sharding.indexIn(shard)), shard));
    const std::scoped_lock lock(mutex_);
    const int64_t entriesEach = std::max<int64_t>(64, array_.shardings.back().chunkCount());
    if (std::ssize(indices_) > std::max<int64_t>(16, kMostCachedEntries / entriesEach))
      indices_.clear();
    return indices_[key] = index;
  }

  // Returns the chunk's samples in stored order, of which only those in `wanted` are filled in.
  const std::byte* decode(Workspace& own, Range stored, Range wanted) const {
    const SampleFormat& format = array_.format;
    const int64_t size = grid_.tileSamples() * format.storedBytes();
    if (stored.size() > mostEncodedBytes(size))
      throw Error("it is damaged: {} bytes are too many for {} of samples", stored.size(), size);
    if (array_.holdsDifferences) wanted.begin = 0;
    const Range needed = wanted * format.storedBytes();
    const Bytes all =
        own.decoder.decode(array_.codecs, fetch(own, stored), size, needed.begin, needed.end);
    const Bytes part = all.subspan(needed.begin, needed.size());
    if (format.byteOrder != std::endian::native) swapByteOrder(part, format.storedBytes());
    if (array_.holdsDifferences) sumDifferences(part, array_.header.type);
    if (!format.widening.apply) return all.data();
    const Bytes widened = own.widened.reserve(grid_.tileSamples() * sizeOf(array_.header.type));
    const Range place = wanted * sizeOf(array_.header.type);
    format.widening.apply(part, widened.subspan(place.begin, place.size()));
    return widened.data();
  }

  fs::path folder_;
  ArrayMetadata array_;
  Tiling grid_;
  std::vector<size_t> keptAxes_;
  Pool<Workspace> workspaces_{[](int64_t) { return std::make_shared<Workspace>(); }};
  std::mutex mutex_;
  std::map<std::tuple<std::string, size_t, int64_t, int64_t>, std::shared_ptr<const ShardIndex>>
      indices_;
};

}  // namespace

std::shared_ptr<ChunkedFile> openChunks(fs::path folder, ArrayMetadata array,
                                        std::vector<size_t> keptAxes) {
  return std::make_shared<StoredChunks>(std::move(folder), std::move(array), std::move(keptAxes));
}

}  // namespace gput::io::zarr
