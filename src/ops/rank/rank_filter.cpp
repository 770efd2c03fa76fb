#include "ops/rank/rank_filter.h"

#include <cmath>

#include "base/error.h"
#include "kernels/rank/rank.h"
#include "ops/convolve/rounding.h"
#include "ops/flag.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

using gpu::Buffer;
using gpu::Device;

constexpr int64_t kLargestNetwork = 125;
constexpr int64_t kLargestMedian = 65535;

// A work item takes enough samples to pay for finding its row: several rows on a CPU, and part of
// one on a GPU.
constexpr int64_t kGpuColumnsInItem = 32;

// One pass of a minimum or maximum takes this many keys.
constexpr int32_t kKeysInPass = 8;

// A minimum or maximum is done one axis at a time if padding would multiply the array by more.
constexpr double kMostPadding = 8;

int64_t lengthOf(const PaddedLine& line) { return line.outputSize + 2 * int64_t{line.radius}; }

gpu::Argument padAs(SampleType type, double pad) {
  if (isFloating(type)) return gpu::scalar(type, pad);
  // The greatest 64-bit integers are not doubles.
  const double highest =
      sizeOf(type) == 8 ? std::nextafter(highestValue(type), 0) : highestValue(type);
  return gpu::scalar(
      type, std::isnan(pad) ? 0 : std::clamp(std::floor(pad + 0.5), lowestValue(type), highest));
}

class RankFilter : public Node {
 public:
  RankFilter(const Header& input, Header result, Rank rank, std::vector<int64_t> widths,
             const Edges& edges)
      : type_(input.type), rank_(rank), edges_(edges), widths_(std::move(widths)) {
    output = std::move(result);
    derivation.values = Derivation::Values::Kept;
    for (const int64_t width : widths_) {
      if (width > 1) filtered_.push_back(derivation.axes.size());
      window_ *= width;
      derivation.axes.push_back({.becomes = derivation.axes.size(),
                                 .reach = edges.effectOf(static_cast<double>(width - 1) / 2),
                                 .combines = width > 1});
    }
    if (rank == Rank::Median && window_ > kLargestMedian) {
      throw Error("a median's window may hold {} samples, not {}", kLargestMedian, window_);
    }
    tilePreferences.slabAxis = chooseSlabAxis(input, filtered_);
    std::erase(filtered_, tilePreferences.slabAxis);
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = padded(outputBox);
    for (size_t axis = 0; axis < widths_.size(); ++axis) {
      box[axis] = neededFor(box[axis], output.axes[axis].size, edges_.boundary);
    }
    return {box};
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box& outputBox, const Part&,
                                             const gpu::Traits&) const override {
    return std::vector(rank_ == Rank::Median ? 1 : 2, keyBytes(outputBox));
  }

  [[nodiscard]] double effort(const Box& outputBox) const override {
    const double keys =
        static_cast<double>(padded(outputBox).count()) / static_cast<double>(outputBox.count());
    return rank_ == Rank::Median ? keys + static_cast<double>(window_) / 4 : 4 * keys;
  }

  void run(Device& device, const Work& work) override {
    if (!program_) {
      network_ = chooseNetwork(device);
      program_ = network_.value_or(rankProgram(sizeOf(type_)));
      hasNan_.emplace(device);
    }
    const Tile& in = work.inputs[0];
    const Box& outputBox = work.output.box;
    const Padded shape = layOut(in.box, outputBox);
    const int64_t width = int64_t{shape.x.outputSize} * shape.x.step;
    const auto inRows =
        static_cast<int32_t>(in.box.stride(tilePreferences.slabAxis) / shape.x.size / shape.x.step);
    const auto outRows = static_cast<int32_t>(outputBox.stride(tilePreferences.slabAxis) / width);
    const auto grid = [&](int64_t rows, int64_t depth) {
      constexpr int64_t kMostGroups = 65535;
      const bool isCpu = device.traits().cpuTraversal;
      return gpu::Samples{ceilDiv(width, isCpu ? 1 : kGpuColumnsInItem),
                          isCpu ? ceilDiv(rows, ROWS_IN_ITEM) : std::min(rows, kMostGroups),
                          std::min(depth, kMostGroups)};
    };
    Buffer keys = device.allocate(keyBytes(outputBox));
    device.launch(*program_, "padKeys", grid(shape.rows, shape.planes),
                  {in.buffer, inRows, padAs(type_, edges_.pad), keys, shape, hasNan_->buffer()});
    if (rank_ != Rank::Median) keys = takeExtremes(device, keys, keyBytes(outputBox), shape);
    // A sorting network picks a fixed rank, which is wrong where NaN leaves fewer samples.
    const bool mustCount = network_ && isFloating(type_) && hasNan_->wasRaised();
    device.launch(mustCount ? rankProgram(sizeOf(type_)) : *program_, "pickRank",
                  grid(outRows, ceilDiv(shape.planes - 2 * shape.z.radius, 2)),
                  {keys, shape, work.output.buffer, outRows, int32_t{rank_ != Rank::Median}});
  }

 private:
  [[nodiscard]] std::optional<gpu::Program> chooseNetwork(Device& device) const {
    if (rank_ == Rank::Median && window_ <= kLargestNetwork &&
        edges_.boundary != Boundary::Weight) {
      const auto width = [&](size_t i) {
        return static_cast<int>(i < filtered_.size() ? widths_[filtered_[i]] : 1);
      };
      gpu::Program network = medianProgram(
          sizeOf(type_), {width(0), width(1), static_cast<int>(widths_[tilePreferences.slabAxis])},
          device.traits());
      // Bisection takes about a nanosecond for every four bytes of a window.
      const double bytes =
          static_cast<double>(output.sampleCount()) * static_cast<double>(window_ * sizeOf(type_));
      if (device.shouldSpecialize(network, bytes / 4)) return network;
    }
    return std::nullopt;
  }

  [[nodiscard]] Box padded(Box box) const {
    for (size_t axis = 0; axis < widths_.size(); ++axis) {
      box[axis] = {box[axis].begin - widths_[axis] / 2, box[axis].end + widths_[axis] / 2};
    }
    return box;
  }

  // With room for one more plane and one more vector.
  [[nodiscard]] int64_t keyBytes(const Box& outputBox) const {
    const Box keys = padded(outputBox);
    return (keys.count() + keys.stride(tilePreferences.slabAxis) + gpu::Program::kCpuLanes) *
           sizeOf(type_);
  }

  // Sees a tile as rows along x, in planes along z, with any other axes interleaved.
  [[nodiscard]] Padded layOut(const Box& in, const Box& outputBox) const {
    const auto narrow = [](int64_t number) { return static_cast<int32_t>(number); };
    const auto unfiltered = [&](int64_t size) {
      return PaddedLine{narrow(size), narrow(size), 0, 0, 1};
    };
    const auto line = [&](size_t axis, int64_t step) {
      return PaddedLine{narrow(in[axis].size()), narrow(outputBox[axis].size()),
                        narrow(outputBox[axis].begin - in[axis].begin), narrow(widths_[axis] / 2),
                        narrow(step)};
    };
    const size_t zAxis = tilePreferences.slabAxis;
    const int64_t plane = outputBox.stride(zAxis);
    const PaddedLine x =
        filtered_.empty() ? unfiltered(plane) : line(filtered_[0], outputBox.stride(filtered_[0]));
    const int64_t width = int64_t{x.outputSize} * x.step;
    const PaddedLine y = filtered_.size() < 2
                             ? unfiltered(plane / width)
                             : line(filtered_[1], outputBox.stride(filtered_[1]) / width);
    const PaddedLine z = line(zAxis, 1);
    return {x,
            y,
            z,
            narrow(lengthOf(x) * x.step),
            narrow(plane / width / y.outputSize * lengthOf(y)),
            narrow(outputBox.count() / plane / z.outputSize * lengthOf(z)),
            static_cast<int32_t>(edges_.boundary),
            {lowestValue(type_) < 0, isFloating(type_), rank_ == Rank::Max}};
  }

  Buffer takeExtremes(Device& device, Buffer keys, int64_t bytes, const Padded& shape) const {
    const int32_t plane = shape.rows * shape.width;
    int32_t count = shape.planes * plane;
    for (const auto& [line, step] : {std::pair(shape.z, plane),
                                     {shape.y, shape.y.step * shape.width},
                                     {shape.x, shape.x.step}}) {
      for (int32_t covered = 1, width = 2 * line.radius + 1; covered < width;) {
        const auto wider =
            static_cast<int32_t>(std::min<int64_t>(width, int64_t{covered} * kKeysInPass));
        const int32_t reach = (wider - covered) * step;
        count -= reach;
        const Buffer next = device.allocate(bytes);
        device.launch(*program_, "leastAlong", gpu::Samples{count},
                      {keys, next, count, reach, covered * step});
        keys = next;
        covered = wider;
      }
    }
    return keys;
  }

  SampleType type_;
  Rank rank_;
  Edges edges_;
  std::vector<int64_t> widths_;
  int64_t window_ = 1;
  std::vector<size_t> filtered_;  // but for the slab axis
  std::optional<gpu::Program> network_, program_;
  std::optional<Flag> hasNan_;
};

}  // namespace

Array rankFilter(Graph& graph, Array input, Rank rank, std::vector<int64_t> widths,
                 const Edges& edges, SampleType type) {
  double padding = 1;
  for (size_t axis = 0; axis < widths.size() && rank != Rank::Median; ++axis) {
    // From any position this takes in the whole axis, and some of what lies outside it.
    const int64_t size = input->header().axes[axis].size;
    widths[axis] = std::min(widths[axis], 2 * size + 1);
    padding *= static_cast<double>(size + widths[axis] - 1) / static_cast<double>(size);
  }
  const auto isWide = [](int64_t width) { return width > 1; };
  while (padding > kMostPadding && std::ranges::count_if(widths, isWide) > 1) {
    const auto first = std::ranges::find_if(widths, isWide);
    std::vector<int64_t> one(widths.size(), 1);
    std::swap(one[first - widths.begin()], *first);
    const Header& header = input->header();
    input = graph.add(std::make_shared<RankFilter>(header, header, rank, one, edges), input);
  }
  Header output = input->header();
  output.recordOperation("filter");
  input =
      graph.add(std::make_shared<RankFilter>(input->header(), output, rank, widths, edges), input);
  return roundedTo(graph, input, type);
}

}  // namespace gput::ops
