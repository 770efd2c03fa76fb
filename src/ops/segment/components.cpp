// A first pass labels blocks of planes and joins them at their seams. The second labels each block
// again, and paints it with the volume's numbers.

#include "ops/segment/components.h"

#include "array/geometry/length.h"
#include "base/error.h"
#include "ops/pointwise/pointwise.h"
#include "ops/segment/bit_mask.h"
#include "ops/segment/label_search.h"
#include "ops/segment/numbering.h"
#include "ops/segment/runs.h"
#include "ops/segment/volumes.h"

namespace gput::ops {
namespace {

// A picture's rows are planes, so that a block need not hold it all.
enum : size_t { kAlongRow, kRows, kPlanes, kVolumes };

// What both passes do with a block.
struct ComponentSearch {
  Box whole;
  size_t spatialAxes;
  int connectivity;
  Selection selection;
  bool findsHoles;

  // Set to paint a uchar, which is 1 wherever there is no number.
  bool marksRest;

  // Of the second input, if there is one.
  std::optional<SampleType> labelType;

  // Set if a last input has the bits of the voxels that count toward a weight.
  bool weighsPart = false;

  [[nodiscard]] MaskShape shapeOf(int64_t planes) const {
    return {static_cast<int32_t>(whole[kAlongRow].size()),
            static_cast<int32_t>(ceilDiv(whole[kAlongRow].size(), WORD_BITS)),
            static_cast<int32_t>(whole[kRows].size()),
            static_cast<int32_t>(planes),
            int32_t{labelType.has_value()},
            static_cast<int32_t>(labelType.value_or(SampleType::UChar))};
  }

  // A part for each block that the box touches. It shares a plane with the block before.
  [[nodiscard]] Parts blocksIn(const Box& box, int64_t depth) const {
    const Range touched{box[kPlanes].begin / depth, ceilDiv(box[kPlanes].end, depth)};
    return {touched.size() * box[kVolumes].size(), [=, this](int64_t number) {
              const int64_t block = touched.begin + number % touched.size();
              Part part{.share = whole};
              part.share[kPlanes] = (Range{block, block + 1} * depth).within(whole[kPlanes]);
              part.share[kVolumes] = Range{0, 1} + box[kVolumes].begin + number / touched.size();
              Box need = part.share;
              if (block > 0) --need[kPlanes].begin;
              part.needs.push_back({0, need});
              part.needs[0].box[kAlongRow].end = shapeOf(1).words;
              if (labelType) part.needs.push_back({1, need});
              if (weighsPart) part.needs.push_back({part.needs.size(), part.needs[0].box});
              return part;
            }};
  }

  // A picture may have millions of short rows, and each block takes a dozen launches.
  [[nodiscard]] int64_t leastDepth() const {
    constexpr int64_t kSmallBlockBytes = 64 << 10;
    constexpr int64_t kFewBlocks = 256;
    return std::max<int64_t>(
        1, std::min(kSmallBlockBytes / tableBytes(1), whole[kPlanes].size() / kFewBlocks));
  }

  [[nodiscard]] int64_t mostPlanes(int64_t depth) const {
    return std::min(depth + 1, whole[kPlanes].size());
  }

  // Of weights in the first pass, and of numbers in the second.
  [[nodiscard]] int64_t tableBytes(int64_t planes) const {
    return Runs::mostRuns(shapeOf(planes), planes) * int64_t{sizeof(uint32_t)};
  }

  [[nodiscard]] std::vector<int64_t> scratch(int64_t depth) const {
    std::vector<int64_t> buffers = Runs::scratch(shapeOf(1), mostPlanes(depth));
    buffers.push_back(tableBytes(mostPlanes(depth)));
    return buffers;
  }

  [[nodiscard]] Runs label(gpu::Device& device, const Work& work, int64_t depth) const {
    const Tile& block = work.inputs[0];
    return {device,
            block.buffer,
            labelType ? work.inputs[1].buffer : gpu::Buffer(),
            shapeOf(block.box[kPlanes].size()),
            mostPlanes(depth),
            connectivity};
  }

  [[nodiscard]] std::vector<uint32_t> weigh(const Runs& runs, const Work& work) const {
    if (!selection.weighs()) return {};
    const auto inBlock = [&](int64_t plane) {
      return static_cast<int32_t>(plane - work.inputs[0].box[kPlanes].begin);
    };
    const bool hasPlanes = spatialAxes > 1;
    return runs.weights(
        {inBlock(work.part.share[kPlanes].begin), int32_t{findsHoles}, int32_t{spatialAxes > 2},
         hasPlanes ? inBlock(0) : -1, hasPlanes ? inBlock(whole[kPlanes].end - 1) : -1},
        (weighsPart ? work.inputs.back() : work.inputs[0]).buffer);
  }
};

struct JoinedBlocks {
  int64_t depth = 1;  // of a block
  std::vector<Numbering> volumes;

  // Where one block holds all, it need not be labelled again.
  std::optional<Runs> onlyBlock;
};

class SeamJoiner : public Sweep {
 public:
  SeamJoiner(const Header& mask, ComponentSearch search) : Sweep(mask), search_(std::move(search)) {
    tilePreferences.fixesPartSize = true;
  }

  // Seams cost memory that no plan counts, so blocks are as deep as will fit.
  [[nodiscard]] Parts parts(const Box&, PartSize size) const override {
    constexpr int64_t kMostBytes = 512 * kMiB;
    const int64_t bytes = std::min(kMostBytes, size.most * int64_t{sizeof(uint64_t)});
    const int64_t labelBytes =
        search_.labelType
            ? sizeOf(search_.selection.isByLabel ? SampleType::Long : *search_.labelType)
            : 0;
    const int64_t planeBytes = std::max(std::ranges::max(Runs::scratch(search_.shapeOf(1), 1)),
                                        search_.whole.stride(kPlanes) * labelBytes);
    return search_.blocksIn(search_.whole, std::max(search_.leastDepth(), bytes / planeBytes - 1));
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part& part,
                                             const gpu::Traits&) const override {
    const int64_t depth = part.share[kPlanes].size();
    std::vector<int64_t> buffers = search_.scratch(depth);
    if (search_.selection.isByLabel)
      buffers.push_back(2 * search_.tableBytes(search_.mostPlanes(depth)));
    return buffers;
  }

  void run(gpu::Device& device, const Work& work) override {
    const Range planes = work.part.share[kPlanes];
    const bool endsVolume = planes.end == search_.whole[kPlanes].end;
    if (work.isFirst) found_->depth = planes.size();
    if (planes.begin == 0) found_->volumes.emplace_back(search_.selection);
    Runs runs = search_.label(device, work, found_->depth);
    BlockComponents found{.count = runs.componentCount(), .weights = search_.weigh(runs, work)};
    if (search_.selection.isByLabel) found.labels = runs.labelsIn(work.inputs[1].buffer);
    if (planes.begin > 0) found.inFirstPlane = runs.componentsIn(0);
    if (!endsVolume) found.inLastPlane = runs.componentsIn(work.inputs[0].box[kPlanes].size() - 1);
    found_->volumes.back().add(found);
    if (endsVolume) found_->volumes.back().settle();
    if (work.isFirst && work.isLast) found_->onlyBlock.emplace(std::move(runs));
  }

  std::shared_ptr<JoinedBlocks> value() { return found_; }

 private:
  ComponentSearch search_;
  std::shared_ptr<JoinedBlocks> found_ = std::make_shared<JoinedBlocks>();
};

class ComponentPainter : public Node {
 public:
  ComponentPainter(Header shape, ComponentSearch search, std::shared_ptr<JoinedBlocks> found)
      : search_(std::move(search)), found_(std::move(found)) {
    output = std::move(shape);
    output.type = search_.marksRest ? SampleType::UChar : SampleType::UInt;
    tilePreferences.wholeAxes = {kAlongRow};
    tilePreferences.isInOrder = true;
  }

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize) const override {
    return search_.blocksIn(outputBox, found_->depth);
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part&,
                                             const gpu::Traits&) const override {
    return search_.scratch(found_->depth);
  }

  void run(gpu::Device& device, const Work& work) override {
    if (work.part.share != block_) loadBlock(device, work);
    const Box box = work.output.box.within(block_);
    const auto narrow = [](int64_t number) { return static_cast<int32_t>(number); };
    runs_->paint({narrow(box[kRows].begin), narrow(box[kRows].size()),
                  narrow(box[kPlanes].begin - work.inputs[0].box[kPlanes].begin),
                  narrow(box[kPlanes].size()), narrow(work.output.box.offsetOf(box)),
                  int32_t{search_.marksRest}},
                 work.output.buffer);
  }

 private:
  void loadBlock(gpu::Device& device, const Work& work) {
    block_ = work.part.share;
    runs_.reset();
    runs_ = std::make_shared<Runs>(found_->onlyBlock && found_->onlyBlock->isOn(device)
                                       ? *std::move(found_->onlyBlock)
                                       : search_.label(device, work, found_->depth));
    found_->onlyBlock.reset();
    const Numbering& numbering = found_->volumes[block_[kVolumes].begin];
    runs_->renumber(numbering.tableFor(block_[kPlanes].begin / found_->depth));
  }

  ComponentSearch search_;
  std::shared_ptr<JoinedBlocks> found_;
  Box block_;
  std::shared_ptr<Runs> runs_;
};

Volumes withRowsAndPlanes(Graph& graph, Array input, const std::vector<size_t>& axes) {
  const auto sizeAt = [&](size_t i) { return input->header().axes[axes[i]].size; };
  return {
      graph,
      input,
      axes,
      {sizeAt(0), axes.size() > 2 ? sizeAt(1) : 1, axes.size() > 1 ? sizeAt(axes.size() - 1) : 1}};
}

// Without those of one sample, unless all are so.
std::vector<size_t> extendedAxes(const Header& header, std::vector<size_t> axes) {
  const size_t first = axes[0];
  std::erase_if(axes, [&](size_t axis) { return header.axes[axis].size == 1; });
  return axes.empty() ? std::vector{first} : axes;
}

struct PaintedComponents {
  Array array;
  bool dropsLight;  // some component is below the least weight
};

PaintedComponents paintComponents(Graph& graph, const Volumes& volumes, Array mask,
                                  ComponentSearch search, Array counted = nullptr) {
  std::vector<Array> inputs{mask};
  if (search.labelType) inputs.push_back(volumes.array());
  search.weighsPart = counted && search.selection.weighs();
  if (search.weighsPart) inputs.push_back(counted);
  for (const Array& input : inputs) graph.retain(input);
  const auto found = graph.evaluate(SeamJoiner(mask->header(), search), inputs);
  return {graph.add(std::make_shared<ComponentPainter>(volumes.shape(), search, found), inputs),
          std::ranges::any_of(found->volumes, &Numbering::dropsLight)};
}

// Of the background: marks all but those of its components that reach the border.
ComponentSearch holeSearch(const Volumes& volumes, size_t spatialAxes, int connectivity) {
  return {.whole = Box::whole(volumes.shape()),
          .spatialAxes = spatialAxes,
          .connectivity = connectivity,
          .selection = {.leastWeight = 1},
          .findsHoles = true,
          .marksRest = true};
}

bool isWhollySpaced(const Geometry& grid) {
  return std::ranges::all_of(grid.header.axes,
                             [](const Axis& axis) { return axis.worldStep() > 0; });
}

int64_t samplesIn(const ObjectSize& size, const Header& header, const std::vector<size_t>& axes) {
  if (size.unit.empty()) return static_cast<int64_t>(size.amount);
  const Geometry grid(header, size.power < std::ssize(axes) ? extendedAxes(header, axes) : axes);
  if (const int64_t count = std::ssize(grid.header.axes); count != size.power) {
    throw Error(
        "this array extends along {0} axes of space, so give --min-size in samples or in {1}{0}",
        count, size.unit);
  }
  if (!isWhollySpaced(grid)) {
    throw Error(
        "a voxel has no size in the world; give --min-size in samples, or `geometry --spacing` "
        "first");
  }
  const double unit = Length{1, size.unit}.inUnitOf(grid.header, 0);
  const double samples = size.amount * std::pow(unit, size.power) / grid.voxelVolume();
  const double least = std::ceil(samples - std::min(samples * kSpacingLeeway, 0.5));
  return static_cast<int64_t>(std::fmin(least, static_cast<double>(kMaxSamples)));
}

}  // namespace

Array labelComponents(Graph& graph, Array input, const LabelParams& params) {
  Header header = input->header();
  const std::vector<size_t> axes = spatialAxesOf(graph, header, params.hints);
  const Volumes volumes = withRowsAndPlanes(graph, input, axes);
  const bool keepsLabels = params.objects == Objects::EachLabel;
  ComponentSearch search{.whole = Box::whole(volumes.shape()),
                         .spatialAxes = axes.size(),
                         .connectivity = params.connectivity,
                         .selection = {samplesIn(params.leastSize, header, axes), params.largest,
                                       keepsLabels && params.largest > 0},
                         .marksRest = keepsLabels};
  Array mask = nullptr;
  if (params.objects == Objects::NonZero) mask = packMask(graph, volumes.array(), nonZeroSamples());
  if (params.objects == Objects::Separate)
    mask = packUnlessLabels(graph, input, volumes.array(), nonZeroSamples());
  if (mask == nullptr) {
    mask = packMask(graph, volumes.array(), labelledSamples());
    search.labelType = header.type;
  }
  if (keepsLabels) graph.retain(input);
  const Array holes = params.holes ? withRowsAndPlanes(graph, params.holes, axes).array() : nullptr;
  const auto withoutHoles = [&](Array array) {
    return holes ? chooseLabels(graph, holes, nullptr, array) : array;
  };
  const Array counted =
      holes ? packMask(graph, withoutHoles(volumes.array()), nonZeroSamples()) : nullptr;
  const Array painted = withoutHoles(paintComponents(graph, volumes, mask, search, counted).array);
  header.recordOperation("label");
  if (!keepsLabels) return volumes.restore(painted, header.content, {.makes = ValueKind::Labels});
  return volumes.restore(chooseLabels(graph, painted, nullptr, volumes.array()), header.content,
                         keepingLabels(header));
}

Array fillHoles(Graph& graph, Array input, const AxisHints& hints) {
  Header header = input->header();
  const std::vector<size_t> axes = extendedAxes(header, spatialAxesOf(graph, header, hints));
  const Volumes volumes = withRowsAndPlanes(graph, input, axes);
  const ComponentSearch search = holeSearch(volumes, axes.size(), 1);
  header.recordOperation("fill");
  if (const Array zeros =
          packUnlessLabels(graph, input, volumes.array(), inverseOf(nonZeroSamples()))) {
    return volumes.restore(paintComponents(graph, volumes, zeros, search).array, header.content,
                           {.makes = ValueKind::Mask});
  }
  graph.retain(input);
  const Array background = packMask(graph, volumes.array(), inverseOf(labelledSamples()));
  NearestQuery query{.spacings = {1, 1, 1}};
  if (const Geometry grid(header, axes); isWhollySpaced(grid)) {
    const auto stepOf = [&](size_t i) {
      return grid.header.axes[std::min(i, axes.size() - 1)].worldStep();
    };
    query.spacings = {stepOf(kAlongRow), stepOf(kRows), stepOf(kPlanes)};
  }
  const Array filled = spreadLabels(
      graph, volumes.array(), paintComponents(graph, volumes, background, search).array, query);
  return volumes.restore(filled, header.content,
                         keepingLabels(header, axes, std::vector<double>(axes.size(), INFINITY)));
}

Array findSmallHoles(Graph& graph, Array input, const std::vector<size_t>& axes,
                     int64_t mostVoxels) {
  const std::vector<size_t> extended = extendedAxes(input->header(), axes);
  const Volumes volumes = withRowsAndPlanes(graph, input, extended);
  const Array background = packMask(graph, volumes.array(), inverseOf(nonZeroSamples()));
  ComponentSearch search = holeSearch(volumes, extended.size(), 3);
  const PaintedComponents enclosed = paintComponents(graph, volumes, background, search);
  if (!enclosed.dropsLight) return nullptr;
  search.findsHoles = false;
  search.selection.leastWeight = mostVoxels + 1;
  const Expression isSmall(paintComponents(graph, volumes, background, search).array);
  const Expression isHole = withNanAsFalse(
      OP_CHOOSE,
      {Expression(volumes.array()), 0.0, {OP_BOTH, {Expression(enclosed.array), isSmall}}});
  return volumes.restore(addPointwise(graph, {enclosed.array, isHole, {SampleType::UChar}}),
                         "holes", {.makes = ValueKind::Mask});
}

}  // namespace gput::ops
