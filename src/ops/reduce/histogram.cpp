#include "ops/reduce/histogram.h"

#include <cstring>

#include "base/error.h"
#include "kernels/reduce/histogram.h"
#include "ops/levels.h"
#include "ops/partials.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

constexpr int64_t kMostLocalBins = 8192;
constexpr int64_t kMostGpuRows = 16;

// From here on, a CPU does better to count each value of a narrow type, and to bin those.
constexpr int64_t kLeastSamplesForPatterns = 1 << 18;

class Counter : public Sweep {
 public:
  Counter(const Header& input, const Levels& levels, KeyDigit digit)
      : Sweep(input),
        type_(input.type),
        levels_(levels),
        digit_(digit),
        bins_(static_cast<int64_t>(levels.count)),
        suitsPatterns_(sizeOf(type_) <= 2 && digit.isUsed == 0 &&
                       input.sampleCount() >= kLeastSamplesForPatterns),
        found_{std::vector<uint64_t>(bins_)} {}

  void run(gpu::Device& device, const Work& work) override {
    const Tile& slab = work.inputs[0];
    const bool isCpu = device.traits().cpuTraversal;
    const int64_t rows = isCpu ? 2 * device.info().computeUnits : kMostGpuRows;
    const bool byPatterns = isCpu && suitsPatterns_;
    const int64_t rowLength = (byPatterns ? int64_t{1} << 8 * sizeOf(type_) : bins_) + 1;
    if (!counts_) counts_ = device.filled(rows * rowLength * int64_t{sizeof(uint32_t)}, 0);
    const gpu::LaunchGrid grid = sharedGrid(device, slab.count(), isCpu ? 1 : 6);
    if (byPatterns) {
      device.launch(histogramProgram(), "countPatterns", grid,
                    {slab.buffer, type_, slab.count(), counts_});
    } else {
      const int64_t localBins =
          isCpu ? 1
                : std::min({bins_, kMostLocalBins,
                            device.info().localMemoryBytes / 2 / int64_t{sizeof(uint32_t)}});
      device.launch(histogramProgram(), "histogram", grid,
                    {slab.buffer, type_, slab.count(), counts_, static_cast<int32_t>(rows), levels_,
                     digit_, gpu::LocalMemory{localBins * int64_t{sizeof(uint32_t)}},
                     static_cast<int32_t>(localBins)});
    }
    // Counts stay on the device until another slab might make them overflow.
    counted_ += slab.count();
    if (!work.isLast && counted_ <= INT32_MAX) return;
    counted_ = 0;
    partials_.add<uint32_t>(device, std::exchange(counts_, nullptr), rows * rowLength,
                            [=, this](const std::vector<uint32_t>& values) {
                              for (auto row = values.begin(); row != values.end();
                                   row += rowLength) {
                                addRow({row, row + rowLength - 1}, byPatterns);
                              }
                            });
  }

  Histogram value() {
    partials_.flush();
    return found_;
  }

 private:
  void addRow(std::span<const uint32_t> row, bool byPatterns) {
    std::vector<uint64_t>& totals = found_.counts;
    if (!byPatterns) {
      std::ranges::transform(row, totals, totals.begin(), std::plus());
      return;
    }
    const double highest = highestValue(type_);
    for (size_t bits = 0; bits < row.size(); ++bits) {
      if (row[bits] == 0) continue;
      auto value = static_cast<double>(bits);
      if (value > highest) value -= static_cast<double>(row.size());
      if (value >= levels_.low && value <= levels_.high)
        totals[levelOf(value, levels_)] += row[bits];
    }
  }

  SampleType type_;
  Levels levels_;
  KeyDigit digit_;
  int64_t bins_;
  bool suitsPatterns_;
  Histogram found_;
  gpu::Buffer counts_;
  int64_t counted_ = 0;
  Partials partials_;
};

}  // namespace

void Histogram::merge(const Histogram& other) {
  std::ranges::transform(counts, other.counts, counts.begin(), std::plus());
}

Histogram findHistogram(Graph& graph, Array input, double low, double high, int64_t bins,
                        Scope scope) {
  const Levels levels = makeLevels(low, high, static_cast<double>(bins));
  return graph.evaluate(Counter(input->header(), levels, KeyDigit{}), {&input, 1}, scope);
}

Array histogram(Graph& graph, Array input, double low, double high, int64_t bins, SampleType type,
                bool saturates) {
  const Histogram found = findHistogram(graph, input, low, high, bins);
  if (const uint64_t most = std::ranges::max(found.counts);
      !saturates && static_cast<double>(most) > highestValue(type)) {
    throw Error("{} cannot hold the count {}; give a wider type with -t", shortName(type), most);
  }
  Header output{.type = type, .content = input->header().content};
  output.recordOperation("histo", std::to_string(bins));
  output.axes = {{.size = bins,
                  .min = low,
                  .max = high,
                  .centering = Centering::Cell,
                  .kind = "domain",
                  .label = output.content}};
  std::vector<std::byte> samples(output.byteCount());
  visitType(type, [&]<class Sample>(Sample) {
    for (int64_t bin = 0; bin < bins; ++bin) {
      const auto count =
          static_cast<Sample>(std::min(static_cast<double>(found.counts[bin]), highestValue(type)));
      std::memcpy(&samples[bin * sizeof count], &count, sizeof count);
    }
  });
  return graph.addSamples(std::move(output), std::move(samples), input->name);
}

Histogram countKeys(Graph& graph, Array input, uint64_t first, int shift, int64_t bins) {
  const Levels levels{.count = static_cast<double>(bins)};
  return graph.evaluate(Counter(input->header(), levels, KeyDigit{first, shift, 1}), {&input, 1});
}

}  // namespace gput::ops
