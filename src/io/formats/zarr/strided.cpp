#include "io/formats/zarr/strided.h"

#include <cstring>

namespace gput::io::zarr {
namespace {

struct CopyLoop {
  int64_t count, fromStep, toStep;  // the steps are in bytes
};

template <size_t kBytes>
void copyRow(const CopyLoop& loop, const std::byte* from, std::byte* to) {
  if (loop.fromStep == kBytes && loop.toStep == kBytes) {
    std::memcpy(to, from, loop.count * kBytes);
    return;
  }
  for (int64_t i = 0; i < loop.count; ++i)
    std::memcpy(to + i * loop.toStep, from + i * loop.fromStep, kBytes);
}

template <size_t kBytes>
void copyNested(const CopyLoop* outer, const CopyLoop* inner, const std::byte* from,
                std::byte* to) {
  for (int64_t i = 0; i < outer->count; ++i, from += outer->fromStep, to += outer->toStep) {
    outer == inner + 1 ? copyRow<kBytes>(*inner, from, to)
                       : copyNested<kBytes>(outer - 1, inner, from, to);
  }
}

}  // namespace

Strided::Strided(const Box& box, const Box& stored, const std::vector<size_t>& axisOrder)
    : strides(box.axes.size()) {
  int64_t stride = 1;
  for (size_t i = 0; i < strides.size(); ++i) {
    const size_t axis = axisOrder.empty() ? i : axisOrder[i];
    strides[axis] = stride;
    first += (box[axis].begin - stored[axis].begin) * stride;
    end += (box[axis].end - 1 - stored[axis].begin) * stride;
    stride *= stored[axis].size();
  }
}

void copySamples(const Box& box, int64_t sampleBytes, const std::byte* from, const Strided& source,
                 std::byte* to, const Strided& target) {
  std::vector<CopyLoop> loops;
  for (size_t axis = 0; axis < box.axes.size(); ++axis) {
    const CopyLoop next{box[axis].size(), source.strides[axis] * sampleBytes,
                        target.strides[axis] * sampleBytes};
    if (next.count == 1) continue;
    CopyLoop* const last = loops.empty() ? nullptr : &loops.back();
    if (last != nullptr && next.fromStep == last->count * last->fromStep &&
        next.toStep == last->count * last->toStep) {
      last->count *= next.count;
    } else {
      loops.push_back(next);
    }
  }
  while (loops.size() < 2) loops.push_back({1, 0, 0});
  visitType(unsignedOfSize(sampleBytes), [&](auto sample) {
    copyNested<sizeof sample>(&loops.back(), loops.data(), from + source.first * sampleBytes,
                              to + target.first * sampleBytes);
  });
}

std::vector<int64_t> cornerOf(const Box& box) {
  std::vector<int64_t> corner(box.axes.size());
  std::ranges::transform(box.axes, corner.begin(), &Range::begin);
  return corner;
}

Box padded(Box chunk, const std::vector<int64_t>& sizes) {
  for (size_t axis = 0; axis < sizes.size(); ++axis)
    chunk[axis].end = chunk[axis].begin + sizes[axis];
  return chunk;
}

}  // namespace gput::io::zarr
