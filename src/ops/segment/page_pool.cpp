#include "ops/segment/page_pool.h"

#include <utility>

#include "base/time_log.h"

namespace gput::ops {

PagePool::PagePool(gpu::Device& device, SpillOpener openFile, int64_t pageBytes, int64_t pages,
                   int64_t slots)
    : device_(device),
      openFile_(std::move(openFile)),
      pageBytes_(pageBytes),
      buffer_(device.allocate(slots * pageBytes)),
      places_(pages, slots_.end()) {
  for (int32_t number = 0; number < slots; ++number) slots_.push_back({number});
}

int32_t PagePool::fetch(int64_t page, Range changed) {
  auto& place = places_[page];
  if (place == slots_.end()) {
    place = slots_.begin();
    if (!place->changed.empty()) save(*place);
    if (place->page >= 0) places_[place->page] = slots_.end();
    *place = {place->number, page};
    if (changed.size() < pageBytes_) load(*place);
  }
  if (!changed.empty())
    place->changed = place->changed.empty() ? changed : changed.hull(place->changed);
  slots_.splice(slots_.end(), slots_, place);
  return place->number;
}

void PagePool::save(const Slot& slot) {
  if (!file_) file_ = openFile_();
  const gpu::Buffer page = device_.allocate(pageBytes_);
  const auto [first, end] = slot.changed;
  device_.copy(buffer_, page, {.width = end - first, .from = {slot.number * pageBytes_ + first}});
  int64_t at = slot.page * pageBytes_ + first;
  device_.download(page, end - first)([&](std::span<const std::byte> some) {
    const Timed timed("spill");
    file_->write(std::exchange(at, at + std::ssize(some)), some);
  });
}

void PagePool::load(const Slot& slot) {
  const Timed timed("spill");
  const std::shared_ptr<std::byte> block = blocks_.take(pageBytes_);
  const std::span page(block.get(), pageBytes_);
  file_->read(slot.page * pageBytes_, page);
  device_.copy(device_.upload({page, block}), buffer_,
               {.width = pageBytes_, .to = {slot.number * pageBytes_}});
}

}  // namespace gput::ops
