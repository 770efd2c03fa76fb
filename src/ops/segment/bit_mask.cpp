#include "ops/segment/bit_mask.h"

#include <cmath>
#include "ops/partials.h"
#include "ops/programs.h"
#include "ops/segment/recognition.h"

namespace gput::ops {
namespace {

constexpr int64_t kSurveyBytes = 2 * sizeof(uint64_t);

class MaskPacker : public Node {
 public:
  MaskPacker(const Header& input, const MaskTest& test)
      : type_(input.type), width_(input.axes[0].size), test_(test) {
    output = input;
    output.type = SampleType::ULong;
    output.axes[0].size = ceilDiv(width_, WORD_BITS);
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = outputBox;
    box[0] = (outputBox[0] * WORD_BITS).within({0, width_});
    return {box};
  }

  [[nodiscard]] double effort(const Box&) const override { return 0.3 * int{WORD_BITS}; }

  void run(gpu::Device& device, const Work& work) override {
    const auto words = static_cast<int32_t>(work.output.box[0].size());
    const gpu::Program program = componentsProgram();
    device.launch(program, "pack",
                  gridOver(device, vectorsIn(device, program, work.output.box.count() * WORD_BITS)),
                  {work.inputs[0].buffer, type_, work.output.buffer,
                   static_cast<int32_t>(work.inputs[0].box[0].size()), words,
                   work.output.count() / words, test_});
    const std::shared_ptr<gpu::Buffer> seen = bitsSeen.lock();
    if (!seen) return;
    if (!*seen) *seen = device.filled(kSurveyBytes, 0);
    const Tile& samples = work.inputs[0];
    device.launch(program, "surveyBits", sharedGrid(device, samples.count()),
                  {samples.buffer, type_, samples.count(), *seen});
  }

  // While this lives, the packer also records which bits occur in the samples.
  std::weak_ptr<gpu::Buffer> bitsSeen;

 private:
  SampleType type_;
  int64_t width_;
  MaskTest test_;
};

// Runs a MaskPacker over its whole input. The value is true if it met several non-zero values.
class ValueCounter : public Sweep {
 public:
  explicit ValueCounter(MaskPacker& packer) : Sweep(packer.output) { packer.bitsSeen = bitsSeen_; }

  void run(gpu::Device& device, const Work& work) override {
    if (work.isLast) bits_ = gpu::receive<uint64_t>(device.download(*bitsSeen_, kSurveyBytes));
  }

  bool value() { return (bits_[0] & bits_[1]) != 0; }

 private:
  std::shared_ptr<gpu::Buffer> bitsSeen_ = std::make_shared<gpu::Buffer>();
  std::vector<uint64_t> bits_;
};

}  // namespace

MaskTest samplesAbove(double threshold) { return {threshold, kUnset, 0}; }
MaskTest samplesAtMost(double threshold) { return {kUnset, threshold, 0}; }
MaskTest nonZeroSamples() { return {0, -std::numeric_limits<double>::denorm_min(), 0}; }
MaskTest labelledSamples() { return {0.5, std::nextafter(-0.5, -1), 0}; }
MaskTest inverseOf(MaskTest test) { return {test.above, test.atMost, 1 - test.inverts}; }

Array packMask(Graph& graph, Array input, const MaskTest& test) {
  return graph.add(std::make_shared<MaskPacker>(input->header(), test), input);
}

Array packUnlessLabels(Graph& graph, Array input, Array volumes, const MaskTest& test,
                       std::string_view overrule) {
  const bool isPlain = glanceAtValues(graph, input).has_value();
  const auto packer = std::make_shared<MaskPacker>(volumes->header(), test);
  const Array mask = graph.add(packer, volumes);
  if (!isPlain) {
    // The packed mask is stored if it fits, so the input is still read only once.
    graph.retain(mask);
    graph.retain(input);
    if (!graph.evaluate(ValueCounter(*packer), {&mask, 1})) return mask;
  }
  return isLabelMap(recogniseLabels(graph, input, overrule)->header()) ? nullptr : mask;
}

gpu::LaunchGrid gridOver(const gpu::Device& device, int64_t count) {
  constexpr int64_t kGpuGroup = 256;
  const bool isCpu = device.traits().cpuTraversal;
  return {{ceilDiv(std::max<int64_t>(count, 1), isCpu ? gpu::Program::kCpuRun : 1), 1, 1},
          {isCpu ? 1 : kGpuGroup, 1, 1}};
}

int64_t vectorsIn(const gpu::Device& device, const gpu::Program& program, int64_t samples) {
  return ceilDiv(samples, program.lanes(device.traits().cpuTraversal));
}

}  // namespace gput::ops
