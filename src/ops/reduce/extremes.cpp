#include "ops/reduce/extremes.h"

#include "ops/partials.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

class ExtremesFinder : public Sweep {
 public:
  ExtremesFinder(const Header& input, const Extremes& known)
      : Sweep(input), type_(input.type), found_(known) {}

  void run(gpu::Device& device, const Work& work) override {
    const Tile& slab = work.inputs[0];
    const gpu::LaunchGrid grid = sharedGrid(device, slab.count());
    const int64_t count = 3 * grid.items[0];
    const gpu::Buffer found = device.allocate(count * sizeOf(type_));
    device.launch(extremesProgram(), "extremes", grid, {slab.buffer, type_, slab.count(), found});
    visitType(type_, [&]<class Sample>(Sample) {
      partials_.add<Sample>(device, found, count, [this](const std::vector<Sample>& values) {
        for (size_t i = 0; i < values.size(); i += 3) {
          found_.foundNonFinite |= values[i + 2] != 0;
          if (values[i] > values[i + 1]) continue;
          found_.merge(
              {static_cast<long double>(values[i]), static_cast<long double>(values[i + 1])});
        }
      });
    });
  }

  Extremes value() {
    partials_.flush();
    return found_;
  }

 private:
  SampleType type_;
  Extremes found_;
  Partials partials_;
};

}  // namespace

void Extremes::merge(const Extremes& other) {
  // Adding 0 turns -0 into 0, so the order of the partials cannot show.
  least = std::min(least, other.least + 0);
  greatest = std::max(greatest, other.greatest + 0);
  foundNonFinite |= other.foundNonFinite;
}

Extremes findExtremes(Graph& graph, Array input, Scope scope, const Extremes& known) {
  return graph.evaluate(ExtremesFinder(input->header(), known), {&input, 1}, scope);
}

}  // namespace gput::ops
