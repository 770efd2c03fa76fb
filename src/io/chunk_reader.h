#pragma once

#include "array/tiling.h"
#include "base/host_limits.h"
#include "base/host_memory.h"
#include "base/ordered_tasks.h"
#include "base/pool.h"
#include "io/format.h"

namespace gput::io {

// Reads boxes of a chunked file, and decodes the boxes that it is told to expect ahead of time, on
// the thread pool. It can instead be used as a stream of the whole array.
class ChunkReader : public SampleStream {
 public:
  // Less memory than this would leave the cores idle.
  static constexpr int64_t kLeastMemory = 3 * kMiB;

  // `memory` is the bytes that decoded boxes may take. With 0, nothing is decoded ahead.
  ChunkReader(std::shared_ptr<ChunkedFile> file, const Header& stored, int64_t memory);

  [[nodiscard]] int64_t chunkBytes() const { return grid_.tileSamples() * sampleBytes_; }

  [[nodiscard]] const Tiling& grid() const { return grid_; }

  // Announces that boxAt(0) to boxAt(count - 1) will be read in turn. Cancels any earlier list.
  void expect(int64_t count, std::function<Box(int64_t)> boxAt);

  // Returns the samples of any box, expected or not.
  SharedBytes readBox(const Box& box);

  void read(Bytes samples) override;

 private:
  SharedBytes decode(const Box& box);
  void decodeAhead();

  std::shared_ptr<ChunkedFile> file_;
  Tiling grid_;  // of chunks
  int64_t sampleBytes_;
  int64_t memory_;
  Pool<std::byte> buffers_{allocateHost};
  std::function<Box(int64_t)> boxAt_;
  int64_t boxCount_ = 0;
  int64_t nextToRead_ = 0;
  int64_t nextToDecode_ = 0;
  int64_t bytesAhead_ = 0;
  SharedBytes restOfSlab_;  // of the stream

  // Declared last, so that running tasks end before the other members are destroyed.
  OrderedTasks<SharedBytes> ahead_{2 * static_cast<size_t>(usableCpus())};
};

// For ChunkedFile::read: passes the numbers of the chunks that `box` touches to `decode`, some at a
// time, on every core. Any Error is that of the first damaged chunk. `isLong` is as in parallelFor.
void decodeChunks(const Tiling& grid, const Box& box, bool isLong,
                  const std::function<void(std::span<const int64_t> numbers)>& decode);

}  // namespace gput::io
