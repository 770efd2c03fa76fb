#pragma once

#include "base/environment.h"
#include "engine/executor.h"
#include "gpu/devices.h"
#include "io/file/file_windows.h"
#include "memory_source.h"

namespace gput {

// A graph whose passes run, on the device under test and within a few megabytes.
class LiveGraph : public Graph {
 public:
  LiveGraph() : Graph([this](const engine::Pass& pass) { executor_.run(pass, device()); }) {}

  // The samples must outlive the graph.
  Array addBytes(const Header& header, std::span<const std::byte> samples) {
    return add(std::make_shared<engine::MemorySource>(header, SharedBytes{samples}));
  }

 private:
  static gpu::Device& device() {
    static gpu::Devices devices(environment("GPUT_DEVICE").value_or("cpu"));
    static const std::unique_ptr<gpu::Device> opened = devices.open(false);
    return *opened;
  }

  engine::Progress progress_;
  engine::Executor executor_{engine::Planner(engine::Budget(8 * kMiB)), io::openSpillFile,
                             progress_};
};

}  // namespace gput
