#include "app/job/file_source.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <thread>

#include "base/error.h"
#include "base/host_memory.h"
#include "base/pool.h"
#include "base/time_log.h"
#include "engine/pass_layout.h"
#include "io/file/file_windows.h"

namespace gput::app {
namespace {

// More would gain nothing, and fresh pages are costly.
constexpr int64_t kMostBytesAhead = 32 * kMiB;

void readChunks(io::Reader& reader, const Tiling& chunks, BoundedQueue<SharedBytes>& arrived) {
  Pool<std::byte> pool(allocateHost);
  const int64_t sampleBytes = sizeOf(reader.header().type);
  for (int64_t number = 0; number < chunks.count(); ++number) {
    const std::shared_ptr<std::byte> block = pool.take(chunks.tileSamples() * sampleBytes);
    const std::span chunk(block.get(), chunks.tile(number).count() * sampleBytes);
    {
      const Timed timed("read");
      reader.read(chunk);
      if (number + 1 == chunks.count()) reader.finish();
    }
    if (!arrived.push({chunk, block})) return;
  }
}

Description describeReader(const io::Reader& reader) {
  return {.header = reader.header(),
          .isTransposed = reader.isTransposed(),
          .components = reader.components(),
          .turn = reader.turn()};
}

Header asStored(const Description& description) {
  Header header = description.header;
  if (description.isTransposed) std::ranges::reverse(header.axes);
  const PictureTurn& turn = description.turn;
  if (turn.swapsAxes) std::swap(header.axes[turn.xAxis], header.axes[turn.xAxis + 1]);
  // A list of images has no samples.
  if (!description.images.empty()) header.axes.resize(1);
  return header;
}

std::shared_ptr<io::Reader> reopen(const std::string& path, const io::ReadChoice& choice,
                                   SampleType type, const Box& whole) {
  std::shared_ptr<io::Reader> reader = io::openReader(path, choice);
  const Header stored = asStored(describeReader(*reader));
  if (stored.type != type || Box::whole(stored) != whole) {
    throw Error("{}: the file has changed since its header was read", path);
  }
  return reader;
}

}  // namespace

FileSource::FileSource(const std::string& path, int64_t allowance, Opening opening,
                       const io::ReadChoice& choice)
    : path_(path),
      choice_(choice),
      name_(io::inputName(path)),
      allowance_(allowance),
      isWanted_(opening == Opening::Now) {
  const Timed timed("read");
  if (opening == Opening::Deferred) {
    description_ = io::describeFile(path, choice);
    stored_ = asStored(description_);
    return;
  }
  if (path == "-" && isatty(STDIN_FILENO) != 0) {
    throw UsageError("standard input is a terminal; give -i FILE, or pipe an array in");
  }
  std::shared_ptr<io::Reader> reader = io::openReader(path, choice);
  description_ = describeReader(*reader);
  stored_ = asStored(description_);
  dataFiles_ = reader->dataFiles();
  mapped_ = reader->mappable();
  if (!mapped_) startReading(std::move(reader));
}

FileSource::FileSource(std::string name, Header header, std::shared_ptr<MappedFile> samples)
    : name_(std::move(name)),
      description_{header},
      stored_(std::move(header)),
      allowance_(0),
      isWanted_(true),
      mapped_(std::move(samples)) {}

FileSource::~FileSource() {
  if (arrived_) arrived_->close();
}

Tiling FileSource::chunks() const {
  const int64_t bytes = std::clamp<int64_t>(
      static_cast<int64_t>(std::bit_floor<uint64_t>(allowance_ / 4)), 1024, 4 * kMiB);
  return Tiling::slabs(Box::whole(header()), std::max(bytes / sizeOf(header().type),
                                                      header().sampleCount() / engine::kMostTiles));
}

SharedBytes FileSource::read(const Box&) {
  if (!std::exchange(isWanted_, true)) {
    prefetch();
    for (const auto& follower : followers_) {
      if (const auto later = follower.lock()) later->prefetch();
    }
  }
  std::optional<SharedBytes> chunk = takeChunk();
  if (!chunk) throw std::logic_error("a stream was read past its end");
  return *std::move(chunk);
}

std::vector<std::byte> FileSource::peek(int64_t bytes) {
  std::vector<std::byte> first;
  if (!isWanted_ || !arrived_ || hasGivenChunk_) return first;
  for (size_t number = 0; std::ssize(first) < bytes; ++number) {
    try {
      if (number == peeked_.size()) peeked_.push_back(arrived_->pop().value_or(SharedBytes()));
    } catch (const Error&) {
      // Whoever reads on gets the same error.
      return {};
    }
    const std::span chunk = peeked_[number].bytes;
    if (chunk.empty()) throw std::logic_error("a stream was peeked at past its end");
    const std::span part = chunk.first(std::min(std::ssize(chunk), bytes - std::ssize(first)));
    first.insert(first.end(), part.begin(), part.end());
  }
  return first;
}

void FileSource::finish() {
  verify();
  while (isWanted_ && arrived_ && takeChunk()) {
  }
}

void FileSource::prefetch() {
  if (mapped_) {
    mapped_->prefetch(0, std::min({header().byteCount(), allowance_, kMostBytesAhead}));
  } else if (!arrived_) {
    startReading(nullptr);
  }
}

void FileSource::spill() {
  const std::shared_ptr<SpillFile> file = io::openSpillFile();
  int64_t at = 0;
  while (const auto chunk = takeChunk()) {
    const Timed timed("spill");
    file->write(at, chunk->bytes);
    at += std::ssize(chunk->bytes);
  }
  mapped_ = file;
}

void FileSource::verify() const {
  if (mapped_) inContext(name_, [&] { mapped_->verify(); });
}

std::optional<SharedBytes> FileSource::takeChunk() {
  hasGivenChunk_ = true;
  if (peeked_.empty()) return arrived_->pop();
  SharedBytes chunk = std::move(peeked_.front());
  peeked_.pop_front();
  return chunk;
}

// With no reader, the thread opens one.
void FileSource::startReading(std::shared_ptr<io::Reader> reader) {
  const int64_t chunkBytes = chunks().tileSamples() * sizeOf(header().type);
  const int64_t chunksAhead = std::min(allowance_, kMostBytesAhead) / chunkBytes - 1;
  arrived_ = std::make_shared<BoundedQueue<SharedBytes>>(std::max<int64_t>(1, chunksAhead));
  // Detached, since a failed job must not wait for a pipe that may never deliver.
  std::thread([reader = std::move(reader), path = path_, choice = choice_, type = header().type,
               tiling = chunks(), arrived = arrived_, allowance = allowance_]() mutable {
    try {
      if (!reader) reader = reopen(path, choice, type, tiling.region);
      reader->allowMemory(allowance);
      readChunks(*std::exchange(reader, nullptr), tiling, *arrived);
      arrived->close();
    } catch (...) {
      arrived->close(std::current_exception());
    }
  }).detach();
}

}  // namespace gput::app
