// A calculated PSF falls all the way to its border, or is all but 0 there. A measured one levels
// off at the camera's offset, or in noise, and that background may outweigh the bead many times.

#include "ops/restore/bead.h"

#include <algorithm>
#include <cmath>

namespace gput::ops {
namespace {

// Shorter axes have no room for a background.
constexpr int64_t kLeastBeadAxis = 9;

// Returns, sorted, the values whose distance from the middle is in a range. The border is at 1.
std::vector<double> shellOf(const Psf& psf, const std::vector<double>& values, double from,
                            double to) {
  std::vector<double> shell;
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    const std::array<int64_t, 3> place = psf.placeOf(i);
    double distance = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      const int64_t last = psf.sizes[axis] - 1;
      if (psf.sizes[axis] < kLeastBeadAxis) continue;
      distance = std::max(distance, static_cast<double>(std::abs(2 * place[axis] - last)) /
                                        static_cast<double>(last));
    }
    if (distance >= from && distance <= to) shell.push_back(values[i]);
  }
  std::ranges::sort(shell);
  return shell;
}

double percentileOf(const std::vector<double>& sorted, size_t percent) {
  return sorted[(sorted.size() - 1) * percent / 100];
}

bool hasLevelBackground(const Psf& psf) {
  const std::vector<double> outer = shellOf(psf, psf.values, 0.85, 1);
  const std::vector<double> inner = shellOf(psf, psf.values, 0.55, 0.75);
  if (outer.empty() || inner.empty()) return false;
  const double level = percentileOf(outer, 50);
  const double spread = percentileOf(outer, 80) - percentileOf(outer, 20);
  double total = 0;
  for (const double value : psf.values) total += std::abs(value);
  const bool matters =
      (std::abs(level) + spread) * static_cast<double>(psf.values.size()) > total / 100;
  const bool isLevel =
      std::abs(percentileOf(inner, 50) - level) <= (std::abs(level) + 2 * spread) / 16;
  // In a tight crop, the bead's tails raise the median, but not yet a camera's offset.
  const double offset = percentileOf(outer, 20);
  const bool hasOffset =
      2 * offset >= level && std::abs(percentileOf(inner, 20) - offset) < offset / 4;
  return matters && (isLevel || hasOffset) && std::ranges::max(psf.values) > level + 5 * spread;
}

// Calls `visit` with the index of each voxel that shares a face with one.
template <class Visitor>
void forEachFaceNeighbour(const Psf& psf, int64_t index, const Visitor& visit) {
  const std::array<int64_t, 3> place = psf.placeOf(index);
  int64_t stride = 1;
  for (size_t axis = 0; axis < 3; stride *= psf.sizes[axis++]) {
    if (place[axis] > 0) visit(index - stride);
    if (place[axis] + 1 < psf.sizes[axis]) visit(index + stride);
  }
}

// A median of three along x and then y comes first, so that a hot pixel is not taken for the bead.
std::vector<double> smoothedValues(const Psf& psf) {
  std::vector<double> values = psf.values;
  for (size_t axis = 0; axis < 2; ++axis) {
    if (psf.sizes[axis] < 3) continue;
    const std::vector<double> before = values;
    const int64_t stride = axis == 0 ? 1 : psf.sizes[0];
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      const int64_t place = psf.placeOf(i)[axis];
      const int64_t middle =
          i + (std::clamp<int64_t>(place, 1, psf.sizes[axis] - 2) - place) * stride;
      const auto [low, high] = std::minmax(before[middle - stride], before[middle + stride]);
      values[i] = std::clamp(before[middle], low, high);
    }
  }
  for (int round = 0; round < 3; ++round) {
    const std::vector<double> before = values;
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      forEachFaceNeighbour(psf, i, [&](int64_t j) { values[i] += (before[j] - before[i]) / 7; });
    }
  }
  return values;
}

Psf withoutPadding(Psf psf) {
  Box box{{{psf.sizes[0], 0}, {psf.sizes[1], 0}, {psf.sizes[2], 0}}};
  for (int64_t i = 0; i < std::ssize(psf.values); ++i) {
    if (psf.values[i] == 0) continue;
    const std::array<int64_t, 3> place = psf.placeOf(i);
    for (size_t axis = 0; axis < 3; ++axis)
      box[axis] = box[axis].hull({place[axis], place[axis] + 1});
  }
  if (!box[0].empty()) psf.crop(box);
  return psf;
}

// True for photon counts on no background: whole numbers that rise and fall many times, where a
// calculated PSF falls steadily from its peak.
bool isCounted(const Psf& psf) {
  int64_t lit = 0, dips = 0;
  for (int64_t i = 0; i < std::ssize(psf.values); ++i) {
    if (psf.values[i] != std::floor(psf.values[i])) return false;
    lit += psf.values[i] > 0 ? 1 : 0;
    if (psf.placeOf(i)[0] == 0 || psf.placeOf(i)[0] + 1 == psf.sizes[0]) continue;
    dips += psf.values[i] < std::min(psf.values[i - 1], psf.values[i + 1]) ? 1 : 0;
  }
  const auto peak = std::ranges::max(psf.values);
  const auto bright =
      std::ranges::count_if(psf.values, [&](double value) { return 2 * value > peak; });
  return psf.sizes[0] >= kLeastBeadAxis && dips > 4 + lit / 100 && 4 * bright < lit;
}

}  // namespace

std::optional<double> isolateBead(Psf& psf) {
  if (Psf inner = withoutPadding(psf); hasLevelBackground(inner)) {
    psf = std::move(inner);
  } else if (!isCounted(psf)) {
    return std::nullopt;
  }
  const std::vector<double> smooth = smoothedValues(psf);
  const std::vector<double> outer = shellOf(psf, smooth, 0.85, 1);
  const double level = percentileOf(outer, 50);
  // About three standard deviations.
  const double threshold = level + 3 * (percentileOf(outer, 84) - level);

  const int64_t peak = std::ranges::max_element(smooth) - smooth.begin();
  std::vector<bool> isBead(smooth.size());
  isBead[peak] = true;
  for (std::vector<int64_t> front{peak}; !front.empty();) {
    const int64_t index = front.back();
    front.pop_back();
    forEachFaceNeighbour(psf, index, [&](int64_t next) {
      if (isBead[next] || smooth[next] <= threshold) return;
      isBead[next] = true;
      front.push_back(next);
    });
  }
  for (size_t i = 0; i < smooth.size(); ++i) psf.values[i] = isBead[i] ? psf.values[i] - level : 0;

  // The centroid of the upper half is steadier than the peak.
  const double half = (smooth[peak] + level) / 2;
  std::array<double, 3> moments{};
  double mass = 0;
  for (int64_t i = 0; i < std::ssize(smooth); ++i) {
    if (!isBead[i] || smooth[i] < half) continue;
    mass += smooth[i] - half;
    for (size_t axis = 0; axis < 3; ++axis)
      moments[axis] += (smooth[i] - half) * static_cast<double>(psf.placeOf(i)[axis]);
  }
  if (mass == 0) return level;
  for (size_t axis = 0; axis < 3; ++axis) psf.centre[axis] = std::llround(moments[axis] / mass);
  return level;
}

}  // namespace gput::ops
