#include "ops/segment/bit_mask.h"

#include "ops/programs.h"

namespace gput::ops {
namespace {

class MaskPacker : public Node {
 public:
  MaskPacker(const Header& input, const MaskTest& test)
      : type_(input.type), width_(input.axes[0].size), test_(test) {
    output = input;
    output.type = SampleType::ULong;
    output.axes[0].size = ceilDiv(width_, WORD_BITS);
  }

  [[nodiscard]] std::vector<Box> needs(const Box& made) const override {
    Box box = made;
    box[0] = (made[0] * WORD_BITS).within({0, width_});
    return {box};
  }

  [[nodiscard]] double effort(const Box&) const override { return 0.3 * int{WORD_BITS}; }

  void run(gpu::Device& device, const Work& work) override {
    const auto words = static_cast<int32_t>(work.made.box[0].size());
    const gpu::Program program = componentsProgram();
    device.launch(program, "pack",
                  gridOver(device, vectorsIn(device, program, work.made.box.count() * WORD_BITS)),
                  {work.inputs[0].buffer, type_, work.made.buffer,
                   static_cast<int32_t>(work.inputs[0].box[0].size()), words,
                   work.made.count() / words, test_});
  }

 private:
  SampleType type_;
  int64_t width_;
  MaskTest test_;
};

}  // namespace

MaskTest samplesAbove(double threshold) { return {threshold, kUnset, 0}; }
MaskTest samplesAtMost(double threshold) { return {kUnset, threshold, 0}; }
MaskTest nonZeroSamples() { return {0, -std::numeric_limits<double>::denorm_min(), 0}; }
MaskTest zeroSamples() { return {0, nonZeroSamples().atMost, 1}; }

Array packMask(Graph& graph, Array input, const MaskTest& test) {
  return graph.add(std::make_shared<MaskPacker>(input->header(), test), input);
}

gpu::Grid gridOver(const gpu::Device& device, int64_t count) {
  constexpr int64_t kGpuGroup = 256;
  const bool takesRuns = device.traits().cpuTraversal;
  return {{ceilDiv(std::max<int64_t>(count, 1), takesRuns ? gpu::Program::kCpuRun : 1), 1, 1},
          {takesRuns ? 1 : kGpuGroup, 1, 1}};
}

int64_t vectorsIn(const gpu::Device& device, const gpu::Program& program, int64_t samples) {
  return ceilDiv(samples, program.lanes(device.traits().cpuTraversal));
}

}  // namespace gput::ops
