#include "ops/segment/selection.h"

#include <map>
#include <numeric>

#include "ops/pointwise/lookup.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/join.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::ops {
namespace {

// Beyond this many runs of consecutive labels, a lookup table is faster than comparisons.
constexpr size_t kMostComparedRuns = 4;
constexpr double kLongestMembershipTable = 65536;

// Views each 64-bit integer as two 32-bit words on a new first axis, low word first, or the
// reverse.
class WordView : public Node {
 public:
  WordView(Header result, bool splits) : splits_(splits) {
    output = std::move(result);
    aliasesInput = true;
    if (splits) tilePreferences.wholeAxes = {0};
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = outputBox;
    splits_ ? box.axes.erase(box.axes.begin()) : box.axes.insert(box.axes.begin(), Range{0, 2});
    return {box};
  }

  void run(gpu::Device&, const Work&) override {}

 private:
  bool splits_;
};

// Joins the tests in pairs, which keeps the stack shallow.
Expression anyOf(std::span<const Expression> tests) {
  if (tests.size() < 2) return tests.empty() ? 0.0 : tests[0];
  const size_t half = tests.size() / 2;
  return {OP_EITHER, {anyOf(tests.first(half)), anyOf(tests.subspan(half))}};
}

// Returns an expression that is 1 where a sample rounds to one of the values.
Expression isOneOf(Graph& graph, Array samples, const std::set<double>& values) {
  std::vector<ValueRange> runs;
  for (const double value : values) {
    if (runs.empty() || runs.back().high + 1 != value) runs.push_back({value, value});
    runs.back().high = value;
  }
  if (runs.size() > kMostComparedRuns && runs.back().high - runs[0].low < kLongestMembershipTable) {
    // Samples beyond the table take its first or last entry, which is 0.
    LookupTable table{.span = {runs[0].low - 1.5, runs.back().high + 1.5}};
    table.numbers.resize(static_cast<size_t>(table.span.high - table.span.low));
    for (const double value : values)
      table.numbers[static_cast<size_t>(value - table.span.low)] = 1;
    const Header flags{.type = SampleType::UChar, .axes = samples->header().axes};
    return Expression(lookUp(graph, samples, std::move(table), std::nullopt, flags));
  }
  std::vector<Expression> tests;
  tests.reserve(runs.size());
  const Expression value(samples);
  for (const auto [low, high] : runs) {
    tests.push_back(
        {OP_BOTH, {{OP_AT_LEAST, {value, low - 0.5}}, {OP_BELOW, {value, high + 0.5}}}});
  }
  return anyOf(tests);
}

// The same for a label map's `words`: the labels themselves, or their low and high 32 bits.
Expression hasLabel(Graph& graph, std::span<const Array> words,
                    const std::vector<long double>& labels) {
  std::map<double, std::set<double>> byHighWord;
  for (const long double label : labels) {
    const long double high = words.size() == 1 ? 0 : std::floor(label / 0x1p32L);
    byHighWord[static_cast<double>(high < 0 ? high + 0x1p32L : high)].insert(
        static_cast<double>(label - high * 0x1p32L));
  }
  std::vector<Expression> tests;
  for (const auto& [high, lows] : byHighWord) {
    const Expression low = isOneOf(graph, words[0], lows);
    tests.push_back(words.size() == 1
                        ? low
                        : Expression(OP_BOTH, {low, {OP_EQUAL, {Expression(words[1]), high}}}));
  }
  return anyOf(tests);
}

Expression layerNumbers(Graph& graph, int64_t count) {
  std::vector<double> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto bytes = std::as_bytes(std::span(numbers));
  return Expression(graph.addSamples(makeHeader(SampleType::Double, {count}),
                                     {bytes.begin(), bytes.end()}, "layers"),
                    OP_LOAD_CHANNEL);
}

// Expressions work in doubles, which cannot hold every 64-bit integer, but can hold its halves.
std::vector<Array> wordsOfLabels(Graph& graph, Array labels) {
  const Header& header = labels->header();
  if (sizeOf(header.type) < 8 || isFloating(header.type)) return {labels};
  Header split = makeHeader(SampleType::UInt, {2});
  for (const Axis& axis : header.axes) split.axes.push_back({.size = axis.size});
  const Array pairs = graph.add(std::make_shared<WordView>(split, true), labels);
  std::vector<Array> words;
  for (const int64_t word : {0, 1}) {
    Box box = Box::whole(split);
    box[0] = {word, word + 1};
    words.push_back(slice(graph, pairs, box, {0}));
  }
  return words;
}

Array selectLabels(Graph& graph, Array labels, const LabelSet& chosen, bool keeps) {
  const Header& header = labels->header();
  const std::vector<size_t> others = Axes(header, {3}).others;
  const auto layerAxis = others.empty() ? std::nullopt : std::optional(others[0]);
  std::map<int64_t, std::vector<long double>> byLayer;
  for (const auto& [layer, label] : chosen) {
    const bool fitsSign = lowestValue(header.type) < 0 ? label < 0x1p63L : label >= 0;
    if (fitsSign) byLayer[layerAxis ? layer : kEveryLayer].push_back(label);
  }
  std::vector<Array> words = wordsOfLabels(graph, labels);
  std::optional<Expression> layers;
  std::vector<Expression> tests;
  for (const auto& [layer, values] : byLayer) {
    tests.push_back(hasLabel(graph, words, values));
    if (layer == kEveryLayer) continue;
    if (!layers) layers = layerNumbers(graph, header.axes[*layerAxis].size);
    tests.back() = {OP_BOTH, {tests.back(), {OP_EQUAL, {*layers, static_cast<double>(layer)}}}};
  }
  for (Array& word : words) {
    const Expression own(word);
    // An unchecked cast goes through int, which cannot hold every uint.
    const SampleType type = word->header().type;
    Pointwise selected(word, {OP_CHOOSE, {anyOf(tests), keeps ? own : 0.0, keeps ? 0.0 : own}},
                       {type, type == SampleType::UInt ? Overflow::Clamps : Overflow::Never});
    selected.derivation.values = Derivation::Values::Kept;
    if (layers) selected.channelAxis = layerAxis;
    word = addPointwise(graph, std::move(selected));
  }
  if (words.size() == 1) return words[0];
  const Array pairs = joinArrays(graph, words, {0, true});
  Header whole = pairs->header();
  whole.type = header.type;
  whole.dropAxis(0);
  const Array joined = graph.add(std::make_shared<WordView>(std::move(whole), false), pairs);
  return withHeader(graph, joined, header);
}

}  // namespace

Array keepLabels(Graph& graph, Array labels, const LabelSet& kept) {
  return selectLabels(graph, labels, kept, true);
}

Array removeLabels(Graph& graph, Array labels, const LabelSet& removed) {
  return selectLabels(graph, labels, removed, false);
}

}  // namespace gput::ops
