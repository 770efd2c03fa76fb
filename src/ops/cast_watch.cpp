#include "ops/cast_watch.h"

#include "base/error.h"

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

void CastWatch::check(gpu::Device& device) const {
  if (!buffer_) return;
  const auto found = gpu::receive<CastFlags>(
      device.download(buffer_, std::ssize(casts_) * int64_t{sizeof(CastFlags)}));
  for (size_t i = 0; i < casts_.size(); ++i) {
    const Cast& cast = casts_[i];
    if (cast.refusesNan && found[i].metNan != 0) {
      throw Error("a sample is NaN, which {} cannot hold; `2op exists - 0` replaces it",
                  shortName(cast.type));
    }
    if (found[i].overflowed == 0) continue;
    if (cast.overflow == Overflow::HugeRefused) {
      throw Error(
          "a sample is 2^53 or more, so arithmetic would lose its last digits; `copy -t double` "
          "first, if that does no harm");
    }
    if (cast.overflow != Overflow::Refused) continue;
    throw Error("a value is outside the range of {}, {:.10g} to {:.10g}; {}", shortName(cast.type),
                lowestValue(cast.type), highestValue(cast.type), cast.remedy);
  }
}

}  // namespace gput::ops
