#include "ops/pointwise/lookup.h"

#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "kernels/pointwise/lookup.h"
#include "ops/cast_watch.h"
#include "ops/programs.h"
#include "ops/reduce/collect.h"

namespace gput::ops {
namespace {

constexpr int64_t kMostTableNumbers = int64_t{1} << 25;

// Results for every pattern of bits should stay in a cache.
constexpr int64_t kMostResultBytes = 4 * kMiB;

class Lookup : public Node {
 public:
  Lookup(const Header& input, LookupTable table, std::optional<ValueRange> range, Header result)
      : from_(input.type), numbers_(std::move(table.numbers)), addsAxis_(table.channels) {
    output = std::move(result);
    derivation = Derivation::of(input, Derivation::Values::Other);
    if (table.channels) {
      output.axes.insert(output.axes.begin(), *table.channels);
      derivation.insertAxis(0);
      tilePreferences.wholeAxes = {0};
    }
    const auto channels = static_cast<int32_t>(table.channels.value_or(Axis{}).size);
    const auto [low, high] = range.value_or(table.span);
    mapping_ = {table.span.low,
                table.span.high,
                low,
                high,
                static_cast<int32_t>(numbers_.size()) / channels,
                channels,
                range ? 1 : 0,
                table.blends ? 1 : 0};
    cast_ = Cast::to(output.type, table.asUnu);
    watch_.add(cast_);

    // Results for values that the input lacks must not count as overflow.
    const bool mayOverflow = std::ranges::any_of(numbers_, [type = output.type](double number) {
      return number < lowestValue(type) || number > highestValue(type);
    });
    const int64_t patterns = sizeOf(from_) <= 2 ? int64_t{1} << 8 * sizeOf(from_) : kMaxSamples;
    if (!mayOverflow && input.sampleCount() >= 4 * patterns &&
        patterns * channels * sizeOf(output.type) <= kMostResultBytes) {
      patterns_ = static_cast<int32_t>(patterns);
    }
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    return {{{outputBox.axes.begin() + (addsAxis_ ? 1 : 0), outputBox.axes.end()}}};
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part&,
                                             const gpu::Traits&) const override {
    const int64_t bytes = std::ssize(numbers_) * int64_t{sizeof(double)} + resultBytes();
    return {std::max<int64_t>(0, bytes - kNegligibleTable)};
  }

  [[nodiscard]] double effort(const Box&) const override { return patterns_ > 0 ? 1 : 3; }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& in = work.inputs[0];
    if (!table_) table_ = device.table(numbers_);
    if (patterns_ == 0) return map(device, in.buffer, in.count(), work.output.buffer);
    if (!results_) {
      results_ = device.allocate(resultBytes());
      map(device,
          sizeOf(from_) == 1 ? everyPattern<uint8_t>(device) : everyPattern<uint16_t>(device),
          patterns_, results_);
    }
    device.launch(lookupProgram(), "pickResults", gpu::Samples{in.count()},
                  {in.buffer, from_, in.count(), mapping_.channels, results_, work.output.buffer,
                   output.type});
  }

  void check(gpu::Device& device) override { watch_.check(device); }

 private:
  [[nodiscard]] int64_t resultBytes() const {
    return int64_t{patterns_} * mapping_.channels * sizeOf(output.type);
  }

  template <class Bits>
  gpu::Buffer everyPattern(gpu::Device& device) const {
    std::vector<Bits> all(patterns_);
    std::iota(all.begin(), all.end(), Bits{});
    return device.table(all);
  }

  void map(gpu::Device& device, const gpu::Buffer& in, int32_t count, const gpu::Buffer& out) {
    device.launch(lookupProgram(), "mapValues", gpu::Samples{count},
                  {in, from_, count, mapping_, table_, out, output.type, cast_.mode(),
                   watch_.buffer(device)});
  }

  SampleType from_;
  std::vector<double> numbers_;
  bool addsAxis_;
  LookupArgs mapping_{};

  // Of the input's bits, when it pays to map each just once. Otherwise 0.
  int32_t patterns_ = 0;

  gpu::Buffer table_, results_;
  Cast cast_;
  CastWatch watch_;
};

}  // namespace

LookupTable readTable(Graph& graph, Array array, bool blends) {
  const Header& header = array->header();
  const Axis& entries = header.axes.back();
  if (header.axes.size() > 2 || header.sampleCount() > kMostTableNumbers) {
    throw Error("the map is {}; it may have one axis, or channels and one, and 2^25 numbers",
                header.shapeText());
  }
  if (blends && entries.size < 2) {
    throw Error(
        "the map is {}, and needs two entries on its last axis; in a text file, give one a line",
        header.shapeText());
  }
  const ValueRange span{
      std::isnan(entries.min) ? 0 : entries.min,
      std::isnan(entries.max) ? static_cast<double>(entries.size - (blends ? 1 : 0)) : entries.max};
  if (span.low >= span.high) {
    throw Error("the map runs from {:g} to {:g}, but must run upward", span.low, span.high);
  }
  LookupTable table{collect(graph, array),
                    header.axes.size() == 2 ? std::optional(header.axes[0]) : std::nullopt, span,
                    blends};
  if (!std::ranges::all_of(table.numbers, [](double number) { return std::isfinite(number); })) {
    throw Error("the map holds NaN or infinity");
  }
  return table;
}

Array lookUp(Graph& graph, Array input, LookupTable table, std::optional<ValueRange> range,
             Header output) {
  if (table.channels && output.axes.size() == kMaxAxes) {
    throw Error("there is no room for an axis of channels");
  }
  if (table.channels) table.channels->direction.clear();
  return graph.add(
      std::make_shared<Lookup>(input->header(), std::move(table), range, std::move(output)), input);
}

}  // namespace gput::ops
