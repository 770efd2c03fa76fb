#include "app/job/file_source.h"

#include <unistd.h>

#include <bit>
#include <thread>

#include "base/error.h"
#include "base/time_log.h"
#include "engine/pass_layout.h"
#include "io/file/file_windows.h"

namespace gput::app {
namespace {

// More would gain nothing, and fresh pages are costly.
constexpr int64_t kMostBytesAhead = 32 * kMiB;

void readSlabs(io::Reader& reader, const Tiling& slabs, BoundedQueue<SharedBytes>& arrived) {
  Pool<std::byte> pool(allocateHost);
  const int64_t sampleBytes = sizeOf(reader.header().type);
  for (int64_t number = 0; number < slabs.count(); ++number) {
    const std::shared_ptr<std::byte> block = pool.take(slabs.tileSamples() * sampleBytes);
    const std::span slab(block.get(), slabs.tile(number).count() * sampleBytes);
    {
      const Timed timed("read");
      reader.read(slab);
      if (number + 1 == slabs.count()) reader.finish();
    }
    if (!arrived.push({slab, block})) return;
  }
}

std::shared_ptr<io::Reader> reopen(const std::string& path, const io::ReadOptions& options,
                                   SampleType type, const Box& whole) {
  std::shared_ptr<io::Reader> reader = io::openReader(path, options);
  const Header stored = io::storedHeader(reader->description());
  if (stored.type != type || Box::whole(stored) != whole) {
    throw Error("{}: the file has changed since its header was read", path);
  }
  return reader;
}

}  // namespace

FileSource::FileSource(const std::string& path, Opening opening, const io::ReadOptions& options,
                       ReadsWhole readsWhole)
    : Source(io::inputName(path), {}),
      path_(path),
      options_(options),
      readsWhole_(std::move(readsWhole)),
      isWanted_(opening != Opening::Deferred) {
  const Timed timed("read");
  if (isWanted_ && path == "-" && isatty(STDIN_FILENO) != 0) {
    throw UsageError("standard input is a terminal; give -i FILE, or pipe an array in");
  }
  std::shared_ptr<io::Reader> reader = isWanted_ ? io::openReader(path, options) : nullptr;
  description_ = reader ? reader->description() : io::describeFile(path, options);
  header_ = io::storedHeader(description_);
  if (!reader) return;
  dataFiles_ = reader->dataFiles();
  file_ = reader->mappable();
  if (file_) return;
  if (opening == Opening::Now) chunks_ = reader->chunks();
  // A stream needs less memory than very large chunks, and starts sooner on a file of one tile.
  // But it would hold a whole row of a store's chunks.
  if (isStore()) return;
  if (chunks_ && chunks_->chunkBytes() <= options.memory / 4 && allTiles().count() > 1) return;
  chunks_.reset();
  startStream(std::move(reader));
  if (opening == Opening::Spilled) spill();
}

FileSource::~FileSource() {
  if (arrived_) arrived_->close();
}

Tiling FileSource::tiles(const Box& region) const {
  const int64_t bytes = std::clamp<int64_t>(
      static_cast<int64_t>(std::bit_floor<uint64_t>(options_.memory / 4)), 1024, 4 * kMiB);
  const int64_t samples =
      std::max(bytes / sizeOf(header_.type),
               (isStore() ? region.count() : header_.sampleCount()) / engine::kMostTiles);
  if (!chunks_) return Tiling::slabs(Box::whole(header_), samples);
  Tiling tiling = chunks_->grid().grouped(region, samples);
  // A part of a store's chunk costs less than all of it.
  for (size_t axis = 0; axis < region.axes.size() && isStore(); ++axis) {
    Range& own = tiling.region[axis];
    own = {tiling.extents[axis] == own.size() ? region[axis].begin : own.begin, region[axis].end};
    tiling.extents[axis] = std::min(tiling.extents[axis], own.size());
  }
  return tiling;
}

int64_t FileSource::decodedSamples(const Box& box) const {
  return chunks_->grid().grouped(box, 0).region.count();
}

std::shared_ptr<Source> FileSource::coarser() const {
  const Words& levels = description_.coarserLevels;
  if (levels.empty()) return nullptr;
  const auto next = std::make_shared<FileSource>(levels[0], Opening::Now,
                                                 io::ReadOptions{.memory = options_.memory});
  next->description_.coarserLevels.assign(levels.begin() + 1, levels.end());
  return next;
}

void FileSource::expect(const std::vector<Box>& boxes) {
  if (!chunks_) return;
  const Tiling all = allTiles();
  const int64_t count = std::ssize(boxes);
  bool isWhole = count == all.count();
  for (int64_t i = 0; i < count && isWhole; ++i) isWhole = boxes[i] == all.tile(i);
  if (readsWhole_) *std::exchange(readsWhole_, nullptr) = isWhole;
  // What prefetch has decoded is kept if it guessed right.
  if (std::exchange(expectsWhole_, false) && isWhole) return;
  chunks_->expect(count, [boxes](int64_t number) { return boxes[number]; });
}

SharedBytes FileSource::read(const Box& box) {
  if (chunks_) {
    const Timed timed("read");
    return inContext(name_, [&] { return chunks_->readBox(box); });
  }
  if (!std::exchange(isWanted_, true)) {
    prefetch();
    for (const auto& follower : followers_) {
      if (const auto later = follower.lock()) later->prefetch();
    }
  }
  SharedBytes slab = nextSlab();
  if (slab.bytes.empty()) throw std::logic_error("a stream was read past its end");
  return slab;
}

std::vector<std::byte> FileSource::peek(int64_t bytes) try {
  std::vector<std::byte> first;
  if (chunks_) {
    // The smallest slab that holds those bytes.
    Box slab = Box::whole(header_);
    for (size_t axis = slab.axes.size(); axis-- > 0;) {
      const int64_t stride = header_.stride(axis) * sizeOf(header_.type);
      slab[axis].end = std::min(slab[axis].end, ceilDiv(bytes, stride));
    }
    const SharedBytes samples = read(slab);
    return {samples.bytes.begin(), samples.bytes.begin() + bytes};
  }
  if (!isWanted_ || !arrived_ || hasGivenSlab_) return first;
  for (size_t number = 0; std::ssize(first) < bytes; ++number) {
    if (number == peeked_.size()) peeked_.push_back(arrived_->pop().value_or(SharedBytes()));
    const std::span slab = peeked_[number].bytes;
    if (slab.empty()) throw std::logic_error("a stream was peeked at past its end");
    const std::span part = slab.first(std::min(std::ssize(slab), bytes - std::ssize(first)));
    first.insert(first.end(), part.begin(), part.end());
  }
  return first;
} catch (const Error&) {
  // The next read throws the same error.
  return {};
}

void FileSource::finish() {
  verify();
  expect({});
  while (isWanted_ && arrived_ && !nextSlab().bytes.empty()) {
  }
}

void FileSource::prefetch() {
  if (file_) {
    file_->prefetch(0, std::min({header_.byteCount(), options_.memory, kMostBytesAhead}));
  } else if (!chunks_) {
    if (!arrived_) startStream(nullptr);
  } else if (readsWhole_ && *readsWhole_) {
    const Tiling all = allTiles();
    chunks_->expect(all.count(), [all](int64_t number) { return all.tile(number); });
    expectsWhole_ = true;
  }
}

void FileSource::spill() {
  const std::shared_ptr<SpillFile> file = io::openSpillFile();
  int64_t at = 0;
  for (SharedBytes slab = nextSlab(); !slab.bytes.empty(); slab = nextSlab()) {
    const Timed timed("spill");
    file->write(at, slab.bytes);
    at += std::ssize(slab.bytes);
  }
  file_ = file;
}

void FileSource::verify() const {
  if (file_) inContext(name_, [&] { file_->verify(); });
}

// Returns no bytes at the end of the stream.
SharedBytes FileSource::nextSlab() {
  hasGivenSlab_ = true;
  if (peeked_.empty()) return arrived_->pop().value_or(SharedBytes());
  SharedBytes slab = std::move(peeked_.front());
  peeked_.pop_front();
  return slab;
}

// If `reader` is null, the thread opens the file itself.
void FileSource::startStream(std::shared_ptr<io::Reader> reader) {
  const int64_t slabBytes = allTiles().tileSamples() * sizeOf(header_.type);
  const int64_t slabsAhead = std::min(options_.memory, kMostBytesAhead) / slabBytes - 1;
  arrived_ = std::make_shared<BoundedQueue<SharedBytes>>(std::max<int64_t>(1, slabsAhead));
  // Detached, since a failed job must not wait for a pipe that may never deliver.
  std::thread([reader = std::move(reader), path = path_, options = options_, type = header_.type,
               slabs = allTiles(), arrived = arrived_]() mutable {
    try {
      if (!reader) reader = reopen(path, options, type, slabs.region);
      readSlabs(*std::exchange(reader, nullptr), slabs, *arrived);
      arrived->close();
    } catch (...) {
      arrived->close(std::current_exception());
    }
  }).detach();
}

}  // namespace gput::app
