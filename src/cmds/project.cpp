#include "cmds/shared/cast_watch.h"
#include "cmds/shared/measure.h"
#include "cmds/shared/options.h"
#include "core/error.h"

namespace gput::cmds {
namespace {

using gpu::Device;

// As in kernels/project.cl.
constexpr int64_t kStrands = 16;
constexpr int64_t kRowsInGroup = 16;

// A longer fastest axis is taken like any other, so that it need not fit in one slab.
constexpr int64_t kLongestRow = int64_t{1} << 24;

class Projection : public Fold {
 public:
  Projection(const Header& input, size_t axis, const std::vector<Measure>& measures,
             SampleType type)
      : length_(input.axisAt(axis).size),
        inner_(input.stride(axis)),
        isAlongRows_(inner_ == 1 && length_ <= kLongestRow) {
    output = input;
    output.type = type;
    output.dropAxis(axis);
    const bool picks = measures.size() == 1 && !sums(measures[0]);
    derivation =
        Derivation::of(input, picks ? Derivation::Values::Kept : Derivation::Values::Other);
    derivation.dropAxis(axis, std::nullopt);
    Words names;
    for (const Measure measure : measures) {
      names.push_back(kMeasureNames[static_cast<size_t>(measure)]);
      const SampleType total = sums(measure) ? SampleType::Double : input.type;
      tallies_.push_back({gpu::Program{"convert", "project"}
                              .type("IN", input.type)
                              .type("OUT", type)
                              .type("TOTAL", total)
                              .type("WORK", isFloating(total) ? total : SampleType::Float)
                              .define("MEASURE", static_cast<int>(measure))
                              .define("ROWS_IN_GROUP", kRowsInGroup),
                          sizeOf(total), sums(measure) && isFloating(input.type)});
    }
    output.recordOperation("project", fmt::format("{},{}", axis, join(names, ",")));
    if (measures.size() > 1) {
      output.axes.insert(output.axes.begin(), {.size = measureCount()});
      derivation.insertAxis(0);
    }
    grain = inner_ * measureCount();
    pieceGrain = isAlongRows_ ? length_ : inner_;
  }

  [[nodiscard]] Range needs(size_t, Range made) const override {
    return made / measureCount() * length_;
  }

  [[nodiscard]] int64_t scratchBytes(Range made, int64_t) const override {
    int64_t bytes = 0;
    for (const Tally& tally : tallies_) bytes += tally.sampleBytes * (tally.isCounted ? 2 : 1);
    return bytes * (made.size() / measureCount());
  }

  void start(Device& device, const Slab& made) override {
    for (Tally& tally : tallies_) {
      const int64_t bytes = made.count() / measureCount() * tally.sampleBytes;
      tally.totals = device.allocate(bytes);
      if (tally.isCounted) tally.counts = device.allocate(bytes);
    }
  }

  void add(Device& device, Slabs inputs, Range piece, const Slab& made) override {
    const int64_t firstBlock = made.range.begin / grain;
    for (const Tally& tally : tallies_) {
      if (isAlongRows_) {
        addRows(device, tally, inputs[0], piece.begin / length_ - firstBlock);
      } else {
        addLayers(device, tally, inputs[0], firstBlock);
      }
    }
  }

  void finish(Device& device, const Slab& made) override {
    const auto measures = static_cast<int32_t>(measureCount());
    const int32_t count = made.count() / measures;
    for (int32_t measure = 0; measure < measures; ++measure) {
      Tally& tally = tallies_[measure];
      device.launch(tally.program, "finishProjection", gpu::Samples{count},
                    {tally.totals, tally.counts, count, length_, made.buffer, measures, measure,
                     watch_.buffer(device, output.type)});
      tally.totals = tally.counts = nullptr;
    }
  }

  void conclude(Device& device) override { watch_.conclude(device, *this, "give -t float"); }

 private:
  struct Tally {
    gpu::Program program;
    int64_t sampleBytes;
    bool isCounted;
    gpu::Buffer totals, counts;
  };

  [[nodiscard]] int64_t measureCount() const { return std::ssize(tallies_); }

  void addRows(Device& device, const Tally& tally, const Slab& in, int64_t at) const {
    const int64_t rows = in.count() / length_;
    const int64_t team = kStrands / tally.program.lanes(device.cpu());
    const int64_t teams = device.cpu() ? 1 : kRowsInGroup;
    device.launch(tally.program, "projectAlong",
                  gpu::Grid{{ceilDiv(rows, kRowsInGroup) * team, teams, 1}, {team, teams, 1}},
                  {in.buffer, tally.totals, tally.counts, static_cast<int32_t>(at),
                   static_cast<int32_t>(length_), static_cast<int32_t>(rows)});
  }

  // A slab may end one block of `length_` layers, hold whole ones, and begin another.
  void addLayers(Device& device, const Tally& tally, const Slab& in, int64_t firstBlock) const {
    constexpr int64_t kMostRows = 65535;
    const Range layers = in.range / inner_;
    for (int64_t layer = layers.begin; layer < layers.end;) {
      const int64_t done = layer % length_;
      const int64_t count = std::min(length_ - done, layers.end - layer);
      const int64_t blocks =
          count == length_ ? std::min(kMostRows, (layers.end - layer) / length_) : 1;
      device.launch(tally.program, "projectAcross", gpu::Samples{inner_, blocks},
                    {in.buffer, tally.totals, tally.counts,
                     static_cast<int32_t>((layer - layers.begin) * inner_),
                     static_cast<int32_t>((layer / length_ - firstBlock) * inner_),
                     static_cast<int32_t>(inner_), static_cast<int32_t>(count),
                     static_cast<int32_t>(blocks), int32_t{done == 0}});
      layer += count * blocks;
    }
  }

  int64_t length_;
  int64_t inner_;
  bool isAlongRows_;
  std::vector<Tally> tallies_;
  CastWatch watch_;
};

class Project : public Command {
 public:
  Usage usage() override {
    return {"project",
            "Collapse an axis to its maximum, minimum, mean or sum",
            {"As `unu project`. Non-finite samples are left out; a line with no other gives NaN. "
             "Sums are taken in double precision and then cast."},
            {required({"-a,--axis", "AXIS", "The axis to collapse; the fastest is 0.",
                       storeInteger(axis_, 0, kMaxAxes - 1)}),
             required({"-m,--measure", "MEASURE...",
                       "max, min, mean or sum. Several are joined on a new first axis.",
                       storeEach(measures_,
                                 [](const std::string& word) {
                                   return static_cast<Measure>(
                                       parseChoice("measure", word, kMeasureNames));
                                 }),
                       kMeasureNames}),
             typeOption(type_, "Type of the result. Default: float for sum, else the input's.")},
            {{"The maximum through the slices:",
              "gput project -a 2 -m max -i data/txs.nrrd -o top.png"}}};
  }

  [[nodiscard]] std::unique_ptr<Stage> build(std::span<const Header> inputs) const override {
    const bool hasSum = std::ranges::count(measures_, Measure::Sum) > 0;
    return std::make_unique<Projection>(
        inputs[0], axis_, measures_, type_.value_or(hasSum ? SampleType::Float : inputs[0].type));
  }

 private:
  size_t axis_ = 0;
  std::vector<Measure> measures_;
  std::optional<SampleType> type_;
};

}  // namespace

std::unique_ptr<Command> makeProject() { return std::make_unique<Project>(); }

}  // namespace gput::cmds
