#include "ops/segment/label_search.h"

#include "ops/programs.h"
#include "ops/segment/bit_mask.h"

namespace gput::ops {
namespace {

struct SearchPass {
  size_t axis;
  int64_t reach;
};

// The z pass runs first, so that only the labels themselves are needed from other planes.
std::vector<SearchPass> legsOf(const Header& shape, const NearestQuery& query) {
  std::vector<SearchPass> legs;
  for (size_t axis = query.spacings.size(); axis-- > 0;) {
    const auto reach = static_cast<int64_t>(
        std::min(query.reachAlong(axis), static_cast<double>(shape.axes[axis].size - 1)));
    if (reach > 0 || (axis == 0 && legs.empty())) legs.push_back({axis, reach});
  }
  return legs;
}

std::vector<Array> withoutNulls(std::vector<Array> arrays) {
  std::erase(arrays, nullptr);
  return arrays;
}

// The inputs of the search along one axis.
struct SearchInputs {
  Array labels;
  Array squares = nullptr;  // squared distances from the axes so far
  Array region = nullptr;   // not null when seeking the nearest label, rather than a different one
  bool skipsNegatives = false;
};

class LabelSeeker : public Node {
 public:
  LabelSeeker(const SearchInputs& inputs, SearchPass along, const Envelope& job, SampleType squares,
              SampleType type)
      : inputs_(inputs), along_(along), job_(job), squares_(squares) {
    output = inputs.labels->header();
    output.type = type;
    job_.type = static_cast<int32_t>(type);
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box wider = outputBox;
    const Range own = outputBox[along_.axis];
    wider[along_.axis] = Range{own.begin - along_.reach, own.end + along_.reach}.within(
        {0, output.axes[along_.axis].size});
    std::vector<Box> boxes(inputs_.squares != nullptr ? 2 : 1, wider);
    if (inputs_.region != nullptr) boxes.push_back(outputBox);
    return boxes;
  }

  [[nodiscard]] double effort(const Box&) const override {
    constexpr int64_t kUsualDepth = 16;
    return 1 + 0.5 * static_cast<double>(std::min(along_.reach, kUsualDepth));
  }

  void run(gpu::Device& device, const Work& work) override {
    const Box& seen = work.inputs[0].box;
    const Range outputRange = work.output.box[along_.axis];
    const auto narrow = [](int64_t number) { return static_cast<int32_t>(number); };
    const LabelLines search{narrow(seen.count() / seen.stride(along_.axis + 1)),
                            narrow(seen[along_.axis].size()),
                            narrow(seen.stride(along_.axis)),
                            narrow(outputRange.begin - seen[along_.axis].begin),
                            narrow(outputRange.size()),
                            narrow(std::min(along_.reach, seen[along_.axis].size() - 1)),
                            static_cast<int32_t>(inputs_.labels->header().type),
                            int32_t{inputs_.skipsNegatives}};
    std::vector<gpu::Argument> arguments{
        work.inputs[0].buffer, inputs_.squares != nullptr ? work.inputs[1].buffer : gpu::Buffer(),
        search, job_, work.output.buffer};
    if (inputs_.region != nullptr) arguments.emplace_back(work.inputs.back().buffer);
    const gpu::Program program = distanceProgram(squares_);
    const int64_t width = search.stride == 1 ? search.outputSize : search.stride;
    device.launch(
        program, inputs_.region != nullptr ? "seekNearestLabel" : "seekOtherLabel",
        gridOver(device, vectorsIn(device, program, width) * (work.output.count() / width)),
        arguments);
  }

 private:
  SearchInputs inputs_;
  SearchPass along_;
  Envelope job_;
  SampleType squares_;
};

Array seek(Graph& graph, const SearchInputs& inputs, SearchPass along, const Envelope& job,
           SampleType squares, SampleType type) {
  return graph.add(std::make_shared<LabelSeeker>(inputs, along, job, squares, type),
                   withoutNulls({inputs.labels, inputs.squares, inputs.region}));
}

class LabelChooser : public Node {
 public:
  LabelChooser(const Header& labels, bool hasInside, bool hasOutside)
      : hasInside_(hasInside), hasOutside_(hasOutside) {
    output = labels;
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    std::vector<Box> boxes(hasInside_ && hasOutside_ ? 3 : 2, outputBox);
    return boxes;
  }

  void run(gpu::Device& device, const Work& work) override {
    device.launch(componentsProgram(), "chooseLabels", gpu::Samples{work.output.count()},
                  {work.inputs[0].buffer, hasInside_ ? work.inputs[1].buffer : gpu::Buffer(),
                   hasOutside_ ? work.inputs.back().buffer : gpu::Buffer(), output.type,
                   work.output.count(), work.output.buffer});
  }

 private:
  bool hasInside_, hasOutside_;
};

}  // namespace

Array findOtherLabel(Graph& graph, Array labels, const NearestQuery& query, bool skipsNegatives) {
  const Header& shape = labels->header();
  const SampleType squares = query.squaresFor(shape);
  const std::vector<SearchPass> legs = legsOf(shape, query);
  SearchInputs inputs{.labels = labels,
                      .skipsNegatives = skipsNegatives && lowestValue(shape.type) < 0};
  for (const SearchPass& along : legs) {
    const bool isLast = &along == &legs.back();
    inputs.squares = seek(graph, inputs, along, query.stepAlong(along.axis, isLast), squares,
                          isLast ? query.type : squares);
  }
  return inputs.squares;
}

Array spreadLabels(Graph& graph, Array labels, Array region, const NearestQuery& query) {
  // The weight of the finest axis. Spacings in a simple ratio to that one then tie where they
  // should, even if they have been rounded.
  constexpr double kLeastWeight = 120 * 120;
  const Header& shape = labels->header();
  const std::vector<SearchPass> legs = legsOf(shape, query);
  double finest = INFINITY;
  for (const SearchPass& along : legs) finest = std::min(finest, query.spacings[along.axis]);
  SearchInputs inputs{.labels = labels, .region = region};
  for (const SearchPass& along : legs) {
    const double ratio = query.spacings[along.axis] / finest;
    const auto find = [&](int32_t gives, SampleType type) {
      const Envelope job{.weight = std::round(kLeastWeight * ratio * ratio), .gives = gives};
      return seek(graph, inputs, along, job, SampleType::Double, type);
    };
    const Array nearest = find(GIVES_LABELS, shape.type);
    if (&along != &legs.back()) inputs.squares = find(GIVES_SQUARES, SampleType::Double);
    inputs.labels = nearest;
  }
  return inputs.labels;
}

Array chooseLabels(Graph& graph, Array mask, Array inside, Array outside) {
  const std::vector<Array> inputs = withoutNulls({mask, inside, outside});
  return graph.add(std::make_shared<LabelChooser>(inputs.back()->header(), inside != nullptr,
                                                  outside != nullptr),
                   inputs);
}

}  // namespace gput::ops
