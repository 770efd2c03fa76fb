#pragma once

#include <memory>
#include <thread>

#include "gpu/device.h"
#include "io/writer.h"
#include "pipeline/handoff.h"
#include "pipeline/job_list.h"

namespace gput::pipeline {

// Writes slabs on a thread of its own while the next are computed.
class Output {
 public:
  Output(Header array, OutputName name, const io::WriteOptions& options);
  ~Output();

  // Throws the error of an earlier write.
  void add(gpu::Download slab);

  // Without this call the last file never appears.
  void commit();

 private:
  void open();
  void watchBrightness(std::span<const std::byte> bytes);
  void write(std::span<const std::byte> bytes);

  OutputName name_;
  io::WriteOptions options_;
  Header array_;
  int64_t files_;
  bool looksBlack_;  // a 16-bit PNG whose range nobody chose, with no bright sample so far
  uint16_t brightest_ = 0;
  int64_t opened_ = 0;
  int64_t room_ = 0;
  std::unique_ptr<io::Writer> writer_;
  Handoff<gpu::Download> slabs_{1};
  std::thread thread_;
};

}  // namespace gput::pipeline
