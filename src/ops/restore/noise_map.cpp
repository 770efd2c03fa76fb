#include "ops/restore/noise_map.h"

#include <algorithm>
#include <cmath>

namespace gput::ops {
namespace {

constexpr size_t kFewestQuietInCell = 8;
constexpr double kMostCellGain = 64;
constexpr double kMostCellStep = 2;

// The high energy that the bins predict at a brightness.
double expectedHighAt(double mean, const std::vector<BlockBands>& bins) {
  const auto above = std::ranges::upper_bound(bins, mean, {}, &BlockBands::mean);
  if (above == bins.begin()) return above->high;
  if (above == bins.end()) return bins.back().high;
  const BlockBands& below = *(above - 1);
  return std::lerp(below.high, above->high, (mean - below.mean) / (above->mean - below.mean));
}

// Returns how far a cell's noise exceeds the prediction, by which its blocks' energies are divided.
// NaN if its blocks are too few, or their spectrum is too steep to be white noise.
double excessOfCell(std::vector<BlockBands>& cell) {
  constexpr double kMostMiddleToHigh = 1.15, kMostLowToHigh = 3;
  constexpr double kChanceExcess = 1.25;
  if (cell.size() < 2 * kFewestQuietInCell) return NAN;
  std::ranges::stable_sort(cell, {}, &BlockBands::low);
  cell.resize(std::max(kFewestQuietInCell, cell.size() / 3));
  double low = 0, middle = 0, high = 0;
  for (const BlockBands& own : cell) {
    low += own.low;
    middle += own.middle;
    high += own.high;
  }
  if (middle > kMostMiddleToHigh * high || low > kMostLowToHigh * high) return NAN;
  const double excess = high / static_cast<double>(cell.size());
  // It rises from 1 twice as fast, until it is the excess itself.
  return std::clamp(1 + 2 * (excess - kChanceExcess), 1.0, std::clamp(excess, 1.0, kMostCellGain));
}

// Returns, sorted, the values other than NaN of the cells that share a face with one.
std::vector<double> knownNeighboursOf(int64_t cell, const std::vector<double>& values,
                                      const std::array<int64_t, 3>& cells) {
  std::vector<double> known;
  for (int64_t i = 0, stride = 1; i < 3; stride *= cells[i++]) {
    for (const int64_t step : {-1, 1}) {
      const int64_t place = cell / stride % cells[i] + step;
      if (place < 0 || place >= cells[i] || std::isnan(values[cell + step * stride])) continue;
      known.push_back(values[cell + step * stride]);
    }
  }
  std::ranges::sort(known);
  return known;
}

}  // namespace

void mapNoise(Noise& noise, const std::vector<BlockBands>& blocks,
              const std::vector<BlockBands>& bins, const std::array<int64_t, 3>& counts) {
  constexpr int64_t kFewestCellBlocks = 64;
  std::array<int64_t, 3>& cells = noise.cells;
  while (counts[0] * counts[1] * counts[2] >=
         3 * kFewestCellBlocks / 2 * cells[0] * cells[1] * cells[2]) {
    size_t longest = 0;
    for (size_t i = 1; i < 3; ++i) {
      if (counts[i] * cells[longest] > counts[longest] * cells[i]) longest = i;
    }
    ++cells[longest];
  }
  std::vector<std::vector<BlockBands>> members(cells[0] * cells[1] * cells[2]);
  for (const BlockBands& own : blocks) {
    const double expected = expectedHighAt(own.mean, bins);
    if (own.isPartlyFlat || expected == 0) continue;
    int64_t cell = 0;
    for (int64_t i = 0, rest = own.number, stride = 1; i < 3;
         rest /= counts[i], stride *= cells[i++])
      cell += (2 * (rest % counts[i]) + 1) * cells[i] / (2 * counts[i]) * stride;
    members[cell].push_back({0, own.low / expected, own.middle / expected, own.high / expected});
  }
  std::vector<double> found(members.size());
  for (size_t i = 0; i < found.size(); ++i) found[i] = excessOfCell(members[i]);

  // Noise changes slowly, so a cell that stands out from its neighbours holds fine texture.
  std::vector<double> bounded(found.size(), NAN);
  for (int64_t cell = 0; cell < std::ssize(found); ++cell) {
    const std::vector<double> near = knownNeighboursOf(cell, found, cells);
    if (near.empty() || std::isnan(found[cell])) continue;
    bounded[cell] = std::min(found[cell], kMostCellStep * near[(near.size() - 1) / 2]);
  }
  // A cell that cannot tell follows its neighbours that can.
  noise.gains.resize(found.size());
  for (int64_t cell = 0; cell < std::ssize(found); ++cell) {
    const std::vector<double> near = knownNeighboursOf(cell, bounded, cells);
    const double usual = near.empty() ? 1 : near[(near.size() - 1) / 2];
    noise.gains[cell] = static_cast<float>(std::isnan(bounded[cell]) ? usual : bounded[cell]);
  }
  if (std::ranges::max(noise.gains) > 1) return;
  cells = {1, 1, 1};
  noise.gains = {1};
}

}  // namespace gput::ops
