#include "ops/segment/nearest.h"

#include "ops/programs.h"
#include "ops/segment/bit_mask.h"

namespace gput::ops {
namespace {

int32_t sizeAlong(const Box& box, size_t axis) { return static_cast<int32_t>(box[axis].size()); }

// Records, for each column along z, where the set bits lie.
class LayerMaker : public Node {
 public:
  LayerMaker(const Header& shape, SampleType squares)
      : planeAxis_(shape.axes.size() - 2), planes_(shape.axes[planeAxis_].size), squares_(squares) {
    output = shape;
    output.type = SampleType::Int;
    output.axes[planeAxis_].size = ceilDiv(planes_, LAYER) * LAYER_WORDS;
    tilePreferences.wholeAxes = {planeAxis_};
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = outputBox;
    box[0] = {outputBox[0].begin / WORD_BITS, ceilDiv(outputBox[0].end, WORD_BITS)};
    box[planeAxis_] = {0, planes_};
    return {box};
  }

  void run(gpu::Device& device, const Work& work) override {
    const Box& outputBox = work.output.box;
    const Columns box{sizeAlong(outputBox, 0),
                      static_cast<int32_t>(outputBox.stride(planeAxis_) / outputBox[0].size()),
                      sizeAlong(outputBox, planeAxis_ + 1),
                      sizeAlong(work.inputs[0].box, 0),
                      static_cast<int32_t>(outputBox[0].begin % WORD_BITS),
                      static_cast<int32_t>(planes_)};
    const gpu::Program program = distanceProgram(squares_);
    device.launch(program, "makeLayers",
                  gridOver(device, vectorsIn(device, program, box.width) * box.rows * box.volumes),
                  {work.inputs[0].buffer, box, work.output.buffer});
  }

 private:
  size_t planeAxis_;
  int64_t planes_;
  SampleType squares_;
};

// The squared distances along the planes.
class GapSquarer : public Node {
 public:
  GapSquarer(const Header& shape, const NearestQuery& query, SampleType squares)
      : planeAxis_(shape.axes.size() - 2),
        gaps_{query.spacings.back() * query.spacings.back(), query.farthest} {
    output = shape;
    output.type = squares;
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = outputBox;
    const Range planes = outputBox[planeAxis_];
    box[planeAxis_] = Range{planes.begin / LAYER, ceilDiv(planes.end, LAYER)} * LAYER_WORDS;
    return {box};
  }

  void run(gpu::Device& device, const Work& work) override {
    const Box& outputBox = work.output.box;
    gaps_.planeSamples = static_cast<int32_t>(outputBox.stride(planeAxis_));
    gaps_.volumes = sizeAlong(outputBox, planeAxis_ + 1);
    gaps_.firstPlane = static_cast<int32_t>(outputBox[planeAxis_].begin);
    gaps_.planes = sizeAlong(outputBox, planeAxis_);
    gaps_.layers = sizeAlong(work.inputs[0].box, planeAxis_) / LAYER_WORDS;
    const gpu::Program program = distanceProgram(output.type);
    const int64_t vectors = vectorsIn(device, program, gaps_.planeSamples);
    device.launch(program, "squareGaps", gridOver(device, vectors * gaps_.layers * gaps_.volumes),
                  {work.inputs[0].buffer, gaps_, work.output.buffer});
  }

 private:
  size_t planeAxis_;
  Gaps gaps_;
};

// Transforms the last axis of a plane and moves it to the front. After each axis has had its turn,
// they are in order again.
class EnvelopeFinder : public Node {
 public:
  EnvelopeFinder(const Header& input, const Envelope& job, SampleType type)
      : planeAxes_(std::ssize(input.axes) - 2), squares_(input.type), job_(job) {
    output = input;
    std::rotate(output.axes.begin(), output.axes.begin() + planeAxes_ - 1,
                output.axes.begin() + planeAxes_);
    output.type = type;
    job_.type = static_cast<int32_t>(type);
    job_.length = static_cast<int32_t>(output.axes[0].size);
    tilePreferences.wholeAxes = {0};
    tilePreferences.slabAxis = planeAxes_;
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = outputBox;
    std::rotate(box.axes.begin(), box.axes.begin() + 1, box.axes.begin() + planeAxes_);
    return {box};
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box& outputBox, const Part&,
                                             const gpu::Traits& traits) const override {
    if (!traits.cpuTraversal) return {};
    const int64_t room = job_.length * (gpu::Program::kCpuLanes + int64_t{1}) * sizeOf(squares_);
    return {itemsFor(outputBox.count() / job_.length, traits) * room};
  }

  // A few lines take as long as a whole vector of them.
  [[nodiscard]] double effort(const Box& outputBox) const override {
    const int64_t lines = outputBox.count() / job_.length;
    return 2.0 * gpu::Program::kCpuLanes /
           static_cast<double>(std::min<int64_t>(lines, gpu::Program::kCpuLanes));
  }

  void run(gpu::Device& device, const Work& work) override {
    const gpu::Traits& traits = device.traits();
    job_.lines = work.output.count() / job_.length;
    job_.stride = static_cast<int32_t>(work.inputs[0].box.stride(planeAxes_ - 1));
    constexpr int64_t kGpuGroup = 128;
    const gpu::LaunchGrid grid{{itemsFor(job_.lines, traits), 1, 1},
                               {traits.cpuTraversal ? 1 : kGpuGroup, 1, 1}};
    const std::vector<int64_t> rooms = scratch(work.output.box, work.part, traits);
    device.launch(distanceProgram(squares_), "envelope", grid,
                  {work.inputs[0].buffer, job_,
                   rooms.empty() ? gpu::Buffer() : device.allocate(rooms[0]), work.output.buffer});
  }

 private:
  static int64_t itemsFor(int64_t lines, const gpu::Traits& traits) {
    return ceilDiv(lines, traits.cpuTraversal ? CPU_LINE_VECTORS * gpu::Program::kCpuLanes : 1);
  }

  int64_t planeAxes_;
  SampleType squares_;
  Envelope job_;
};

}  // namespace

double NearestQuery::reachAlong(size_t axis) const {
  // Squares may have been rounded to floats.
  return std::floor(std::sqrt(farthest) / spacings[axis] * (1 + 1e-6));
}

SampleType NearestQuery::squaresFor(const Header& shape) const {
  // The square of an offset along a line has to be exact.
  constexpr int64_t kLongestForFloats = 4096;
  const bool isLong =
      std::ranges::any_of(std::span(shape.axes).first(spacings.size() - 1),
                          [](const Axis& axis) { return axis.size > kLongestForFloats; });
  return isLong || type == SampleType::Double ? SampleType::Double : SampleType::Float;
}

Envelope NearestQuery::stepAlong(size_t axis, bool isLast) const {
  return {.weight = spacings[axis] * spacings[axis],
          .farthest = farthest,
          .shortening = shortening,
          .gives = isLast ? gives : int32_t{GIVES_SQUARES}};
}

Array findNearest(Graph& graph, Array mask, const Header& shape, const NearestQuery& query) {
  const SampleType squares = query.squaresFor(shape);
  Array array = graph.add(std::make_shared<LayerMaker>(shape, squares), mask);
  array = graph.add(std::make_shared<GapSquarer>(shape, query, squares), array);
  for (size_t axis = query.spacings.size() - 1; axis-- > 0;) {
    array = graph.add(
        std::make_shared<EnvelopeFinder>(array->header(), query.stepAlong(axis, axis == 0),
                                         axis == 0 ? query.type : squares),
        array);
  }
  return array;
}

}  // namespace gput::ops
