#pragma once

#include <memory>
#include <thread>

#include "app/job/output_files.h"
#include "base/bounded_queue.h"
#include "gpu/device.h"
#include "io/writer.h"

namespace gput::app {

// Writes a job's files on a thread of its own, while the next slabs are computed.
class Output {
 public:
  using Files = io::PendingOutputs;

  // `companions` are other finished files of the job, to be published just before these.
  Output(OutputFiles files, Files companions);

  // For outputs that are all finished, as stores are.
  explicit Output(Files finished) : complete_(std::move(finished)) {}
  ~Output();

  // Queues the next slab. Throws the error of any earlier write.
  void add(gpu::Download slab);

  // Gives all the files their names; without this call none appears. `withGaps` is true if parts of
  // the result failed, as cells of a sheet can.
  void commit(bool withGaps = false);

 private:
  void open();
  void completeFile();
  void watchBrightness(std::span<const std::byte> bytes);
  void write(std::span<const std::byte> bytes);

  std::unique_ptr<const OutputFiles> files_;
  bool looksBlack_ = false;  // a 16-bit PNG whose range nobody chose, with no bright sample so far
  uint16_t brightest_ = 0;
  int64_t opened_ = 0;  // the number of files
  int64_t room_ = 0;    // the bytes that the current file still lacks
  std::unique_ptr<io::Writer> writer_;
  Files complete_;
  BoundedQueue<gpu::Download> slabs_{1};
  std::thread thread_;
};

}  // namespace gput::app
