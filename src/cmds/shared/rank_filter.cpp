#include "cmds/shared/rank_filter.h"

#include <cmath>

#include "cmds/shared/median_network.h"
#include "core/error.h"

namespace gput::cmds {
namespace {

using gpu::Buffer;
using gpu::Device;

constexpr int64_t kLargestNetwork = 125;
constexpr int64_t kLargestMedian = 65535;

// A work item takes enough samples to pay for finding its row: several rows on a CPU, and part of
// one on a GPU.
constexpr int64_t kRowsInItem = 16;
constexpr int64_t kGpuColumnsInItem = 32;

// As kernels/rank.cl declares them.
struct Line {
  int64_t size = 1;
  int32_t radius = 0;
  int32_t step = 1;

  [[nodiscard]] int32_t width() const { return 2 * radius + 1; }
  [[nodiscard]] int64_t length() const { return size + 2 * int64_t{radius}; }
};

struct Padded {
  Line x, y, z;
  int64_t firstPlane;
  int32_t width, rows, planes;
  Boundary boundary;
};

gpu::Argument padAs(SampleType type, double pad) {
  if (isFloating(type)) return gpu::scalar(type, pad);
  // The greatest 64-bit integers are not doubles.
  const double highest =
      sizeOf(type) == 8 ? std::nextafter(highestValue(type), 0) : highestValue(type);
  return gpu::scalar(
      type, std::isnan(pad) ? 0 : std::clamp(std::floor(pad + 0.5), lowestValue(type), highest));
}

class RankFilter : public Map {
 public:
  RankFilter(const Header& input, Header result, Rank rank, const std::vector<int64_t>& widths,
             const Edges& edges)
      : type_(input.type), rank_(rank), edges_(edges) {
    output = std::move(result);
    derivation.values = Derivation::Values::Kept;
    for (const int64_t width : widths) {
      derivation.axes.push_back({.becomes = derivation.axes.size(),
                                 .reach = edges.effectOf(static_cast<double>(width - 1) / 2),
                                 .combines = width > 1});
    }
    layOut(input, widths);
    const int64_t window = int64_t{x_.width()} * y_.width() * z_.width();
    if (rank == Rank::Median && window > kLargestMedian) {
      throw Error("a median's window may hold {} samples, not {}", kLargestMedian, window);
    }
    slabAxis_ = {z_.size,
                 z_.size,
                 grain,
                 input.sampleCount() / grain,
                 edges.boundary,
                 [radius = z_.radius](int64_t j) { return Range{j - radius, j + radius + 1}; }};
    goesBack = slabAxis_.wrapsRound() && slabAxis_.totalPlanes == z_.size;

    program_.type("IN", type_)
        .type("OUT", output.type)
        .type("KEY", unsignedOfSize(sizeOf(type_)))
        .type("COUNT", unsignedOfSize(std::max<int64_t>(2, sizeOf(type_))))
        .type("WORK", isFloating(type_) ? type_ : SampleType::Float)
        .define("IS_MAXIMUM", rank == Rank::Max)
        .define("X_IS_FASTEST", x_.step == 1)
        .define("ROWS_IN_ITEM", kRowsInItem)
        .gpuLanes(1);
    if (rank != Rank::Median) {
      program_.define("NETWORK", medianNetwork({1, 1, 1}));
    } else if (window <= kLargestNetwork && edges.boundary != Boundary::Weight) {
      program_.define("NETWORK", medianNetwork({x_.width(), y_.width(), z_.width()}));
    }
  }

  [[nodiscard]] Range needs(size_t, Range made) const override {
    return slabAxis_.needs(made / grain);
  }

  [[nodiscard]] int64_t scratchBytes(Range made, int64_t) const override {
    return 2 * keyBytes(paddedPlanes(made));
  }

  [[nodiscard]] double effort() const override {
    const double window = 1.0 * x_.width() * y_.width() * z_.width();
    return rank_ == Rank::Median ? 1 + window / 4 : 4;
  }

  void apply(Device& device, Slabs inputs, const Slab& made) override {
    const Range planes = paddedPlanes(made.range);
    const Padded shape{x_,
                       y_,
                       z_,
                       planes.begin,
                       static_cast<int32_t>(paddedWidth()),
                       static_cast<int32_t>(paddedRows()),
                       static_cast<int32_t>(planes.size()),
                       edges_.boundary};
    const auto grid = [&](int64_t rows, int64_t depth) {
      constexpr int64_t kMostGroups = 65535;
      return gpu::Samples{ceilDiv(x_.size * x_.step, device.cpu() ? 1 : kGpuColumnsInItem),
                          device.cpu() ? ceilDiv(rows, kRowsInItem) : std::min(rows, kMostGroups),
                          std::min(depth, kMostGroups)};
    };
    Buffer keys = device.allocate(keyBytes(planes));
    device.launch(program_, "padKeys", grid(shape.rows, shape.planes),
                  {inputs[0].buffer, slabAxis_.planesOf(inputs[0]), static_cast<int32_t>(rows_),
                   padAs(type_, edges_.pad), keys, shape});
    if (rank_ != Rank::Median) keys = takeExtremes(device, keys, shape);
    device.launch(
        program_, "pickRank", grid(rows_, ceilDiv(shape.planes - 2 * z_.radius, 2)),
        {keys, shape, made.buffer, static_cast<int32_t>(rows_), made.range.begin / grain});
  }

 private:
  // Sees the array as rows along x, in planes along z, with any other axes interleaved.
  void layOut(const Header& input, const std::vector<int64_t>& widths) {
    std::vector<size_t> filtered;
    for (size_t axis = 0; axis < widths.size(); ++axis) {
      if (widths[axis] > 1) filtered.push_back(axis);
    }
    const auto line = [&](size_t axis, int64_t step) {
      return Line{input.axes[axis].size, static_cast<int32_t>(widths[axis] / 2),
                  static_cast<int32_t>(step)};
    };
    const size_t z = chooseSlabAxis(input, filtered);
    std::erase(filtered, z);
    grain = input.stride(z);
    z_ = line(z, 1);
    x_ = filtered.empty() ? Line{grain} : line(filtered[0], input.stride(filtered[0]));
    const int64_t width = x_.size * x_.step;
    rows_ = grain / width;
    y_ = filtered.size() < 2 ? Line{rows_} : line(filtered[1], input.stride(filtered[1]) / width);
  }

  [[nodiscard]] int64_t paddedWidth() const { return x_.length() * x_.step; }
  [[nodiscard]] int64_t paddedRows() const { return rows_ / y_.size * y_.length(); }

  [[nodiscard]] Range paddedPlanes(Range made) const {
    const auto corner = [&](int64_t plane) {
      return plane / z_.size * z_.length() + plane % z_.size;
    };
    return {corner(made.begin / grain), corner(made.end / grain - 1) + z_.width()};
  }

  [[nodiscard]] int64_t keyBytes(Range planes) const {
    return ((planes.size() + 1) * paddedRows() * paddedWidth() + gpu::Program::kCpuLanes) *
           sizeOf(type_);
  }

  Buffer takeExtremes(Device& device, Buffer keys, const Padded& shape) const {
    const int32_t plane = shape.rows * shape.width;
    int32_t count = shape.planes * plane;
    for (const auto& [line, step] :
         {std::pair(z_, plane), {y_, y_.step * shape.width}, {x_, x_.step}}) {
      if (line.radius == 0) continue;
      count -= 2 * line.radius * step;
      const Buffer next = device.allocate(keyBytes({0, shape.planes}));
      device.launch(program_, "extremeAlong", gpu::Samples{count},
                    {keys, next, count, line.width(), step});
      keys = next;
    }
    return keys;
  }

  SampleType type_;
  Rank rank_;
  Edges edges_;
  Line x_, y_, z_;
  int64_t rows_ = 1;
  SlabAxis slabAxis_;
  gpu::Program program_{"convert", "boundary", "rank"};
};

}  // namespace

std::unique_ptr<Stage> makeRankFilter(const Header& input, Header output, Rank rank,
                                      const std::vector<int64_t>& widths, const Edges& edges) {
  return std::make_unique<RankFilter>(input, std::move(output), rank, widths, edges);
}

}  // namespace gput::cmds
