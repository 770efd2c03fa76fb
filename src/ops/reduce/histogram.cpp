#include "ops/reduce/histogram.h"

#include "ops/levels.h"
#include "ops/partials.h"

namespace gput::ops {
namespace {

class Counter : public Reduction<Histogram> {
 public:
  Counter(const Header& input, double low, double high, int64_t bins)
      : Reduction(input),
        type_(input.type),
        levels_(makeLevels(low, high, static_cast<double>(bins))),
        found_{std::vector<uint64_t>(bins)} {}

  void run(gpu::Device& device, const Work& work) override {
    const Tile& slab = work.inputs[0];
    const gpu::Grid grid = sharedGrid(device, slab.count());
    const auto rows = static_cast<int32_t>(device.traits().cpuTraversal ? grid.items[0] : 16);
    const int64_t bins = std::ssize(found_.counts);
    const int64_t count = rows * (bins + 1);
    const gpu::Buffer counts = device.filled(count * int64_t{sizeof(uint32_t)}, 0);
    device.launch(levelProgram("reduce/histogram", levels_, type_), "histogram", grid,
                  {slab.buffer, slab.count(), counts, rows, levels_});
    partials_.add<uint32_t>(
        device, counts, count, [this, bins](const std::vector<uint32_t>& values) {
          const auto totals = found_.counts.begin();
          for (auto row = values.begin(); row != values.end(); row += bins + 1) {
            std::transform(row, row + bins, totals, totals, std::plus());
          }
        });
  }

  Histogram value() override {
    partials_.flush();
    return found_;
  }

 private:
  SampleType type_;
  Levels levels_;
  Histogram found_;
  Partials partials_;
};

}  // namespace

void Histogram::merge(const Histogram& other) {
  std::ranges::transform(counts, other.counts, counts.begin(), std::plus());
}

Histogram findHistogram(Graph& graph, Array input, double low, double high, int64_t bins,
                        Scope scope) {
  return graph.reduce(std::make_shared<Counter>(input->header(), low, high, bins), {&input, 1},
                      scope);
}

}  // namespace gput::ops
