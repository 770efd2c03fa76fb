// A first pass labels blocks of planes and joins them at their seams. The second labels each block
// again, and paints it with the volume's numbers.

#include "ops/segment/components.h"

#include "core/error.h"
#include "ops/segment/bit_mask.h"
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

  [[nodiscard]] MaskShape shapeOf(int64_t planes) const {
    return {static_cast<int32_t>(whole[kAlongRow].size()),
            static_cast<int32_t>(ceilDiv(whole[kAlongRow].size(), WORD_BITS)),
            static_cast<int32_t>(whole[kRows].size()), static_cast<int32_t>(planes)};
  }

  // A part for each block that the box touches. It shares a plane with the block before.
  [[nodiscard]] Parts blocksIn(const Box& box, int64_t depth) const {
    const Range touched{box[kPlanes].begin / depth, ceilDiv(box[kPlanes].end, depth)};
    return {touched.size() * box[kVolumes].size(), [=, this](int64_t number) {
              const int64_t block = touched.begin + number % touched.size();
              Part part{.share = whole};
              part.share[kPlanes] = (Range{block, block + 1} * depth).within(whole[kPlanes]);
              part.share[kVolumes] = Range{0, 1} + box[kVolumes].begin + number / touched.size();
              Box& need = part.needs.emplace_back(Need{0, part.share}).box;
              need[kAlongRow].end = shapeOf(1).words;
              if (block > 0) --need[kPlanes].begin;
              return part;
            }};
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

  [[nodiscard]] Runs label(gpu::Device& device, const Tile& block, int64_t depth) const {
    return {device, block.buffer, shapeOf(block.box[kPlanes].size()), mostPlanes(depth),
            connectivity};
  }

  [[nodiscard]] std::vector<uint32_t> weigh(const Runs& runs, const Work& work) const {
    if (!selection.weighs()) return {};
    const auto inBlock = [&](int64_t plane) {
      return static_cast<int32_t>(plane - work.inputs[0].box[kPlanes].begin);
    };
    const bool hasPlanes = spatialAxes > 1;
    return runs.weights({inBlock(work.part.share[kPlanes].begin), int32_t{findsHoles},
                         int32_t{spatialAxes > 2}, hasPlanes ? inBlock(0) : -1,
                         hasPlanes ? inBlock(whole[kPlanes].end - 1) : -1});
  }
};

struct SeamFindings {
  int64_t depth = 1;  // of a block
  std::vector<Numbering> volumes;

  // Where one block holds all, it need not be labelled again.
  std::optional<Runs> onlyBlock;
};

class SeamJoiner : public Reduction<std::shared_ptr<SeamFindings>> {
 public:
  SeamJoiner(const Header& mask, ComponentSearch search)
      : Reduction(mask), search_(std::move(search)) {}

  // Seams cost memory that no plan counts, so blocks are as deep as will fit.
  [[nodiscard]] Parts parts(const Box&, PartSize size) const override {
    constexpr int64_t kMostBytes = 512 * kMiB;
    const int64_t bytes = std::min(kMostBytes, size.most * int64_t{sizeof(uint64_t)});
    const int64_t planeBytes = std::ranges::max(Runs::scratch(search_.shapeOf(1), 1));
    return search_.blocksIn(search_.whole, std::max<int64_t>(1, bytes / planeBytes - 1));
  }

  // With room for the tiles of the next pass, whose blocks cannot shrink.
  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part& part,
                                             const gpu::Traits&) const override {
    const int64_t depth = part.share[kPlanes].size();
    std::vector<int64_t> buffers = search_.scratch(depth);
    buffers.push_back(search_.tableBytes(depth));
    return buffers;
  }

  void run(gpu::Device& device, const Work& work) override {
    const Range planes = work.part.share[kPlanes];
    const bool endsVolume = planes.end == search_.whole[kPlanes].end;
    if (work.isFirst) found_->depth = planes.size();
    if (planes.begin == 0) found_->volumes.emplace_back(search_.selection);
    Runs runs = search_.label(device, work.inputs[0], found_->depth);
    Census census{.count = runs.componentCount(), .weights = search_.weigh(runs, work)};
    if (planes.begin > 0) census.inFirstPlane = runs.componentsIn(0);
    if (!endsVolume) census.inLastPlane = runs.componentsIn(work.inputs[0].box[kPlanes].size() - 1);
    found_->volumes.back().add(census);
    if (endsVolume) found_->volumes.back().settle();
    if (work.isFirst && work.isLast) found_->onlyBlock.emplace(std::move(runs));
  }

  std::shared_ptr<SeamFindings> value() override { return found_; }

 private:
  ComponentSearch search_;
  std::shared_ptr<SeamFindings> found_ = std::make_shared<SeamFindings>();
};

class ComponentPainter : public Node {
 public:
  ComponentPainter(Header shape, ComponentSearch search, std::shared_ptr<SeamFindings> found)
      : search_(std::move(search)), found_(std::move(found)) {
    output = std::move(shape);
    output.type = search_.findsHoles ? SampleType::UChar : SampleType::UInt;
    demand.wholeAxes = {kAlongRow};
    demand.isInOrder = true;
  }

  [[nodiscard]] Parts parts(const Box& made, PartSize) const override {
    return search_.blocksIn(made, found_->depth);
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part&,
                                             const gpu::Traits&) const override {
    return search_.scratch(found_->depth);
  }

  void run(gpu::Device& device, const Work& work) override {
    if (work.part.share != block_) takeUp(device, work);
    const Box box = work.made.box.within(block_);
    const auto narrow = [](int64_t number) { return static_cast<int32_t>(number); };
    runs_->paint({narrow(box[kRows].begin), narrow(box[kRows].size()),
                  narrow(box[kPlanes].begin - work.inputs[0].box[kPlanes].begin),
                  narrow(box[kPlanes].size()), narrow(work.made.box.offsetOf(box)),
                  int32_t{search_.findsHoles}},
                 work.made.buffer);
  }

  std::vector<std::string> conclude(gpu::Device&) override {
    runs_.reset();
    block_ = {};
    return {};
  }

 private:
  void takeUp(gpu::Device& device, const Work& work) {
    block_ = work.part.share;
    runs_.reset();
    runs_ = std::make_unique<Runs>(found_->onlyBlock
                                       ? *std::move(found_->onlyBlock)
                                       : search_.label(device, work.inputs[0], found_->depth));
    found_->onlyBlock.reset();
    const Numbering& numbering = found_->volumes[block_[kVolumes].begin];
    runs_->renumber(numbering.tableFor(block_[kPlanes].begin / found_->depth));
  }

  ComponentSearch search_;
  std::shared_ptr<SeamFindings> found_;
  Box block_;
  std::unique_ptr<Runs> runs_;
};

Array paintComponents(Graph& graph, Array input, const Labelling& request, bool findsHoles) {
  Header header = input->header();
  const std::vector<size_t> axes = spatialAxesOf(header, request.hints);
  const auto sizeAt = [&](size_t i) { return header.axes[axes[i]].size; };
  const std::vector<int64_t> sizes{sizeAt(0), axes.size() > 2 ? sizeAt(1) : 1,
                                   axes.size() > 1 ? sizeAt(axes.size() - 1) : 1};
  const Volumes volumes(graph, input, axes, sizes);
  const Header& shape = volumes.array()->header();
  const Array mask =
      packMask(graph, volumes.array(), findsHoles ? zeroSamples() : nonZeroSamples());
  const ComponentSearch search{Box::whole(shape),
                               axes.size(),
                               request.connectivity,
                               {request.leastSamples, request.largest},
                               findsHoles};
  auto found = graph.reduce(std::make_shared<SeamJoiner>(mask->header(), search), {&mask, 1});
  header.recordOperation(findsHoles ? "fill" : "label");
  return volumes.restore(
      graph.add(std::make_shared<ComponentPainter>(shape, search, std::move(found)), mask),
      header.content);
}

}  // namespace

Array labelComponents(Graph& graph, Array input, const Labelling& request) {
  return paintComponents(graph, input, request, false);
}

Array fillHoles(Graph& graph, Array input, const AxisHints& hints) {
  for (const size_t axis : Axes(input->header(), hints).space) {
    if (input->header().axes[axis].size > 1) continue;
    graph.note(
        fmt::format("axis {0} has one sample, so nothing is enclosed; to fill within the "
                    "slice, `axdelete -a {0}` first",
                    axis));
  }
  return paintComponents(graph, input, {.leastSamples = 1, .hints = hints}, true);
}

}  // namespace gput::ops
