#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "base/thread_pool.h"
#include "io/bytes.h"

namespace gput::io {

enum class Wrapper { Gzip, Zlib };

// Compresses blocks of a fixed size on several threads and joins them into one gzip or zlib
// stream. The result depends on neither the threads nor the sizes of the writes.
class ParallelDeflate {
 public:
  static constexpr size_t kUsualBlockBytes = size_t{512} << 10;
  static size_t usualThreadCount();

  struct Options {
    Wrapper wrapper = Wrapper::Gzip;
    std::optional<int> level;  // zlib's; without it the much faster ISA-L compresses
    size_t blockBytes = kUsualBlockBytes;
    size_t threadCount = usualThreadCount();

    // Set to make each block a whole stream instead, which `emit` gets in one call.
    bool separatesBlocks = false;

    // Optional: turns a block into what is compressed, on the worker thread. The block it gets
    // begins with the `contextBytes` that came before, zeros at first, and may be overwritten.
    std::function<ConstBytes(Bytes block, Scratch& scratch)> prepare;
    size_t contextBytes = 0;
  };

  // `emit` gets the stream in order, on the thread that calls write and finish.
  ParallelDeflate(Options options, std::function<void(ConstBytes)> emit);

  void write(ConstBytes bytes);
  void finish();

  // The next byte written begins a block, however short this one is.
  void endBlock() { endsBlock_ = true; }

 private:
  struct Block {
    Scratch input, prepared, workspace, output;
    size_t inputBytes = 0;
    size_t plainBytes = 0;
    uint32_t checksum = 0;
    Task<ConstBytes> compressed;  // last, so that it waits before the buffers go
  };

  Bytes inputOf(Block& block) const;
  void submit(bool isLast);
  ConstBytes compress(Block& block) const;
  void collect(Block& block);

  Options options_;
  std::function<void(ConstBytes)> emit_;
  std::vector<std::byte> context_;
  std::vector<Block> ring_;
  size_t filling_ = 0;
  bool isFirstBlock_ = true;
  bool endsBlock_ = false;
  uint32_t checksum_;
  uint64_t plainBytes_ = 0;
};

}  // namespace gput::io
