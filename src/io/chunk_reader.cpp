#include "io/chunk_reader.h"
#include "base/error.h"

namespace gput::io {

ChunkReader::ChunkReader(std::shared_ptr<ChunkedFile> file, const Header& stored, int64_t memory)
    : file_(std::move(file)),
      grid_{Box::whole(stored), file_->chunkSizes()},
      sampleBytes_(sizeOf(stored.type)),
      // Fresh pages are costly, so it takes no more than keeps every core busy.
      memory_(std::min(memory, std::max(32 * kMiB, 2 * usableCpus() * chunkBytes()))) {}

void ChunkReader::expect(int64_t count, std::function<Box(int64_t)> boxAt) {
  ahead_.cancel();
  boxAt_ = std::move(boxAt);
  boxCount_ = count;
  nextToRead_ = nextToDecode_ = bytesAhead_ = 0;
  if (count > 1) decodeAhead();
}

SharedBytes ChunkReader::readBox(const Box& box) {
  if (nextToRead_ == boxCount_ || box != boxAt_(nextToRead_)) return decode(box);
  nextToDecode_ = std::max(nextToDecode_, ++nextToRead_);
  const bool wasSubmitted = !ahead_.empty();
  if (wasSubmitted) bytesAhead_ -= box.count() * sampleBytes_;
  SharedBytes samples = wasSubmitted ? ahead_.take() : decode(box);
  decodeAhead();
  return samples;
}

void ChunkReader::read(Bytes samples) {
  if (!boxAt_) {
    // Boxes of chunks are slabs if they span every axis before the slowest one of a chunk.
    size_t slowest = grid_.extents.size() - 1;
    while (slowest > 0 && grid_.extents[slowest] == 1) --slowest;
    const Tiling slabs = grid_.grouped(grid_.region, kMiB / sampleBytes_, slowest);
    expect(slabs.count(), [slabs](int64_t number) { return slabs.tile(number); });
  }
  while (!samples.empty()) {
    if (restOfSlab_.bytes.empty()) restOfSlab_ = readBox(boxAt_(nextToRead_));
    copyAndAdvance(restOfSlab_.bytes, samples);
    if (restOfSlab_.bytes.empty()) restOfSlab_ = {};
  }
}

SharedBytes ChunkReader::decode(const Box& box) {
  const int64_t bytes = box.count() * sampleBytes_;
  const std::shared_ptr<std::byte> buffer = buffers_.take(bytes);
  const Bytes samples(buffer.get(), bytes);
  file_->read(box, samples);
  return {samples, buffer};
}

void ChunkReader::decodeAhead() {
  for (; nextToDecode_ < boxCount_ && !ahead_.isFull(); ++nextToDecode_) {
    const Box box = boxAt_(nextToDecode_);
    const int64_t bytes = box.count() * sampleBytes_;
    // The box that the caller is using needs room too.
    if (bytesAhead_ + 2 * bytes > memory_) return;
    bytesAhead_ += bytes;
    ahead_.submit([this, box] { return decode(box); });
  }
}

void decodeChunks(const Tiling& grid, const Box& box, bool isLong,
                  const std::function<void(std::span<const int64_t> numbers)>& decode) {
  std::vector<int64_t> numbers;
  grid.forEachTouching(box, [&](int64_t number) { numbers.push_back(number); });
  try {
    threadPool().parallelFor(std::ssize(numbers), isLong, [&](int64_t begin, int64_t end) {
      decode(std::span(numbers).subspan(begin, end - begin));
    });
  } catch (const Error&) {
    // Again on one thread, which meets the chunks in order.
    decode(numbers);
    throw;
  }
}

}  // namespace gput::io
