#include "engine/tile_store.h"

#include "base/time_log.h"

namespace gput::engine {

int64_t Spill::reserve(int64_t bytes) {
  const auto slot = vacant_.extract(bytes);
  return slot ? slot.mapped() : std::exchange(end_, end_ + bytes);
}

TileStore::~TileStore() {
  for (const auto& [number, offset] : offsets_) spill_->release(offset, slotBytes());
}

void TileStore::put(int64_t number, const gpu::Buffer& buffer) {
  if (isSpilled()) return spill(number, download(number, buffer));
  buffers_[number] = buffer;
}

void TileStore::put(int64_t number, const SharedBytes& host) {
  if (isSpilled()) return spill(number, [&](const gpu::Receiver& take) { take(host.bytes); });
  buffers_[number] = device_->upload(host);
}

void TileStore::drop(int64_t number) {
  buffers_.erase(number);
  if (const auto entry = offsets_.extract(number)) spill_->release(entry.mapped(), slotBytes());
}

void TileStore::moveTo(std::shared_ptr<Spill> spill) {
  spill_ = std::move(spill);
  for (const auto& [number, buffer] : std::exchange(buffers_, {})) put(number, buffer);
}

void TileStore::moveTo(gpu::Device& device) {
  for (auto& [number, buffer] : buffers_) {
    const auto host =
        std::make_shared<std::vector<std::byte>>(gpu::receive<std::byte>(download(number, buffer)));
    buffer = device.upload({*host, host});
  }
  device_ = &device;
}

void TileStore::read(int64_t number, const Piece& piece, std::byte* to) const {
  const Timed timed("spill");
  const Box stored = tiling_.tile(number);
  readBox(spill_->file(), offsets_.at(number), stored, {piece.box.within(stored), piece.frame},
          sampleBytes_, to);
}

gpu::Download TileStore::download(int64_t number, const gpu::Buffer& buffer) const {
  return device_->download(buffer, tiling_.tile(number).count() * sampleBytes_);
}

void TileStore::spill(int64_t number, const gpu::Download& bytes) {
  int64_t at = offsets_[number] = spill_->reserve(slotBytes());
  bytes([&](std::span<const std::byte> some) {
    const Timed timed("spill");
    spill_->file().write(std::exchange(at, at + std::ssize(some)), some);
  });
}

}  // namespace gput::engine
