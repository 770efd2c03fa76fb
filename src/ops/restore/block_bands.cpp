#include "ops/restore/block_bands.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>

namespace gput::ops {
namespace {

class BlockBandMeter {
 public:
  explicit BlockBandMeter(const std::array<int64_t, 3>& block)
      : block_(block), count_(block[0] * block[1] * block[2]), order_(count_), spare_(count_) {
    std::vector<double> frequencies(count_);
    for (int64_t axis = 0, stride = 1; axis < 3; stride *= block[axis++]) {
      const int64_t side = block[axis];
      const auto length = static_cast<double>(side);
      cosines_[axis].resize(side * side);
      for (int64_t i = 0; i < side * side; ++i) {
        const int64_t wave = i % side, place = i / side;
        const double phase = static_cast<double>(wave * (2 * place + 1)) / (2 * length);
        cosines_[axis][i] =
            std::sqrt((wave == 0 ? 1 : 2) / length) * std::cos(std::numbers::pi * phase);
      }
      for (int64_t i = 0; i < count_; ++i)
        frequencies[i] += static_cast<double>(i / stride % side) / length;
    }
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, [&](int64_t i) { return frequencies[i]; });
  }

  // Overwrites the samples. Gives nothing for a block that is not finite.
  std::optional<BlockBands> measure(std::vector<double>& samples, int64_t number) {
    const double first = samples[0];
    int64_t repeats = 0;
    for (int64_t i = 1; i < count_; ++i) repeats += samples[i] == samples[i - 1] ? 1 : 0;
    for (double& sample : samples) sample -= first;
    // Each pass transforms the slowest axis and makes it the fastest.
    for (int axis = 2; axis >= 0; --axis) {
      const int64_t side = block_[axis], lines = count_ / side;
      if (side == 1) continue;
      const double* cosines = cosines_[axis].data();
      for (int64_t line = 0; line < lines; ++line) {
        for (int64_t wave = 0; wave < side; wave += 2) {
          double even = 0, odd = 0;
          for (int64_t place = 0; place < side; ++place) {
            even += samples[place * lines + line] * cosines[place * side + wave];
            odd += samples[place * lines + line] * cosines[place * side + wave + 1];
          }
          spare_[line * side + wave] = even;
          spare_[line * side + wave + 1] = odd;
        }
      }
      samples.swap(spare_);
    }
    const auto energyOf = [&](int64_t begin, int64_t end) {
      double sum = 0;
      for (int64_t i = begin; i < end; ++i) sum += samples[order_[i]] * samples[order_[i]];
      return sum / static_cast<double>(end - begin);
    };
    const int64_t middle = count_ * 5 / 16, high = count_ * 10 / 16;
    const BlockBands bands{first + samples[0] / std::sqrt(static_cast<double>(count_)),
                           energyOf(1, middle),
                           energyOf(middle, high),
                           energyOf(high, count_),
                           number,
                           3 * repeats >= count_};
    if (!std::isfinite(bands.mean + bands.low + bands.middle + bands.high)) return std::nullopt;
    return bands;
  }

 private:
  std::array<int64_t, 3> block_;
  int64_t count_;
  std::array<std::vector<double>, 3> cosines_;
  std::vector<int64_t> order_;
  std::vector<double> spare_;
};

}  // namespace

std::vector<BlockBands> bandsOfMosaic(std::span<const double> mosaic,
                                      const std::array<int64_t, 3>& sizes,
                                      const std::array<int64_t, 3>& block) {
  BlockBandMeter meter(block);
  std::vector<double> samples(block[0] * block[1] * block[2]);
  const int64_t across = sizes[0] / block[0], down = sizes[1] / block[1];
  const int64_t count = across * down * (sizes[2] / block[2]);
  std::vector<BlockBands> blocks;
  blocks.reserve(count);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t left = i % across * block[0], top = i / across % down * block[1];
    const int64_t front = i / across / down * block[2];
    double* next = samples.data();
    for (int64_t z = front; z < front + block[2]; ++z) {
      for (int64_t y = top; y < top + block[1]; ++y)
        next = std::copy_n(&mosaic[(z * sizes[1] + y) * sizes[0] + left], block[0], next);
    }
    if (const auto bands = meter.measure(samples, i)) blocks.push_back(*bands);
  }
  return blocks;
}

}  // namespace gput::ops
