#include "ops/rearrange/reshape.h"

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "base/error.h"
#include "ops/rearrange/move.h"

namespace gput::ops {
namespace {

// Axes of the input and of the output that hold the same run of positions.
struct AxisGroup {
  Range from;
  Range to;
};

// Pairs the smallest runs of input and output axes with equal products of sizes. An axis of size 1
// that the other side lacks is a group by itself.
std::vector<AxisGroup> groupAxes(const Box& input, const Box& output) {
  const auto sizeAt = [](const Box& box, int64_t axis) {
    return axis < std::ssize(box.axes) ? box[axis].size() : 0;
  };
  std::vector<AxisGroup> groups;
  for (int64_t i = 0, j = 0; sizeAt(input, i) + sizeAt(output, j) > 0;) {
    AxisGroup group{{i, i}, {j, j}};
    const bool isStubIn = sizeAt(input, i) == 1;
    const bool isStubOut = sizeAt(output, j) == 1;
    int64_t from = isStubIn || !isStubOut ? sizeAt(input, i++) : 1;
    int64_t to = isStubOut || !isStubIn ? sizeAt(output, j++) : 1;
    while (from != to) from < to ? from *= sizeAt(input, i++) : to *= sizeAt(output, j++);
    group.from.end = i;
    group.to.end = j;
    groups.push_back(group);
  }
  return groups;
}

// Returns the range of flattened indices, within a group's `axes`, that a box spans.
Range runOf(const Box& box, const Box& whole, Range axes) {
  Range run{0, 1};
  for (int64_t axis = axes.begin; axis < axes.end; ++axis) {
    const int64_t stride = whole.stride(axis) / whole.stride(axes.begin);
    run = {run.begin + box[axis].begin * stride, run.end + (box[axis].end - 1) * stride};
  }
  return run;
}

class Reshaper : public Node {
 public:
  Reshaper(const Header& input, Header result)
      : input_(Box::whole(input)),
        output_(Box::whole(result)),
        groups_(groupAxes(input_, output_)) {
    output = std::move(result);
    keepsBytes = aliasesInput = true;
    derivation.values = Derivation::Values::Kept;
    for (const auto& [from, to] : groups_) {
      const bool mixes = from.size() > 1 || to.size() > 1;
      const AxisChange change{mixes || to.empty() ? std::nullopt : std::optional<size_t>(to.begin)};
      derivation.axes.insert(derivation.axes.end(), from.size(),
                             mixes ? AxisChange{.combines = true} : change);
      aliasesInput &= !mixes;
    }
  }

  // In each group of axes, the smallest slab that holds the output's range.
  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = input_;
    for (const auto& [from, to] : groups_) {
      Range run = runOf(outputBox, output_, to);
      for (int64_t axis = from.end; axis-- > from.begin;) {
        const int64_t stride = input_.stride(axis) / input_.stride(from.begin);
        box[axis] = {run.begin / stride, (run.end - 1) / stride + 1};
        if (box[axis].size() > 1) break;
        run = run - box[axis].begin * stride;
      }
    }
    return {box};
  }

  // A short run that crosses from one plane of the input into the next would need both whole.
  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override {
    std::vector<Part> parts;
    for (std::vector<Box> left{outputBox}; !left.empty();) {
      const Box share = std::move(left.back());
      left.pop_back();
      const Box need = needs(share)[0];
      if (need.count() > size.most && spanOf(share) <= size.most) {
        cutAtCrossing(share, need, left);
      } else {
        parts.push_back({{{0, need}}, share});
      }
    }
    return {std::ssize(parts), [parts](int64_t number) { return parts[number]; }};
  }

  [[nodiscard]] double effort(const Box&) const override { return 0.5; }

  void run(gpu::Device& device, const Work& work) override {
    const Box& in = work.inputs[0].box;
    const Box& outputBox = work.part.share;
    MoveParams moving{.type = output.type, .toStart = work.output.box.offsetOf(outputBox)};
    int64_t start = 0;
    for (const auto& [from, to] : groups_) {
      const int64_t step = in.stride(from.begin);
      start += (runOf(outputBox, output_, to).begin - runOf(in, input_, from).begin) * step;
      for (int64_t axis = to.begin; axis < to.end; ++axis) {
        moving.axes.push_back({.count = outputBox[axis].size(),
                               .size = outputBox[axis].size(),
                               .fromStride = output_.stride(axis) / output_.stride(to.begin) * step,
                               .toStride = work.output.box.stride(axis)});
      }
    }
    moving.axes.push_back({.first = start, .size = start + 1, .fromStride = 1});
    moveSamples(device, work.inputs[0].buffer, work.output.buffer, moving);
  }

 private:
  // Returns the number of samples that the box's flattened ranges span, gaps included.
  [[nodiscard]] int64_t spanOf(const Box& share) const {
    int64_t samples = 1;
    for (const AxisGroup& group : groups_) samples *= runOf(share, output_, group.to).size();
    return samples;
  }

  // Cuts `share` where it crosses from one input plane into the next. Adds the pieces, last first.
  void cutAtCrossing(const Box& share, const Box& need, std::vector<Box>& pieces) const {
    for (const auto& [from, to] : groups_) {
      const Range run = runOf(share, output_, to);
      if (runOf(need, input_, from).size() == run.size()) continue;
      int64_t crossed = from.end - 1;
      while (need[crossed].size() == 1) --crossed;
      int64_t axis = to.end - 1;
      while (share[axis].size() == 1) --axis;
      const int64_t plane = input_.stride(crossed) / input_.stride(from.begin);
      const int64_t step = output_.stride(axis) / output_.stride(to.begin);
      const int64_t crossing =
          run.begin % plane != 0 ? roundUp(run.begin, plane) : run.end / plane * plane;
      const auto [begin, end] = share[axis];
      const int64_t before = begin + (crossing - run.begin) / step;
      const int64_t after = begin + ceilDiv(crossing - run.begin, step);
      for (const Range piece : {Range{after, end}, Range{before, after}, Range{begin, before}}) {
        if (!piece.empty()) pieces.emplace_back(share)[axis] = piece;
      }
      return;
    }
  }

  Box input_;
  Box output_;
  std::vector<AxisGroup> groups_;
};

auto axisIn(Header& header, size_t axis) {
  return header.axes.begin() + static_cast<std::ptrdiff_t>(axis);
}

}  // namespace

Array withHeader(Graph& graph, Array input, Header output) {
  if (output.axes.size() > kMaxAxes) throw Error("an array may have {} axes at most", kMaxAxes);
  return graph.add(std::make_shared<Reshaper>(input->header(), std::move(output)), input);
}

Array withStatedStarts(Graph& graph, Array input, const std::function<bool(size_t axis)>& moves) {
  Header header = input->header();
  bool changes = false;
  for (const size_t number : Axes(header).space) {
    Axis& axis = header.axes[number];
    if (axis.unit.empty() || !std::isnormal(axis.spacing) || !std::isnan(axis.min) ||
        !std::isnan(axis.max) || !moves(number))
      continue;
    const double margin = marginOf(axis);
    if (margin > 0) axis.centering = Centering::Cell;
    axis.min = -margin * axis.spacing;
    axis.max = (static_cast<double>(axis.size - 1) + margin) * axis.spacing;
    changes = true;
  }
  return changes ? withHeader(graph, input, std::move(header)) : input;
}

Array withStatedStarts(Graph& graph, Array input, const Box& cut) {
  return withStatedStarts(graph, input, [&](size_t axis) { return cut[axis].begin != 0; });
}

Array reshape(Graph& graph, Array input, const std::vector<int64_t>& sizes) {
  const Header& header = input->header();
  Header output = header;
  output.axes = makeHeader(header.type, sizes).axes;
  output.checkSampleCount();
  if (output.sampleCount() != header.sampleCount()) {
    throw Error("{} has {} samples, but this {} array has {}", output.shapeText(),
                output.sampleCount(), header.shapeText(), header.sampleCount());
  }
  output.recordOperation("reshape", output.shapeText());
  return withHeader(graph, input, std::move(output));
}

Array insertAxis(Graph& graph, Array input, size_t place, const Axis& axis) {
  Header output = input->header();
  if (place > output.axes.size()) {
    throw Error("a new axis of this {} array may be number 0 to {}, not {}", output.shapeText(),
                output.axes.size(), place);
  }
  output.axes.insert(axisIn(output, place), axis);
  output.recordOperation("axinsert", std::to_string(place));
  return withHeader(graph, input, std::move(output));
}

Array deleteAxis(Graph& graph, Array input, size_t axis) {
  Header output = input->header();
  if (const int64_t size = output.axisAt(axis).size; size != 1) {
    throw Error("axis {} has {} positions, not 1; `slice` takes one of them", axis, size);
  }
  output.dropAxis(axis);
  output.recordOperation("axdelete", std::to_string(axis));
  return withHeader(graph, input, std::move(output));
}

Array mergeAxes(Graph& graph, Array input, size_t axis) {
  Header output = input->header();
  const int64_t size = output.axisAt(axis).size;
  output.axes[axis] = {.size = size * output.axisAt(axis + 1).size};
  output.dropAxis(axis + 1);
  output.recordOperation("axmerge", std::to_string(axis));
  return withHeader(graph, input, std::move(output));
}

Array splitAxis(Graph& graph, Array input, size_t axis, std::array<int64_t, 2> sizes) {
  Header output = input->header();
  const auto [fast, slow] = sizes;
  if (const int64_t size = output.axisAt(axis).size; size % fast != 0 || size / fast != slow) {
    throw Error("axis {} has {} positions, which is not {} times {}", axis, size, fast, slow);
  }
  output.axes[axis] = {.size = slow};
  output.axes.insert(axisIn(output, axis), {.size = fast});
  output.recordOperation("axsplit", fmt::format("{},{},{}", axis, fast, slow));
  return withHeader(graph, input, std::move(output));
}

}  // namespace gput::ops
