#include "engine/tile_store.h"

#include "base/time_log.h"

namespace gput::engine {

void TileStore::put(int64_t number, const gpu::Buffer& buffer) {
  if (isSpilled()) {
    return spill(number, device_.download(buffer, tiling_.tile(number).count() * sampleBytes_));
  }
  buffers_[number] = buffer;
}

void TileStore::put(int64_t number, const SharedBytes& host) {
  if (isSpilled()) return spill(number, [&](const gpu::Receiver& take) { take(host.bytes); });
  buffers_[number] = device_.upload(host);
}

void TileStore::drop(int64_t number) {
  buffers_.erase(number);
  if (const auto entry = starts_.extract(number)) vacant_.push_back(entry.mapped());
}

void TileStore::moveTo(Spill& spill) {
  spill_ = &spill;
  for (const auto& [number, buffer] : std::exchange(buffers_, {})) put(number, buffer);
}

void TileStore::read(int64_t number, const Piece& piece, std::byte* to) const {
  const Timed timed("spill");
  const Box stored = tiling_.tile(number);
  readBox(spill_->file(), starts_.at(number), stored, {piece.box.within(stored), piece.frame},
          sampleBytes_, to);
}

void TileStore::spill(int64_t number, const gpu::Download& download) {
  if (vacant_.empty()) vacant_.push_back(spill_->reserve(tiling_.tileSamples() * sampleBytes_));
  int64_t at = starts_[number] = vacant_.back();
  vacant_.pop_back();
  download([&](std::span<const std::byte> bytes) {
    const Timed timed("spill");
    spill_->file().write(at, bytes);
    at += std::ssize(bytes);
  });
}

}  // namespace gput::engine
