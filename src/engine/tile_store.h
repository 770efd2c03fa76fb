#pragma once

#include <functional>
#include <map>
#include <memory>

#include "array/tiling.h"
#include "engine/box_copy.h"

namespace gput::engine {

// A job's one temporary file, which is opened on first use, and the free space in it.
class Spill {
 public:
  explicit Spill(SpillOpener open) : open_(std::move(open)) {}

  // Returns the offset of a slot of this size. A released slot of the same size is used first.
  int64_t reserve(int64_t bytes);
  void release(int64_t offset, int64_t bytes) { vacant_.emplace(bytes, offset); }

  SpillFile& file() { return *(file_ ? file_ : file_ = open_()); }
  [[nodiscard]] const SpillOpener& opener() const { return open_; }

 private:
  SpillOpener open_;
  std::shared_ptr<SpillFile> file_;
  std::multimap<int64_t, int64_t> vacant_;
  int64_t end_ = 0;
};

// The finished tiles of one array, by number: in device buffers or, given a Spill, in its file.
class TileStore {
 public:
  TileStore(gpu::Device& device, Tiling tiling, int64_t sampleBytes, std::shared_ptr<Spill> spill)
      : device_(&device),
        tiling_(std::move(tiling)),
        sampleBytes_(sampleBytes),
        spill_(std::move(spill)) {}
  ~TileStore();
  TileStore(const TileStore&) = delete;
  TileStore& operator=(const TileStore&) = delete;

  [[nodiscard]] const Tiling& tiling() const { return tiling_; }
  [[nodiscard]] bool isSpilled() const { return spill_ != nullptr; }

  void put(int64_t number, const gpu::Buffer& buffer);
  void put(int64_t number, const SharedBytes& host);
  void drop(int64_t number);

  // Each moves the tiles that are on the device: to the temporary file, or to another device.
  void moveTo(std::shared_ptr<Spill> spill);
  void moveTo(gpu::Device& device);

  // For a store that is not spilled.
  [[nodiscard]] Tile get(int64_t number) const {
    return {buffers_.at(number), tiling_.tile(number)};
  }

  // For a spilled store: copies the part of `piece` that lies in this tile into `to`, which holds
  // the piece's frame.
  void read(int64_t number, const Piece& piece, std::byte* to) const;

 private:
  [[nodiscard]] int64_t slotBytes() const { return tiling_.tileSamples() * sampleBytes_; }
  [[nodiscard]] gpu::Download download(int64_t number, const gpu::Buffer& buffer) const;
  void spill(int64_t number, const gpu::Download& bytes);

  gpu::Device* device_;
  Tiling tiling_;
  int64_t sampleBytes_;
  std::shared_ptr<Spill> spill_;
  std::map<int64_t, gpu::Buffer> buffers_;
  std::map<int64_t, int64_t> offsets_;
};

}  // namespace gput::engine
