#include "ops/reduce/comparison.h"

#include "array/axes/axes.h"
#include "kernels/reduce/diff.h"
#include "ops/partials.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

// What both kernels take.
class Comparison {
 public:
  Comparison(std::span<const Array> pair, Tolerance tolerance)
      : whole(Box::whole(pair[0]->header())),
        isPossible(whole == Box::whole(pair[1]->header())),
        tolerance_(tolerance),
        types_{pair[0]->header().type, pair[1]->header().type} {}

  template <class LaunchGrid>
  void launch(gpu::Device& device, const std::string& kernel, const LaunchGrid& grid,
              const Work& work, std::vector<gpu::Argument> arguments) const {
    arguments.insert(arguments.begin(),
                     {work.inputs[0].buffer, types_[0], work.inputs[1].buffer, types_[1],
                      work.inputs[0].count(), tolerance_.absolute, tolerance_.relative});
    device.launch(diffProgram(), kernel, grid, arguments);
  }

  Box whole;
  bool isPossible;

 private:
  Tolerance tolerance_;
  std::array<SampleType, 2> types_;
};

class DifferenceFinder : public Sweep {
 public:
  DifferenceFinder(const Header& shape, Comparison comparison)
      : Sweep(shape, 2), comparison_(std::move(comparison)) {}

  void run(gpu::Device& device, const Work& work) override {
    const gpu::LaunchGrid grid = sharedGrid(device, work.inputs[0].count());
    const gpu::Buffer found = device.allocate(grid.items[0] * int64_t{sizeof(GroupDifference)});
    comparison_.launch(device, "compare", grid, work, {found});
    const int64_t start = comparison_.whole.offsetOf(work.part.share);
    partials_.add<GroupDifference>(
        device, found, grid.items[0], [this, start](const auto& findings) {
          for (const auto& [gap, at, differing] : findings) {
            found_.count += differing;
            if (gap > found_.largestGap ||
                (gap == found_.largestGap && start + at < found_.firstLargest)) {
              found_.largestGap = gap;
              found_.firstLargest = start + at;
            }
          }
        });
  }

  Differences value() {
    partials_.flush();
    return found_;
  }

 private:
  Comparison comparison_;
  Differences found_;
  Partials partials_;
};

class DifferencePicture : public Node {
 public:
  DifferencePicture(const Header& shape, Comparison comparison)
      : comparison_(std::move(comparison)) {
    const std::vector<size_t> spatial = Axes(shape).space;
    output = makeHeader(SampleType::UChar, {1, 1});
    for (size_t i = 0; i < std::min<size_t>(2, spatial.size()); ++i) {
      output.axes[i].size = shape.axes[spatial[i]].size;
      strides_[i] = shape.stride(spatial[i]);
    }
    tilePreferences.wholeAxes = {0, 1};
  }

  [[nodiscard]] Parts parts(const Box&, PartSize size) const override {
    if (!comparison_.isPossible) return {1, [](int64_t) { return Part{}; }};
    return slabsOf(comparison_.whole, size.preferred, 0, 2);
  }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& out = work.output;
    if (work.isFirst) {
      device.copy(device.filled(out.count(), comparison_.isPossible ? 0 : ~0U), out.buffer,
                  {out.count()});
    }
    if (!comparison_.isPossible) return;
    comparison_.launch(device, "markDifferences", gpu::Samples{work.inputs[0].count()}, work,
                       {out.buffer, comparison_.whole.offsetOf(work.part.share), strides_[0],
                        output.axes[0].size, strides_[1], output.axes[1].size});
  }

 private:
  Comparison comparison_;
  std::array<int64_t, 2> strides_{1, 1};
};

}  // namespace

std::optional<Differences> compare(Graph& graph, std::span<const Array> pair, Tolerance tolerance) {
  const Comparison comparison(pair, tolerance);
  if (!comparison.isPossible) return std::nullopt;
  return graph.evaluate(DifferenceFinder(pair[0]->header(), comparison), pair);
}

Array markDifferences(Graph& graph, std::span<const Array> pair, Tolerance tolerance) {
  return graph.add(
      std::make_shared<DifferencePicture>(pair[0]->header(), Comparison(pair, tolerance)), pair);
}

}  // namespace gput::ops
