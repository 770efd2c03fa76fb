#include "io/formats/gif/nearest_colour.h"

#include <algorithm>
#include <climits>
#include <utility>

namespace gput::io {

NearestColour::NearestColour(Palette palette)
    : palette_(std::move(palette)), candidates_(kCellsAcross * kCellsAcross * kCellsAcross) {
  // Every slot starts with the answer for black, so none needs a mark for being empty.
  cache_.assign(size_t{1} << kCacheBits, search({0, 0, 0}));
}

uint8_t NearestColour::search(Rgb colour) {
  size_t cell = 0;
  for (const uint8_t level : colour) cell = cell * kCellsAcross + level / kCellSide;
  std::vector<uint8_t>& candidates = candidates_[cell];
  if (candidates.empty()) candidates = candidatesAround(colour);

  int best = INT_MAX;  // a squared distance above its index
  for (const uint8_t index : candidates) {
    const Rgb& entry = palette_[index];
    const int red = entry[0] - colour[0];
    const int green = entry[1] - colour[1];
    const int blue = entry[2] - colour[2];
    best = std::min(best, (red * red + green * green + blue * blue) << 8 | index);
  }
  return static_cast<uint8_t>(best);
}

// An entry cannot win if all of the cell is further from it than from some other entry.
std::vector<uint8_t> NearestColour::candidatesAround(Rgb colour) const {
  std::array<int, kPaletteSize> leastSquares{};
  int bound = INT_MAX;
  for (size_t index = 0; index < palette_.size(); ++index) {
    int mostSquares = 0;
    for (size_t channel = 0; channel < 3; ++channel) {
      const int toLow = colour[channel] / kCellSide * kCellSide - palette_[index][channel];
      const int toHigh = toLow + kCellSide - 1;
      const int least = std::clamp(0, toLow, toHigh);
      leastSquares[index] += least * least;
      mostSquares += std::max(toLow * toLow, toHigh * toHigh);
    }
    bound = std::min(bound, mostSquares);
  }
  std::vector<uint8_t> candidates;
  for (size_t index = 0; index < palette_.size(); ++index) {
    if (leastSquares[index] <= bound) candidates.push_back(static_cast<uint8_t>(index));
  }
  return candidates;
}

}  // namespace gput::io
