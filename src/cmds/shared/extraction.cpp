#include "cmds/shared/extraction.h"

#include <array>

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
  Extraction(const Header& input, Header result, const std::vector<Range>& ranges) {
    constexpr int64_t kLongRow = 4096;
    output = std::move(result);
    for (size_t axis = 0; axis < ranges.size(); ++axis) {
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
    return {sourceOf(made.begin), sourceOf(made.end - 1) + 1};
  }

  void apply(gpu::Device& device, Slabs inputs, const Slab& made) override {
    const bool isOneRow = box_.count <= 1;
    const auto width = static_cast<int32_t>(isOneRow ? made.count() : grain);
    const int32_t rows = made.count() / width;
    const SampleType bits = unsignedOfSize(sizeOf(output.type));
    const auto program = gpu::Program{"extract"}.type("IN", bits).type("OUT", bits);
    const int lanes = program.lanes(device.cpu());
    device.launch(program, "extract", gpu::Samples{rows * roundUp(width, lanes)},
                  {inputs[0].buffer, made.buffer, rows, width, made.range.begin / grain,
                   isOneRow ? 0 : corner_ - inputs[0].range.begin, box_});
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
};

}  // namespace

std::unique_ptr<Stage> makeExtraction(const Header& input, Header output,
                                      const std::vector<Range>& box) {
  return std::make_unique<Extraction>(input, std::move(output), box);
}

}  // namespace gput::cmds
