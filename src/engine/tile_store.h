#pragma once

#include <functional>
#include <map>
#include <memory>

#include "array/tiling.h"
#include "engine/box_copy.h"

namespace gput::engine {

using SpillOpener = std::function<std::shared_ptr<SpillFile>()>;

// A job's one temporary file, opened when it is first needed.
class Spill {
 public:
  explicit Spill(SpillOpener open) : open_(std::move(open)) {}

  // Returns where the room starts.
  int64_t reserve(int64_t bytes) { return std::exchange(end_, end_ + bytes); }

  SpillFile& file() { return *(file_ ? file_ : file_ = open_()); }

 private:
  SpillOpener open_;
  std::shared_ptr<SpillFile> file_;
  int64_t end_ = 0;
};

// The finished tiles of one array: on the device or, given a spill, in that.
class TileStore {
 public:
  TileStore(gpu::Device& device, Tiling tiling, int64_t sampleBytes, Spill* spill)
      : device_(device), tiling_(std::move(tiling)), sampleBytes_(sampleBytes), spill_(spill) {}

  [[nodiscard]] bool isSpilled() const { return spill_ != nullptr; }

  void put(int64_t number, const gpu::Buffer& buffer);
  void put(int64_t number, const SharedBytes& host);
  void drop(int64_t number);

  // Spills any tiles that are on the device, and all later ones.
  void moveTo(Spill& spill);

  // From the device.
  [[nodiscard]] Tile get(int64_t number) const {
    return {buffers_.at(number), tiling_.tile(number)};
  }

  // From the spill: what the tile has of a piece, into memory that holds the piece's frame.
  void read(int64_t number, const Piece& piece, std::byte* to) const;

 private:
  void spill(int64_t number, const gpu::Download& download);

  gpu::Device& device_;
  Tiling tiling_;
  int64_t sampleBytes_;
  Spill* spill_;
  std::map<int64_t, gpu::Buffer> buffers_;
  std::map<int64_t, int64_t> starts_;
  std::vector<int64_t> vacant_;
};

}  // namespace gput::engine
