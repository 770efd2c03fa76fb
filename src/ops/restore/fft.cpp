#include "ops/restore/fft.h"

#include <bit>
#include <complex>
#include <numbers>

#include "ops/programs.h"

namespace gput::ops {
namespace {

constexpr int64_t kFftCellBytes = FFT_WIDTH * sizeof(std::complex<float>);

// Appends exp(i * angle * k) for k below `count`, and returns where they start.
int32_t addTurns(std::vector<std::complex<float>>& table, double angle, int64_t count) {
  const auto first = static_cast<int32_t>(table.size());
  table.reserve(first + count);
  for (int64_t k = 0; k < count; ++k)
    table.emplace_back(std::polar(1.0, angle * static_cast<double>(k)));
  return first;
}

FftAxis planAxis(std::vector<std::complex<float>>& table, int64_t length) {
  const std::vector<int> radices = fftRadices(length).value();
  FftAxis axis{
      .length = static_cast<int32_t>(length),
      .turns = addTurns(table, -2 * std::numbers::pi / static_cast<double>(length), length),
      .stages = static_cast<int32_t>(radices.size())};
  for (size_t i = 0; i < radices.size(); ++i) axis.radices |= radices[i] << 4 * i;
  return axis;
}

int64_t fftPitchFor(const std::array<int64_t, 3>& sizes) { return (sizes[1] / 2) | 1; }

int64_t fftRowsFor(const std::array<int64_t, 3>& sizes) {
  return roundUp(fftPitchFor(sizes) * sizes[2], FFT_WIDTH);
}

}  // namespace

std::optional<std::vector<int>> fftRadices(int64_t length) {
  std::optional<std::vector<int>> best;
  // A 6 may save a stage, or else cost one by breaking up an 8.
  for (int64_t sixes = 0, rest = length;; ++sixes, rest /= 6) {
    std::vector<int> radices(sixes, 6);
    int64_t left = rest;
    for (const int radix : {8, 5, 4, 3, 2}) {
      for (; left % radix == 0; left /= radix) radices.push_back(radix);
    }
    if (left != 1) return std::nullopt;
    // The last stage has no turns, which saves most with the greatest radix.
    std::ranges::sort(radices);
    if (!best || radices.size() <= best->size()) best = radices;
    if (rest % 6 != 0) return best;
  }
}

BlockFft::BlockFft(gpu::Device& device, const std::array<int64_t, 3>& sizes)
    : device_(device), program_(fftProgram()) {
  std::vector<std::complex<float>> table;
  block_ = {
      .x = planAxis(table, sizes[0]),
      .y = planAxis(table, sizes[1] / 2),
      .z = planAxis(table, sizes[2]),
      .pitch = static_cast<int32_t>(fftPitchFor(sizes)),
      .rows = static_cast<int32_t>(fftRowsFor(sizes)),
      .twists = addTurns(table, std::numbers::pi / static_cast<double>(sizes[1]), sizes[1] / 2)};
  table_ = device.table(table);
}

int64_t BlockFft::bytesFor(const std::array<int64_t, 3>& sizes) {
  return sizes[0] / FFT_WIDTH * fftRowsFor(sizes) * kFftCellBytes;
}

void BlockFft::step(const BlockBuffers& buffers, int32_t step) const {
  const int64_t strips = block_.x.length / FFT_WIDTH;
  const auto alongZ = [&](bool isWayBack) {
    if (block_.z.length == 1) return;
    launch("transformAlongZ", block_.z, strips * block_.y.length,
           {buffers.spectrum, table_, block_, int32_t{isWayBack}});
  };
  alongZ(true);
  launch(
      "stepAlongY", block_.y, strips * block_.z.length,
      {buffers.spectrum, buffers.data, buffers.estimate, buffers.coverage, table_, block_, step});
  alongZ(false);
}

void BlockFft::filter(const BlockBuffers& buffers, int32_t action) const {
  launch("filterAlongX", block_.x, block_.rows / FFT_WIDTH,
         {buffers.spectrum, buffers.response, table_, block_, action});
}

void BlockFft::launch(const std::string& kernel, const FftAxis& axis, int64_t items,
                      std::vector<gpu::Argument> arguments) const {
  gpu::LaunchGrid grid{{items, 1, 1}};
  int64_t rowBytes = kFftCellBytes;
  if (!device_.traits().cpuTraversal) {
    const int64_t most = std::min<int64_t>(256, device_.largestGroup(program_, kernel));
    int64_t lines = std::min<int64_t>(FFT_WIDTH, most);
    const auto bytesOfRow = [&] { return (lines | 1) * kFftCellBytes / FFT_WIDTH; };
    // A driver keeps a little of the local memory for itself.
    while (lines > 1 && bytesOfRow() * axis.length > device_.info().localMemoryBytes - 128)
      lines /= 2;
    const int64_t workers = std::min(most / lines, ceilDiv(axis.length, 4));
    grid = {{items * FFT_WIDTH, workers, 1}, {lines, workers, 1}};
    rowBytes = bytesOfRow();
  }
  arguments.emplace_back(gpu::LocalMemory{rowBytes * axis.length});
  device_.launch(program_, kernel, grid, arguments);
}

}  // namespace gput::ops
