#pragma once

#include "engine/node.h"

namespace gput::engine {

// Hands over an array in file order.
class Sink : public Sweep {
 public:
  Sink(const Header& input, std::function<void(gpu::Download)> take)
      : Sweep(input),
        total_(input.sampleCount()),
        sampleBytes_(sizeOf(input.type)),
        take_(std::move(take)) {}

  // One slab may be waiting while another is written.
  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part& part,
                                             const gpu::Traits&) const override {
    const bool isOnlyOne = part.share.count() == total_;
    return std::vector(isOnlyOne ? 0 : 2, part.share.count() * sampleBytes_);
  }

  void run(gpu::Device& device, const Work& work) override {
    take_(device.download(work.inputs[0].buffer, work.inputs[0].count() * sampleBytes_));
  }

 private:
  int64_t total_;
  int64_t sampleBytes_;
  std::function<void(gpu::Download)> take_;
};

}  // namespace gput::engine
