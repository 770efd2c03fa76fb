#pragma once

#include <memory>
#include <thread>

#include "app/job/output_files.h"
#include "base/bounded_queue.h"
#include "gpu/device.h"
#include "io/writer.h"

namespace gput::app {

// Writes slabs on a thread of its own while the next are computed.
class Output {
 public:
  using Files = std::vector<std::shared_ptr<io::OutputFile>>;

  // `companions` are complete, and get their names just before these do.
  Output(OutputFiles files, Files companions);
  ~Output();

  // Throws the error of an earlier write.
  void add(gpu::Download slab);

  // Gives all the files their names. Without this call none appears. `withGaps` says that parts of
  // the result failed.
  void commit(bool withGaps = false);

 private:
  void open();
  void completeFile();
  void watchBrightness(std::span<const std::byte> bytes);
  void write(std::span<const std::byte> bytes);

  OutputFiles files_;
  bool looksBlack_;  // a 16-bit PNG whose range nobody chose, with no bright sample so far
  uint16_t brightest_ = 0;
  int64_t opened_ = 0;
  int64_t room_ = 0;
  std::unique_ptr<io::Writer> writer_;
  Files complete_;
  BoundedQueue<gpu::Download> slabs_{1};
  std::thread thread_;
};

}  // namespace gput::app
