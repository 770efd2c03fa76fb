#pragma once

#include "engine/box_copy.h"
#include "engine/source.h"

namespace gput::engine {

// An array in memory. It is a mapped source or, given `slabSamples`, a stream of slabs of that
// size.
class MemorySource : public Source {
 public:
  MemorySource(Header header, const SharedBytes& samples, int64_t slabSamples = 0)
      : Source("memory", std::move(header),
               slabSamples > 0 ? nullptr : std::make_shared<MappedBytes>(samples)),
        samples_(samples),
        slabSamples_(slabSamples) {}

  [[nodiscard]] Tiling tiles(const Box&) const override {
    return Tiling::slabs(Box::whole(header_), slabSamples_);
  }

  SharedBytes read(const Box& slab) override {
    return samples_.map(Box::whole(header_).offsetOf(slab) * sizeOf(header_.type),
                        slab.count() * sizeOf(header_.type));
  }

 private:
  MappedBytes samples_;
  int64_t slabSamples_;
};

// An array of three axes in memory, whose chunks are its planes. It counts the samples it decodes.
class ChunkedSource : public Source {
 public:
  ChunkedSource(Header header, const SharedBytes& samples)
      : Source("chunks", std::move(header)), samples_(samples) {}

  [[nodiscard]] Access access() const override { return Access::Chunked; }

  [[nodiscard]] Tiling tiles(const Box& region) const override {
    Box planes = Box::whole(header_);
    planes[2] = region[2];
    return Tiling::slabs(planes, header_.stride(2));
  }

  SharedBytes read(const Box& box) override {
    const int64_t sampleBytes = sizeOf(header_.type);
    const auto bytes = std::make_shared<std::vector<std::byte>>(box.count() * sampleBytes);
    readBox(samples_, 0, Box::whole(header_), {box, box}, sampleBytes, bytes->data());
    decoded += tiles(box).region.count();
    return {*bytes, bytes};
  }

  int64_t decoded = 0;

 private:
  MappedBytes samples_;
};

}  // namespace gput::engine
