#pragma once

#include <algorithm>

#include "engine/source.h"

namespace gput::engine {

// An array in host memory. It acts as a mapped file or, given `chunkSamples`, as a stream of slabs
// of that size.
class MemorySource : public Source, MappedFile {
 public:
  MemorySource(Header header, SharedBytes samples, int64_t chunkSamples = 0)
      : header_(std::move(header)), samples_(std::move(samples)), chunkSamples_(chunkSamples) {}

  [[nodiscard]] const std::string& name() const override { return header_.content; }
  [[nodiscard]] const Header& header() const override { return header_; }
  [[nodiscard]] const MappedFile* file() const override {
    return chunkSamples_ > 0 ? nullptr : this;
  }
  [[nodiscard]] Access access() const override {
    return chunkSamples_ > 0 ? Access::Stream : Access::Mapped;
  }
  [[nodiscard]] Tiling tiles(const Box&) const override {
    return Tiling::slabs(Box::whole(header_), chunkSamples_);
  }

  SharedBytes read(const Box& slab) override {
    return map(Box::whole(header_).offsetOf(slab) * sizeOf(header_.type),
               slab.count() * sizeOf(header_.type));
  }

  void finish() override {}

 private:
  [[nodiscard]] SharedBytes map(int64_t offset, int64_t length) const override {
    return {samples_.bytes.subspan(offset, length), samples_.owner};
  }
  void read(int64_t offset, std::span<std::byte> bytes) const override {
    std::ranges::copy(samples_.bytes.subspan(offset, bytes.size()), bytes.begin());
  }
  void verify() const override {}
  void prefetch(int64_t, int64_t) const override {}

  Header header_;
  SharedBytes samples_;
  int64_t chunkSamples_;
};

}  // namespace gput::engine
