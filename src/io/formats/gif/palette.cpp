#include "io/formats/gif/palette.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/formats/gif/nearest_colour.h"

namespace gput::io {
namespace {

struct WeightedColour {
  Rgb colour;
  int64_t weight;
};

// Weighing by the root of the count keeps large areas from starving highlights and small parts.
std::vector<WeightedColour> weighColours(const ColourHistogram& histogram) {
  std::vector<WeightedColour> colours;
  for (const ColourSum& bin : histogram.bins()) {
    colours.push_back({bin.mean(), std::llround(std::sqrt(static_cast<double>(bin.weight)))});
  }
  return colours;
}

// All sums are whole numbers, so the order of the members does not matter.
class ColourCluster {
 public:
  explicit ColourCluster(std::span<WeightedColour> members) : members_(members) {
    for (const auto& [colour, weight] : members_) total_.add(colour, weight);
    const Rgb centre = mean();
    for (const auto& [colour, weight] : members_) {
      for (size_t channel = 0; channel < 3; ++channel) {
        const int offset = colour[channel] - centre[channel];
        squares_[channel] += weight * offset * offset;
      }
    }
  }

  [[nodiscard]] Rgb mean() const { return total_.mean(); }
  [[nodiscard]] int64_t squaredError() const { return squares_[0] + squares_[1] + squares_[2]; }

  // Cuts the widest channel at its mean, and returns the upper part. The error must not be 0.
  ColourCluster split() {
    const size_t channel = std::ranges::max_element(squares_) - squares_.begin();
    const auto cut = std::partition(members_.begin(), members_.end(), [&](const auto& member) {
      return member.colour[channel] * total_.weight < total_.sums[channel];
    });
    const ColourCluster upper({cut, members_.end()});
    *this = ColourCluster({members_.begin(), cut});
    return upper;
  }

 private:
  std::span<WeightedColour> members_;
  ColourSum total_;
  std::array<int64_t, 3> squares_{};
};

// There must be more than `count` colours, all different.
Palette meansOfClusters(std::span<WeightedColour> colours, size_t count) {
  std::vector clusters{ColourCluster(colours)};
  while (clusters.size() < count) {
    clusters.push_back(
        std::ranges::max_element(clusters, {}, &ColourCluster::squaredError)->split());
  }
  Palette means(count);
  std::ranges::transform(clusters, means.begin(), &ColourCluster::mean);
  return means;
}

// One round of k-means. The first `fixed` entries stay.
void recentrePalette(Palette& palette, size_t fixed, std::span<const WeightedColour> colours) {
  NearestColour nearest(palette);
  std::vector<ColourSum> totals(palette.size());
  for (const auto& [colour, weight] : colours) totals[nearest(colour)].add(colour, weight);
  for (size_t index = fixed; index < palette.size(); ++index) {
    if (totals[index].weight > 0) palette[index] = totals[index].mean();
  }
}

}  // namespace

void ColourHistogram::add(std::span<const Rgb> pixels) {
  for (size_t start = 0, end = 0; start < pixels.size(); start = end) {
    const uint32_t colour = packRgb(pixels[start]);
    while (end < pixels.size() && packRgb(pixels[end]) == colour) ++end;
    addRun(pixels[start], static_cast<int64_t>(end - start));
  }
}

Palette ColourHistogram::extremes() const {
  Palette present;
  if (hasBlack_) present.push_back({0, 0, 0});
  if (hasWhite_) present.push_back({255, 255, 255});
  return present;
}

std::vector<ColourSum> ColourHistogram::bins() const {
  std::vector<ColourSum> sorted;
  sorted.reserve(bins_.size());
  for (const auto& entry : bins_) sorted.push_back(entry.second);
  std::ranges::sort(sorted, {}, [](const ColourSum& bin) { return packRgb(bin.mean()); });
  return sorted;
}

void ColourHistogram::addRun(Rgb colour, int64_t length) {
  constexpr size_t kMostBins = 1 << 15;
  const uint32_t packed = packRgb(colour);
  if (packed == 0) {
    hasBlack_ = true;
  } else if (packed == 0xffffff) {
    hasWhite_ = true;
  } else {
    bins_[packed & keptBits_].add(colour, length);
    while (bins_.size() > kMostBins) widenBins();
  }
}

// Drops one more low bit of each channel.
void ColourHistogram::widenBins() {
  keptBits_ &= keptBits_ << 1 & 0xfefefe;
  for (const auto& [key, bin] : std::exchange(bins_, {})) bins_[key & keptBits_].add(bin);
}

Palette choosePalette(const ColourHistogram& histogram) {
  constexpr int kRounds = 4;
  Palette palette = histogram.extremes();
  const size_t fixed = palette.size();
  std::vector<WeightedColour> colours = weighColours(histogram);
  if (fixed + colours.size() <= kPaletteSize) {
    for (const WeightedColour& each : colours) palette.push_back(each.colour);
    return palette;
  }
  for (const Rgb mean : meansOfClusters(colours, kPaletteSize - fixed)) palette.push_back(mean);
  for (int round = 0; round < kRounds; ++round) recentrePalette(palette, fixed, colours);
  return palette;
}

}  // namespace gput::io
