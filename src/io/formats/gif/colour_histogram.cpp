#include "io/formats/gif/colour_histogram.h"

#include <algorithm>
#include <utility>

namespace gput::io {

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

}  // namespace gput::io
