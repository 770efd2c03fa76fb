#include "io/formats/zarr/level_writer.h"

#include "io/formats/zarr/downsample.h"
#include "io/formats/zarr/strided.h"

namespace gput::io::zarr {

LevelWriter::LevelWriter(const Pyramid& pyramid, std::vector<ShardFiles>& files, size_t base,
                         Shrinking way, const BloscSettings& settings)
    : pyramid_(pyramid),
      files_(files),
      base_(base),
      last_(std::min(base + pyramid.depth, pyramid.levels.size() - 1)),
      type_(files[0].array().header.type),
      way_(way),
      settings_(settings) {}

void LevelWriter::write(const Box& box, ConstBytes samples) {
  const Tiling& grid = pyramid_.levels[base_].chunks;
  std::vector<int64_t> numbers;
  grid.forEachTouching(box, [&](int64_t number) { numbers.push_back(number); });
  for (std::span rest(numbers); !rest.empty();) {
    std::vector<Chunk> batch;
    for (; !rest.empty() && std::ssize(batch) < usableCpus(); rest = rest.subspan(1))
      batch.push_back(allocate(base_, rest[0]));
    threadPool().parallelFor(std::ssize(batch), false, [&](int64_t begin, int64_t end) {
      for (const Chunk& chunk : std::span(batch).subspan(begin, end - begin)) {
        copySamples(chunk.box, sizeOf(type_), samples.data(), {chunk.box, box}, chunk.samples.get(),
                    {chunk.box, padded(chunk.box, grid.extents)});
      }
    });
    std::ranges::move(batch, std::back_inserter(ready_));
    submitReady();
  }
}

void LevelWriter::flush() {
  while (!tasks_.empty()) {
    takeOldest();
    submitReady();
  }
  if (!parents_.empty()) throw std::logic_error("a block was left unfinished");
}

LevelWriter::Chunk LevelWriter::allocate(size_t level, int64_t number) {
  const Tiling& grid = pyramid_.levels[level].chunks;
  const int64_t bytes = grid.tileSamples() * sizeOf(type_);
  Chunk chunk{level, grid.tile(number), buffers_.take(bytes)};
  if (chunk.box.count() < grid.tileSamples()) std::memset(chunk.samples.get(), 0, bytes);
  return chunk;
}

Box LevelWriter::coarsened(const Chunk& chunk) const {
  const std::vector<int64_t> steps = pyramid_.stepsTo(chunk.level + 1);
  Box box = chunk.box;
  for (size_t axis = 0; axis < steps.size(); ++axis)
    box[axis] = {box[axis].begin / steps[axis], ceilDiv(box[axis].end, steps[axis])};
  return box;
}

int64_t LevelWriter::beginParentOf(const Chunk& chunk) {
  const size_t level = chunk.level + 1;
  int64_t number = 0;
  pyramid_.levels[level].chunks.forEachTouching(coarsened(chunk),
                                                [&](int64_t only) { number = only; });
  if (parents_.contains({level, number})) return number;
  Chunk& parent = parents_[{level, number}] = allocate(level, number);
  const Tiling& children = pyramid_.levels[chunk.level].chunks;
  const std::vector<int64_t> steps = pyramid_.stepsTo(level);
  Box covered = parent.box;
  for (size_t axis = 0; axis < steps.size(); ++axis) covered[axis] = covered[axis] * steps[axis];
  children.forEachTouching(covered.within(children.region),
                           [&](int64_t) { ++parent.missingChildren; });
  return number;
}

void LevelWriter::submitReady() {
  while (!ready_.empty()) {
    if (tasks_.isFull()) takeOldest();
    Chunk chunk = std::move(ready_.front());
    ready_.pop_front();
    const int64_t number = chunk.level < last_ ? beginParentOf(chunk) : 0;
    const Chunk* const parent =
        chunk.level < last_ ? &parents_.at({chunk.level + 1, number}) : nullptr;
    tasks_.submit(
        [this, chunk = std::move(chunk), parent, number] {
          if (parent != nullptr) shrinkInto(*parent, chunk);
          return Encoded{chunk.level, chunk.box, encode(chunk), number};
        },
        pyramid_.levels.size() == 1 && pyramid_.levels[0].chunks.count() == 1);
  }
}

void LevelWriter::takeOldest() {
  const Encoded done = tasks_.take();
  if (done.level == 0 || done.level > base_) files_[done.level].add(done.box, done.bytes);
  if (done.level == last_) return;
  const auto parent = parents_.find({done.level + 1, done.parent});
  if (--parent->second.missingChildren > 0) return;
  ready_.push_back(std::move(parent->second));
  parents_.erase(parent);
}

// A chunk of zeros is not stored.
std::vector<std::byte> LevelWriter::encode(const Chunk& chunk) const {
  const std::byte* const first = chunk.samples.get();
  const size_t size = pyramid_.levels[chunk.level].chunks.tileSamples() * sizeOf(type_);
  const bool isZero = *first == std::byte() && std::memcmp(first, first + 1, size - 1) == 0;
  if (isZero || (chunk.level == base_ && base_ > 0)) return {};
  std::vector<std::byte> bytes = compressWithBlosc({first, size}, sizeOf(type_), settings_);
  if (files_[chunk.level].array().codecs.back().kind == ByteCodec::Kind::Crc32c)
    appendChecksum(bytes);
  return bytes;
}

void LevelWriter::shrinkInto(const Chunk& parent, const Chunk& chunk) const {
  const auto stored = [&](const Chunk& each) {
    return padded(each.box, pyramid_.levels[each.level].chunks.extents);
  };
  const Strided from(chunk.box, stored(chunk));
  const Strided to(coarsened(chunk), stored(parent));
  const std::vector<int64_t> steps = pyramid_.stepsTo(parent.level);
  Halving halving{chunk.samples.get(), parent.samples.get() + to.first * sizeOf(type_)};
  for (size_t axis = 0; axis < std::min<size_t>(3, steps.size()); ++axis) {
    halving.sizes[axis] = chunk.box[axis].size();
    halving.steps[axis] = steps[axis];
    halving.fromStrides[axis] = from.strides[axis];
    halving.toStrides[axis] = to.strides[axis];
  }
  downsample(halving, type_, way_);
}

}  // namespace gput::io::zarr
