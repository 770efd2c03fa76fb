#include "pipeline/input.h"

#include <unistd.h>

#include <bit>
#include <stdexcept>
#include <thread>

#include "core/error.h"
#include "core/host_memory.h"
#include "core/pool.h"
#include "core/time_log.h"
#include "io/reader.h"

namespace gput::pipeline {
namespace {

void readChunks(io::Reader& reader, int64_t chunkBytes, Handoff<SharedBytes>& chunks) {
  Pool<std::byte> pool(allocateHost);
  for (int64_t left = reader.header().byteCount(); left > 0; left -= chunkBytes) {
    const int64_t bytes = std::min(left, chunkBytes);
    const std::shared_ptr<std::byte> block = pool.take(bytes);
    const std::span chunk(block.get(), bytes);
    {
      const Timed timed("read");
      reader.read(chunk);
      if (bytes == left) reader.finish();
    }
    if (!chunks.push({chunk, block})) return;
  }
}

}  // namespace

Input::Input(const std::string& path, int64_t allowance)
    : path_(path), name_(io::inputName(path)), allowance_(allowance) {
  if (path == "-" && isatty(STDIN_FILENO) != 0) {
    throw UsageError("standard input is a terminal; give -i FILE, or pipe a NRRD or PNG in");
  }
  const Timed timed("read");
  std::shared_ptr<io::Reader> reader = io::openReader(path);
  header_ = reader->header();
  dataFiles_ = reader->dataFiles();
  mapped_ = reader->mappable();
  if (mapped_) return;

  const int64_t chunkBytes = std::clamp<int64_t>(
      static_cast<int64_t>(std::bit_floor<uint64_t>(allowance / 4)), 1024, 4 * kMiB);
  chunks_ =
      std::make_shared<Handoff<SharedBytes>>(std::max<int64_t>(1, allowance / chunkBytes - 1));
  // Detached, since a failed job must not wait for a pipe that may never deliver.
  std::thread([reader, chunkBytes, chunks = chunks_] {
    try {
      readChunks(*reader, chunkBytes, *chunks);
      chunks->close();
    } catch (...) {
      chunks->close(std::current_exception());
    }
  }).detach();
}

Input::~Input() {
  if (chunks_) chunks_->close();
}

void Input::prefetch() const {
  if (mapped_) mapped_->prefetch(0, std::min(header_.byteCount(), allowance_));
}

void Input::spool() {
  const std::shared_ptr<io::Spool> spool = io::openSpool();
  while (const auto chunk = chunks_->pop()) {
    const Timed timed("spool");
    spool->append(chunk->bytes);
  }
  mapped_ = spool;
}

SharedBytes Input::fetch(Range& samples) {
  const int64_t sampleBytes = sizeOf(header_.type);
  if (mapped_) {
    const Timed timed("read");
    return inContext(name_, [&] {
      return mapped_->map(samples.begin * sampleBytes, samples.size() * sampleBytes);
    });
  }
  while (streamed_ <= samples.begin) {
    std::optional<SharedBytes> chunk = chunks_->pop();
    if (!chunk) break;
    const Range held{streamed_, streamed_ + std::ssize(chunk->bytes) / sampleBytes};
    streamed_ = held.end;
    if (held.end <= samples.begin) continue;
    samples = held;
    return *chunk;
  }
  throw std::logic_error("a stream was asked for samples that have passed");
}

void Input::verify() const {
  if (mapped_) inContext(name_, [&] { mapped_->verify(); });
}

void Input::finish() {
  verify();
  while (chunks_ && chunks_->pop()) {
  }
}

}  // namespace gput::pipeline
