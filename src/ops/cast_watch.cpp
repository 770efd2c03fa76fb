#include "ops/cast_watch.h"

#include "core/error.h"

namespace gput::ops {

size_t CastWatch::add(const Cast& cast) {
  const size_t place = std::ranges::find(casts_, cast) - casts_.begin();
  if (place == casts_.size()) casts_.push_back(cast);
  return place;
}

const gpu::Buffer& CastWatch::buffer(gpu::Device& device) {
  if (!buffer_) buffer_ = device.filled(std::ssize(casts_) * int64_t{sizeof(CastFlags)}, 0);
  return buffer_;
}

std::vector<std::string> CastWatch::conclude(gpu::Device& device) const {
  std::vector<std::string> notes;
  if (!buffer_) return notes;
  const auto found = gpu::receive<CastFlags>(
      device.download(buffer_, std::ssize(casts_) * int64_t{sizeof(CastFlags)}));
  for (size_t i = 0; i < casts_.size(); ++i) {
    const Cast& cast = casts_[i];
    if (cast.refusesNan && found[i].metNan != 0) {
      throw Error("a sample is NaN, which {} cannot hold; `2op exists - 0` replaces it",
                  shortName(cast.type));
    }
    if (found[i].wrapped == 0 || cast.remedy.empty()) continue;
    notes.push_back(fmt::format("values that {} cannot hold wrapped round, as in unu; {}",
                                shortName(cast.type), cast.remedy));
  }
  return notes;
}

}  // namespace gput::ops
