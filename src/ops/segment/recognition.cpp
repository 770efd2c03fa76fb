#include "ops/segment/recognition.h"

#include <cmath>
#include <cstring>
#include <map>
#include <numbers>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/keys/dicom_keys.h"
#include "array/keys/picture_keys.h"
#include "array/values/label_evidence.h"
#include "base/error.h"
#include "ops/pointwise/appearance.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/extremes.h"

namespace gput::ops {
namespace {

constexpr int64_t kBlockSamples = 4096;
constexpr int64_t kFirstBlocks = 64;
constexpr int64_t kSpreadBlocks = 128;
constexpr int64_t kMappedAtOnce = 4 * kMiB;

enum class Extent { Start, Spread, Whole };

// Unset if the blocks that were surveyed cannot tell.
using Verdict = std::optional<ValueKind>;

// A look at some blocks of an array, in file order.
class Survey {
 public:
  Survey(const Header& header, Extent extent)
      : blocks_(Tiling::slabs(Box::whole(header), kBlockSamples)),
        sampleBytes_(sizeOf(header.type)),
        extent_(blocks_.count() <= kFirstBlocks ? Extent::Whole : extent),
        count_(extent_ == Extent::Start ? kFirstBlocks : blocks_.count()),
        evidence_(header) {
    if (extent_ != Extent::Spread) return;
    if (count_ <= 2 * kSpreadBlocks) {
      extent_ = Extent::Whole;
      return;
    }
    // Steps of the golden ratio cannot keep time with the array's planes.
    std::set<int64_t> numbers;
    for (int64_t step = 1; step <= kSpreadBlocks; ++step) {
      const double share = std::fmod(static_cast<double>(step) * std::numbers::phi, 1);
      numbers.insert(static_cast<int64_t>(share * static_cast<double>(count_)));
    }
    spread_.assign(numbers.begin(), numbers.end());
    count_ = std::ssize(spread_);
  }

  [[nodiscard]] bool isWhole() const { return extent_ == Extent::Whole; }
  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] Box block(int64_t number) const {
    return blocks_.tile(spread_.empty() ? number : spread_[number]);
  }

  // Where a block lies among the array's bytes.
  [[nodiscard]] Range bytesOf(int64_t number) const {
    const Box box = block(number);
    return Range{0, box.count() * sampleBytes_} + blocks_.region.offsetOf(box) * sampleBytes_;
  }

  [[nodiscard]] bool isDone() const {
    return taken_ == count_ || isScan() || evidence_.numbersObjects();
  }
  [[nodiscard]] Range wanted() const { return bytesOf(taken_); }

  // Takes the blocks that lie in these bytes, which start where the wanted one does. Returns how
  // many bytes those were.
  int64_t take(std::span<const std::byte> bytes) {
    const int64_t start = wanted().begin;
    int64_t used = 0;
    for (; !isDone(); ++taken_) {
      const Range next = wanted() - start;
      if (next.end > std::ssize(bytes)) break;
      evidence_.add((start + next.begin) / sampleBytes_, bytes.subspan(next.begin, next.size()));
      used = next.end;
    }
    return used;
  }

  [[nodiscard]] Verdict verdict() const {
    if (evidence_.numbersObjects()) return ValueKind::Labels;
    if (isScan()) return ValueKind::Intensity;
    if (!isWhole() && (extent_ == Extent::Start || !evidence_.isEnough())) return {};
    if (evidence_.hasOnlyTwoValues()) return ValueKind::Mask;
    return evidence_.showsLabels() ? ValueKind::Labels : ValueKind::Intensity;
  }

 private:
  [[nodiscard]] bool isScan() const { return evidence_.isPlainlyScan(); }

  Tiling blocks_;
  int64_t sampleBytes_;
  Extent extent_;
  int64_t count_;
  std::vector<int64_t> spread_;
  int64_t taken_ = 0;
  LabelEvidence evidence_;
};

// For an array that the host cannot read by itself.
class SurveyPass : public Sweep {
 public:
  SurveyPass(const Header& input, Extent extent)
      : Sweep(input), survey_(input, extent), sampleBytes_(sizeOf(input.type)) {}

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override {
    if (survey_.isWhole()) return Sweep::parts(outputBox, size);
    return {survey_.count(), [this](int64_t number) {
              const Box block = survey_.block(number);
              return Part{{{0, block}}, block};
            }};
  }

  void run(gpu::Device& device, const Work& work) override {
    if (survey_.isDone()) return;
    const Tile& slab = work.inputs[0];
    device.download(slab.buffer, slab.count() * sampleBytes_)(
        [&](std::span<const std::byte> bytes) { receive(bytes); });
  }

  Verdict value() { return survey_.verdict(); }

 private:
  // A block may come in pieces.
  void receive(std::span<const std::byte> bytes) {
    while (!bytes.empty() && !survey_.isDone()) {
      if (begun_.empty()) bytes = bytes.subspan(survey_.take(bytes));
      if (survey_.isDone()) return;
      const size_t more = std::min(bytes.size(), survey_.wanted().size() - begun_.size());
      std::ranges::copy(bytes.first(more), std::back_inserter(begun_));
      bytes = bytes.subspan(more);
      if (survey_.take(begun_) > 0) begun_.clear();
    }
  }

  Survey survey_;
  int64_t sampleBytes_;
  std::vector<std::byte> begun_;
};

// The source that has the array's samples, on the same axes of space.
Source* sourceOf(Array input) {
  Array origin = input;
  while (origin->node && origin->node->keepsBytes) origin = origin->inputs[0];
  const Header& stored = origin->header();
  const Header& header = input->header();
  const bool isAlike = stored.type == header.type && Box::whole(stored) == Box::whole(header) &&
                       Axes(stored).space == Axes(header).space;
  return isAlike ? origin->source.get() : nullptr;
}

// Unset when it is a stream that cannot show these blocks.
std::optional<Verdict> surveyOnHost(Source& source, Extent extent) {
  Survey survey(source.header(), extent);
  const int64_t end = survey.bytesOf(survey.count() - 1).end;
  if (const MappedFile* const file = source.file()) {
    while (!survey.isDone()) {
      const Range block = survey.wanted();
      const int64_t bytes =
          survey.isWhole() ? std::min(kMappedAtOnce, end - block.begin) : block.size();
      survey.take(file->map(block.begin, bytes).bytes);
    }
  } else if (extent == Extent::Start) {
    survey.take(source.peek(end));
  }
  return survey.isDone() ? std::optional<Verdict>(std::in_place, survey.verdict()) : std::nullopt;
}

Verdict surveyOf(Graph& graph, Array input, Extent extent) {
  if (Source* const source = sourceOf(input)) {
    using Verdicts = std::map<Extent, std::optional<Verdict>>;
    if (!source->surveyCache.has_value()) source->surveyCache = Verdicts();
    auto& cached = std::any_cast<Verdicts&>(source->surveyCache);
    if (!cached.contains(extent)) cached.emplace(extent, surveyOnHost(*source, extent));
    if (const std::optional<Verdict>& known = cached[extent]) return *known;
  }
  graph.retain(input);
  return graph.evaluate(SurveyPass(input->header(), extent), {&input, 1});
}

// Colours, and levels that `quantize` has made.
bool isPicture(const Header& header) {
  const Axes axes(header);
  const std::string model = colourModelOf(header);
  const bool isBareRgbOrRgba = axes.guessesChannels && header.type == SampleType::UChar &&
                               header.axes.size() == 3 && header.axes[0].size >= 3;
  return std::ranges::count(axes.roles, AxisRole::Colour) > 0 || isBareRgbOrRgba ||
         isGreyWithAlpha(header) || !(model.empty() || model == kIndexedModel) ||
         !std::isnan(header.oldMin);
}

std::optional<ValueKind> judge(Graph& graph, Array input, Extent last) {
  const ValueKind declared = valueKindOf(input->header());
  if (declared != ValueKind::Intensity || isPicture(input->header()) ||
      isFractionalLabelMap(input->header()) || isDicomRadiograph(input->header()))
    return declared;
  for (const Extent extent : {Extent::Start, Extent::Spread, Extent::Whole}) {
    const Verdict verdict = surveyOf(graph, input, extent);
    if (verdict || extent == last) return verdict;
  }
  return std::nullopt;
}

// True if the values come from an interpolation or a filter, whatever has moved them since.
bool isBlended(Array array) {
  using enum Derivation::Values;
  while (array->node && array->inputs.size() == 1 && array->node->derivation.values == Kept)
    array = array->inputs[0];
  return array->node && array->node->derivation.values == Blended;
}

// Patch 0 is at the centre, and later ones are spread evenly about it.
Box patchOf(const Header& header, int number) {
  constexpr std::array kIrrationalSteps{0.8191725134, 0.6710436067, 0.5497004779};
  const std::vector<size_t> space = Axes(header).space;
  const int64_t side = space.size() == 3 ? 64 : 512;
  Box box = Box::whole(header);
  for (size_t axis = 0; axis < box.axes.size(); ++axis) {
    const bool isSpace = std::ranges::count(space, axis) > 0;
    const int64_t size = std::min(box[axis].size(), isSpace ? side : 1);
    const double share = std::fmod(0.5 + number * kIrrationalSteps[axis % 3], 1);
    const auto centre = static_cast<int64_t>(share * static_cast<double>(box[axis].size()));
    box[axis] = Range{0, size} + std::min(centre / size * size, box[axis].size() - size);
  }
  return box;
}

void noteLabels(Graph& graph, std::string_view overrule) {
  graph.note(fmt::format(
      "its samples look like labels, so it is taken for a label map; if it is none, give {}",
      overrule));
}

// For an array of at most two values.
bool blendingSpoils(Graph& graph, Array mask) {
  const Header& header = mask->header();
  const Geometry grid(header);
  if (grid.sizes()[2] == 1 && grid.unit.empty()) return false;
  graph.retain(mask);
  const Extremes found = findExtremes(graph, mask);
  return found.least == 0 && found.greatest > (isFloating(header.type) ? 0 : 1);
}

Array markedIfLabels(Graph& graph, Array input, std::string_view overrule, bool takesMasks) {
  Header header = input->header();
  if (!isMaskOrLabels(header) && valueOfKey(header, kPaletteKey)) {
    graph.note(
        fmt::format("its samples are indices into a palette, so it is taken for a label map; if it "
                    "is none, give {}",
                    overrule));
    return takeIndicesAsLabels(graph, input);
  }
  if (isMaskOrLabels(header)) return input;
  const ValueKind kind = recogniseValues(graph, input);
  if (kind != ValueKind::Labels &&
      !(takesMasks && kind == ValueKind::Mask && blendingSpoils(graph, input)))
    return input;
  if (kind == ValueKind::Mask) {
    graph.note(fmt::format(
        "it has only two values, so it is taken for a mask; to blend them, give {}", overrule));
  } else {
    noteLabels(graph, overrule);
  }
  markValues(header, ValueKind::Labels);
  return withHeader(graph, input, std::move(header));
}

}  // namespace

ValueKind recogniseValues(Graph& graph, Array input) {
  return judge(graph, input, Extent::Whole).value_or(ValueKind::Intensity);
}

std::optional<ValueKind> glanceAtValues(Graph& graph, Array input) {
  return judge(graph, input, Extent::Spread);
}

ValueKind recogniseFromPatches(Graph& graph, Array input) {
  constexpr int kPatches = 16;
  for (int number = 0; number < kPatches; ++number) {
    const Array patch = crop(graph, input, patchOf(input->header(), number));
    if (const ValueKind kind = recogniseValues(graph, patch); kind != ValueKind::Mask) return kind;
  }
  return ValueKind::Mask;
}

ValueKind recogniseCheaply(Graph& graph, Array input) {
  // Stated in docs/zarr.md.
  constexpr int64_t kMostSurveyed = int64_t{1} << 24;
  if (isBlended(input)) return valueKindOf(input->header());
  if (input->header().sampleCount() <= kMostSurveyed) return recogniseValues(graph, input);
  if (const Verdict early = judge(graph, input, Extent::Start)) return *early;
  const ValueKind kind = recogniseFromPatches(graph, input);
  return kind != ValueKind::Mask ? kind : recogniseValues(graph, input);
}

Array recogniseLabels(Graph& graph, Array input, std::string_view overrule) {
  return markedIfLabels(graph, input, overrule, false);
}

Array recogniseLabelsOrMask(Graph& graph, Array input, std::string_view overrule) {
  return markedIfLabels(graph, input, overrule, true);
}

bool startsAbove(Array input, double value) {
  Source* const source = sourceOf(input);
  if (source == nullptr) return false;
  const SampleType type = input->header().type;
  const int64_t bytes =
      std::min(input->header().sampleCount(), kFirstBlocks * kBlockSamples) * sizeOf(type);
  std::vector<std::byte> start(bytes);
  if (const MappedFile* const file = source->file()) {
    file->read(0, start);
  } else {
    start = source->peek(bytes);
  }
  bool isAbove = !start.empty();
  visitType(type, [&]<class Sample>(Sample sample) {
    for (size_t at = 0; at + sizeof(sample) <= start.size(); at += sizeof(sample)) {
      std::memcpy(&sample, &start[at], sizeof(sample));
      isAbove &= !(static_cast<double>(sample) <= value);
    }
  });
  return isAbove;
}

Array labelsOrColours(Graph& graph, Array input, size_t axes, std::string_view overrule) {
  if (colourModelOf(input->header()) != kIndexedModel) return input;
  if (axes != 2) {
    const ValueKind kind = recogniseValues(graph, input);
    if (kind != ValueKind::Labels && kind != ValueKind::Mask) return applyPalette(graph, input);
    noteLabels(graph, overrule);
  }
  const Array labels = takeIndicesAsLabels(graph, input);
  return axes == 3 ? insertAxis(graph, labels, 0, {.kind = "stub"}) : labels;
}

void refuseColoursAsLabels(Array labels) {
  const Axes axes(labels->header());
  if (std::ranges::count(axes.roles, AxisRole::Colour) == 0) return;
  throw Error(
      "{} holds colours, not labels; take one of them with `slice`, or the indices of a PNG with a "
      "palette with `label --each`",
      labels->name);
}

}  // namespace gput::ops
