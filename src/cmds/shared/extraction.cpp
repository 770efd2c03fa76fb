#include "cmds/shared/extraction.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace gput::cmds {
namespace {

// As kernels/extract.cl declares it. It has no axes of size 1, and none that could be merged.
struct Box {
  std::array<int64_t, kMaxAxes> size{1};
  std::array<int64_t, kMaxAxes> stride{1};
  int64_t count = 0;
};

class Extraction : public Map {
 public:
  // `order` lists the input's axes as the result has them.
  Extraction(const Header& input, Header result, const std::vector<Range>& ranges,
             const std::vector<size_t>& order)
      : total_(input.sampleCount()) {
    constexpr int64_t kLongRow = 4096;
    output = std::move(result);
    goesBack = !std::ranges::is_sorted(order);
    derivation = Derivation::of(input, Derivation::Values::Kept);
    for (size_t place = 0; place < order.size(); ++place) {
      const size_t axis = order[place];
      derivation.axes[axis] = {place, static_cast<double>(ranges[axis].begin)};
      const int64_t stride = input.stride(axis);
      const int64_t size = ranges[axis].size();
      const int64_t last = box_.count - 1;
      corner_ += ranges[axis].begin * stride;
      if (size == 1) continue;
      if (last >= 0 && box_.size[last] * box_.stride[last] == stride &&
          box_.size[last] < kLongRow) {
        box_.size[last] *= size;
      } else {
        box_.size[box_.count] = size;
        box_.stride[box_.count++] = stride;
      }
    }
    // A lone row can be cut anywhere.
    grain = box_.count > 1 ? box_.size[0] : 1;
  }

  [[nodiscard]] Range needs(size_t, Range made) const override {
    if (goesBack) return {0, total_};
    return {sourceOf(made.begin), sourceOf(made.end - 1) + 1};
  }

  void apply(gpu::Device& device, Slabs inputs, const Slab& made) override {
    const bool isOneRow = box_.count <= 1;
    const auto width = static_cast<int32_t>(isOneRow ? made.count() : grain);
    const int32_t rows = made.count() / width;
    const SampleType bits = unsignedOfSize(sizeOf(output.type));
    const auto program = gpu::Program{"extract"}.type("IN", bits).type("OUT", bits);
    const int lanes = program.lanes(device.cpu());
    device.launch(
        program, "extract", gpu::Samples{rows * roundUp(width, lanes)},
        {inputs[0].buffer, made.buffer, rows, width, made.range.begin / grain,
         (isOneRow ? sourceOf(made.range.begin) : corner_) - inputs[0].range.begin, box_});
  }

 private:
  [[nodiscard]] int64_t sourceOf(int64_t sample) const {
    int64_t source = corner_;
    for (int64_t axis = 0; axis < box_.count; ++axis) {
      source += sample % box_.size[axis] * box_.stride[axis];
      sample /= box_.size[axis];
    }
    return source;
  }

  Box box_;
  int64_t corner_ = 0;
  int64_t total_;
};

std::vector<size_t> axesInOrder(const Header& header) {
  std::vector<size_t> axes(header.axes.size());
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

}  // namespace

std::unique_ptr<Stage> makeExtraction(const Header& input, Header output,
                                      const std::vector<Range>& box) {
  return std::make_unique<Extraction>(input, std::move(output), box, axesInOrder(input));
}

std::unique_ptr<Stage> makeAxisLast(const Header& input, size_t axis) {
  std::vector<size_t> order = axesInOrder(input);
  std::erase(order, axis);
  order.push_back(axis);
  Header output = input;
  std::vector<Range> box;
  for (size_t place = 0; place < order.size(); ++place) {
    output.axes[place] = input.axes[order[place]];
    box.push_back({0, input.axes[place].size});
  }
  return std::make_unique<Extraction>(input, std::move(output), box, order);
}

}  // namespace gput::cmds
