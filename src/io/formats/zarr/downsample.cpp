#include "io/formats/zarr/downsample.h"

#include <cmath>

namespace gput::io::zarr {
namespace {

__extension__ using Int128 = __int128;

template <class Sample>
using Cell = std::array<Sample, 8>;

struct Mean {
  template <std::integral Sample>
  Sample operator()(const Cell<Sample>& cell) const {
    using Wide = std::conditional_t<sizeof(Sample) == 4, int64_t, Int128>;
    std::conditional_t<sizeof(Sample) < 4, int32_t, Wide> sum = 4;
    for (const Sample value : cell) sum += value;
    return static_cast<Sample>(sum >> 3);
  }

  template <std::floating_point Sample>
  Sample operator()(const Cell<Sample>& cell) const {
    // In eighths, which cannot overflow.
    double sum = 0;
    double weight = 0;
    for (const Sample value : cell) {
      sum += std::isnan(value) ? 0 : value * 0.125;
      weight += std::isnan(value) ? 0 : 0.125;
    }
    const auto mean = static_cast<Sample>(sum / weight);
    return std::isnan(mean) ? std::numeric_limits<Sample>::quiet_NaN() : mean;
  }
};

struct Mode {
  template <class Sample>
  Sample operator()(const Cell<Sample>& cell) const {
    Sample differences = 0;
    for (const Sample value : cell) differences |= value ^ cell[0];
    Sample best = cell[0];
    for (int most = 0, i = 0; differences != 0 && i < 8; ++i) {
      int score = cell[i] != 0 ? 1 : 0;
      for (const Sample value : cell) score += value == cell[i] ? 2 : 0;
      if (score > most) best = cell[i];
      most = std::max(most, score);
    }
    return best;
  }
};

// A sample with no partner is taken twice, which changes neither a mean nor a mode.
template <class Sample, class Reduce>
void reduceCells(const Halving& halving, const Reduce& reduce) {
  const auto [width, height, depth] = halving.sizes;
  const auto [xStep, yStep, zStep] = halving.steps;
  const int64_t pairs = xStep == 2 ? width / 2 : 0;
  for (int64_t z = 0; z < depth; z += zStep) {
    for (int64_t y = 0; y < height; y += yStep) {
      const auto rowAt = [&](int64_t down, int64_t deep) {
        return reinterpret_cast<const Sample*>(halving.from) +
               std::min(y + down, halving.sizes[1] - 1) * halving.fromStrides[1] +
               std::min(z + deep, halving.sizes[2] - 1) * halving.fromStrides[2];
      };
      const Sample* const a = rowAt(0, 0);
      const Sample* const b = rowAt(yStep - 1, 0);
      const Sample* const c = rowAt(0, zStep - 1);
      const Sample* const d = rowAt(yStep - 1, zStep - 1);
      const auto cellAt = [=](int64_t x, int64_t next) {
        return Cell<Sample>{a[x], a[next], b[x], b[next], c[x], c[next], d[x], d[next]};
      };
      Sample* __restrict const to = reinterpret_cast<Sample*>(halving.to) +
                                    y / yStep * halving.toStrides[1] +
                                    z / zStep * halving.toStrides[2];
      for (int64_t x = 0; x < pairs; ++x) to[x] = reduce(cellAt(2 * x, 2 * x + 1));
      for (int64_t x = 2 * pairs; x < width; ++x) to[x - pairs] = reduce(cellAt(x, x));
    }
  }
}

}  // namespace

void downsample(const Halving& halving, SampleType type, Shrinking way) {
  visitType(way == Shrinking::Mode ? unsignedOfSize(sizeOf(type)) : type,
            [&]<class Sample>(Sample) {
              if constexpr (std::is_unsigned_v<Sample>) {
                if (way == Shrinking::Mode) return reduceCells<Sample>(halving, Mode());
              }
              reduceCells<Sample>(halving, Mean());
            });
}

}  // namespace gput::io::zarr
