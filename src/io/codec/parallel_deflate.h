#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "base/ordered_tasks.h"
#include "io/codec/encoders.h"

namespace gput::io {

enum class Wrapper { Gzip, Zlib };

// Compresses blocks of a fixed size on several threads and joins them into one gzip or zlib
// stream. The result depends on neither the threads nor the sizes of the writes.
class ParallelDeflate : public Encoder {
 public:
  static constexpr size_t kUsualBlockBytes = size_t{512} << 10;
  static size_t usualThreadCount();

  struct Options {
    Wrapper wrapper = Wrapper::Gzip;
    std::optional<int> level;  // zlib's; without it the much faster ISA-L compresses
    size_t blockBytes = kUsualBlockBytes;
    size_t threadCount = usualThreadCount();

    // If true, each block becomes a complete stream of its own, which `emit` gets in one call.
    bool separatesBlocks = false;

    // An optional filter that a worker applies to each block before compressing it. Its input,
    // which it may overwrite, begins with the previous `contextBytes` bytes, which start as zeros.
    std::function<ConstBytes(Bytes block, Scratch& scratch)> prepare;
    size_t contextBytes = 0;
  };

  // `emit` gets the stream in order, on the thread that calls write and finish.
  ParallelDeflate(Options options, std::function<void(ConstBytes)> emit);

  void write(ConstBytes bytes) override;
  void finish() override;

  // Ends the current block early, so that the next byte written begins a new one.
  void endBlock() { endsBlock_ = true; }

 private:
  struct Block {
    Scratch input, prepared, workspace, output;
    size_t inputBytes = 0;
  };
  struct Compressed {
    ConstBytes bytes;
    size_t plainBytes;
    uint32_t checksum;
  };

  Bytes inputOf(Block& block) const;
  void submit(bool isLast);
  Compressed compress(Block& block) const;
  void emitOldest();

  Options options_;
  std::function<void(ConstBytes)> emit_;
  std::vector<std::byte> context_;
  std::vector<Block> ring_;
  size_t filling_ = 0;
  bool isFirstBlock_ = true;
  bool endsBlock_ = false;
  uint32_t checksum_;
  uint64_t plainBytes_ = 0;
  OrderedTasks<Compressed> tasks_{ring_.size()};  // last, so that tasks end before the buffers go
};

}  // namespace gput::io
