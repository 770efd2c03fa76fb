#pragma once

#include <memory>
#include <thread>

#include "gpu/device.h"
#include "io/writer.h"
#include "pipeline/handoff.h"
#include "pipeline/job_list.h"

namespace gput::pipeline {

// What one file holds: the array or, under {frame}, one position on its last axis.
Header headerOfFile(const Header& array, const OutputName& name);

// Writes slabs on a thread of its own while the next are computed.
class Output {
 public:
  Output(const Header& array, OutputName name, const io::WriteOptions& options);
  ~Output();

  // Throws the error of an earlier write.
  void add(gpu::Download slab);

  // Without this call the last file never appears.
  void commit();

 private:
  void open();
  void write(std::span<const std::byte> bytes);

  OutputName name_;
  io::WriteOptions options_;
  Header header_;
  int64_t files_;
  int64_t opened_ = 0;
  int64_t room_ = 0;
  std::unique_ptr<io::Writer> writer_;
  Handoff<gpu::Download> slabs_{1};
  std::thread thread_;
};

}  // namespace gput::pipeline
