#include "ops/reduce/project.h"

#include <fmt/core.h>

#include "array/values/value_kind.h"
#include "base/text.h"
#include "kernels/reduce/project.h"
#include "ops/cast_watch.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

using gpu::Device;

// A longer fastest axis is taken like any other, so that it need not fit in one slab.
constexpr int64_t kLongestRow = int64_t{1} << 24;

SampleType totalFor(SampleType type, Measure measure) {
  if (sums(measure) || type == SampleType::Double) return SampleType::Double;
  return fitsFloat(type) ? SampleType::Float : SampleType::Long;
}

int workFor(Measure measure) {
  if (measure >= Measure::Length) return SQUARING;
  if (measure >= Measure::AbsoluteSum) return FOLDING;
  return sums(measure) ? SUMMING : PICKING;
}

class Projection : public Node {
 public:
  Projection(const Header& input, size_t axis, const std::vector<Measure>& measures,
             const Cast& cast)
      : axis_(axis),
        inputAxes_(input.axes.size()),
        length_(input.axisAt(axis).size),
        isAlongRows_(input.stride(axis) == 1 && length_ <= kLongestRow),
        mode_(cast.mode()) {
    output = input;
    output.type = cast.type;
    watch_.add(cast);
    output.dropAxis(axis);
    const bool picks = measures.size() == 1 && !sums(measures[0]);
    derivation =
        Derivation::of(input, picks ? Derivation::Values::Kept : Derivation::Values::Other);
    derivation.dropAxis(axis, std::nullopt);
    Words names;
    for (const Measure measure : measures) {
      names.push_back(kMeasureNames[static_cast<size_t>(measure)]);
      const SampleType total = totalFor(input.type, measure);
      tallies_.push_back({projectProgram(total, workFor(measure)),
                          {static_cast<int32_t>(input.type), static_cast<int32_t>(measure)},
                          sizeOf(total),
                          sums(measure) && isFloating(input.type),
                          workFor(measure) == SQUARING});
    }
    output.recordOperation("project", fmt::format("{},{}", axis, join(names, ",")));
    if (measures.size() > 1) {
      output.axes.insert(output.axes.begin(), {.size = measureCount()});
      derivation.insertAxis(0);
    }
    tilePreferences.slabAxis = axis + (measures.size() > 1 ? 1 : 0);
    if (measures.size() > 1) tilePreferences.wholeAxes = {0};
  }

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override {
    return slabsOf(linesOf(outputBox), size.preferred, axis_ + (isAlongRows_ ? 1 : 0));
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box& outputBox, const Part&,
                                             const gpu::Traits&) const override {
    std::vector<int64_t> buffers;
    for (const Accumulators& tally : tallies_) {
      buffers.insert(buffers.end(), 1 + int{tally.isCounted} + int{tally.hasSquares},
                     bytesOf(tally, outputBox));
    }
    return buffers;
  }

  void run(Device& device, const Work& work) override {
    const Box lines = linesOf(work.output.box);
    const Tile& in = work.inputs[0];
    const Range samples = Range{0, in.count()} + lines.offsetOf(in.box);
    for (Accumulators& tally : tallies_) {
      if (work.isFirst) {
        tally.totals = device.allocate(bytesOf(tally, work.output.box));
        if (tally.isCounted) tally.counts = device.allocate(bytesOf(tally, work.output.box));
        if (tally.hasSquares) tally.squares = device.allocate(bytesOf(tally, work.output.box));
      }
      if (isAlongRows_) {
        addRows(device, tally, in, samples.begin / length_);
      } else {
        addLayers(device, tally, in, samples, lines.stride(axis_));
      }
    }
    if (work.isLast) finish(device, work.output);
  }

  void check(Device& device) override { watch_.check(device); }

 private:
  struct Accumulators {
    gpu::Program program;
    ProjectArgs job;
    int64_t sampleBytes;
    bool isCounted;
    bool hasSquares;
    gpu::Buffer totals, counts, squares;
  };

  [[nodiscard]] int64_t measureCount() const { return std::ssize(tallies_); }

  [[nodiscard]] int64_t bytesOf(const Accumulators& tally, const Box& outputBox) const {
    return outputBox.count() / measureCount() * tally.sampleBytes;
  }

  // The input behind a box of the output.
  [[nodiscard]] Box linesOf(Box box) const {
    if (measureCount() > 1) box.axes.erase(box.axes.begin());
    box.axes.insert(box.axes.begin() + static_cast<std::ptrdiff_t>(axis_), {0, length_});
    box.axes.resize(inputAxes_);
    return box;
  }

  void finish(Device& device, const Tile& out) {
    const auto measures = static_cast<int32_t>(measureCount());
    const int32_t count = out.count() / measures;
    for (int32_t measure = 0; measure < measures; ++measure) {
      Accumulators& tally = tallies_[measure];
      device.launch(tally.program, "finishProjection", gpu::Samples{count},
                    {tally.job, tally.totals, tally.counts, tally.squares, count, length_,
                     out.buffer, output.type, measures, measure, mode_, watch_.buffer(device)});
      tally.totals = tally.counts = tally.squares = nullptr;
    }
  }

  void addRows(Device& device, const Accumulators& tally, const Tile& in, int64_t at) const {
    const int64_t rows = in.count() / length_;
    const std::vector<gpu::Argument> arguments{in.buffer,
                                               tally.job,
                                               tally.totals,
                                               tally.counts,
                                               tally.squares,
                                               static_cast<int32_t>(at),
                                               static_cast<int32_t>(length_),
                                               static_cast<int32_t>(rows)};
    if (length_ < STRANDS) {
      return device.launch(tally.program, "projectShortRows", gpu::Samples{rows}, arguments);
    }
    const int64_t team = STRANDS / tally.program.lanes(false);
    device.launch(tally.program, "projectAlong",
                  device.traits().cpuTraversal
                      ? gpu::LaunchGrid{{ceilDiv(rows, CPU_ROWS_IN_GROUP), 1, 1}}
                      : gpu::LaunchGrid{{ceilDiv(rows, ROWS_IN_GROUP) * team, ROWS_IN_GROUP, 1},
                                        {team, ROWS_IN_GROUP, 1},
                                        true},
                  arguments);
  }

  // A slab may end one block of `length_` layers, hold whole ones, and begin another.
  void addLayers(Device& device, const Accumulators& tally, const Tile& in, Range samples,
                 int64_t inner) const {
    constexpr int64_t kMostRows = 65535;
    const Range layers = samples / inner;
    for (int64_t layer = layers.begin; layer < layers.end;) {
      const int64_t done = layer % length_;
      const int64_t count = std::min(length_ - done, layers.end - layer);
      const int64_t blocks =
          count == length_ ? std::min(kMostRows, (layers.end - layer) / length_) : 1;
      device.launch(
          tally.program, "projectAcross", gpu::Samples{inner, blocks},
          {in.buffer, tally.job, tally.totals, tally.counts, tally.squares,
           static_cast<int32_t>((layer - layers.begin) * inner),
           static_cast<int32_t>(layer / length_ * inner), static_cast<int32_t>(inner),
           static_cast<int32_t>(count), static_cast<int32_t>(blocks), int32_t{done == 0}});
      layer += count * blocks;
    }
  }

  size_t axis_;
  size_t inputAxes_;
  int64_t length_;
  bool isAlongRows_;
  int32_t mode_;
  std::vector<Accumulators> tallies_;
  CastWatch watch_;
};

}  // namespace

Array project(Graph& graph, Array input, size_t axis, const std::vector<Measure>& measures,
              std::optional<SampleType> type, const Policies& policies) {
  const SampleType own = input->header().type;
  const Measure last = std::ranges::max(measures);
  SampleType usual = policies.keepsIntegerType ? SampleType::Float : floatingFor(own);
  if (last < Measure::Mean || (last == Measure::Mean && policies.keepsIntegerType)) usual = own;
  const auto node = std::make_shared<Projection>(
      input->header(), axis, measures, Cast::to(type.value_or(usual), policies.castsTruncate));
  if (last == Measure::Mean && !type && usual != own) markWidened(node->output, own);
  const auto changesUnit = [](Measure measure) {
    return measure == Measure::Product || measure == Measure::Variance;
  };
  if (!policies.ignoresMeaning && std::ranges::any_of(measures, changesUnit))
    node->output.sampleUnits.clear();
  return graph.add(node, input);
}

}  // namespace gput::ops
