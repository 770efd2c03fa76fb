#include "ops/segment/flood.h"

#include <cmath>

#include "base/error.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"
#include "ops/segment/bricks.h"

namespace gput::ops {
namespace {

constexpr int32_t kNoArray = -1;

// Whole numbers in the ratio of the spacings, so that ways can tie exactly.
std::array<uint32_t, 3> stepsFor(const std::array<double, 3>& spacings) {
  constexpr double kFinestStep = 8;
  constexpr double kCoarsestStep = 4096;
  std::array<uint32_t, 3> steps{};
  std::ranges::transform(spacings, steps.begin(), [&](double spacing) {
    return std::lround(std::min(kCoarsestStep, kFinestStep * spacing / std::ranges::min(spacings)));
  });
  return steps;
}

SampleType keyTypeFor(const FloodBox& types) {
  const bool isNarrow = (types.heightType <= static_cast<int>(SampleType::UShort) ||
                         types.heightType == static_cast<int>(SampleType::Float)) &&
                        types.seedType <= static_cast<int>(SampleType::UInt);
  return isNarrow ? SampleType::UInt : SampleType::ULong;
}

// The output is the volume rounded up to whole bricks. Each spatial axis is split in two, within a
// brick and across the bricks, so that a tile is a box of bricks. A volume's first tile loads and
// floods all of it, and so the tiles must be computed in order, as Graph::persist does.
class Flooder : public Node {
 public:
  Flooder(std::span<const Array> inputs, const FloodBox& types,
          const std::array<double, 3>& spacings)
      : whole_(Box::whole(inputs[0]->header())),
        grid_(inputs[0]->header(), keyTypeFor(types), stepsFor(spacings)),
        types_(types) {
    std::vector<int64_t> sizes;
    for (size_t axis = 0; axis < 3; ++axis) {
      sizes.insert(sizes.end(), {grid_.extents[axis], grid_.all[axis].size()});
    }
    sizes.push_back(whole_[3].size());
    output =
        makeHeader(hasSeeds() ? static_cast<SampleType>(types.seedType) : SampleType::UChar, sizes);
    tilePreferences.wholeAxes = {0, 2, 4};
    for (const Array& input : inputs) widest_ = std::max(widest_, sizeOf(input->header().type));
  }

  // A part's stage is the number of slots. Its share is the bricks that it loads, of one volume, or
  // only the volume if it paints.
  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override {
    constexpr int64_t kLoadsInSlots = 48;
    const int64_t most = std::min(size.most, INT32_MAX / widest_);
    const auto slots = static_cast<int32_t>(
        std::clamp(most * widest_ / grid_.brickBytes(), grid_.leastSlots(), grid_.all.count()));
    const int64_t brick = grid_.extents[0] * grid_.extents[1] * grid_.extents[2];
    const int64_t loaded =
        std::min(most / kLoadsInSlots, std::max(size.preferred, brick * grid_.all.stride(2)));
    const Tiling loads = Tiling::slabs(grid_.all, std::max<int64_t>(1, loaded / brick));
    const bool isFirst = grid_.all.offsetOf(bricksOf(outputBox)) == 0;
    const int64_t each = (isFirst ? loads.count() : 0) + 1;
    const Range volumes = outputBox.axes.back();
    return {each * volumes.size(), [=, this](int64_t number) {
              const Range volume = Range{0, 1} + volumes.begin + number / each;
              if (number % each == each - 1) return Part{.share = {{volume}}, .stage = slots};
              const Box bricks = loads.tile(number % each);
              return Part{needsOf(bricks, volume), bricks, slots};
            }};
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part& part,
                                             const gpu::Traits&) const override {
    std::vector<int64_t> buffers = grid_.scratch(part.stage);
    // Room for the seeds of the flood that follows, so that advice on --memory covers both.
    if (!hasSeeds()) buffers.push_back(2 * grid_.brickBytes());
    return buffers;
  }

  // A GPU gains only if the bricks fit in one buffer, since paging them costs it more than a CPU.
  [[nodiscard]] double effort(const Box&) const override {
    return grid_.all.count() * grid_.brickBytes() <= INT32_MAX ? 20 : 0;
  }

  void run(gpu::Device& device, const Work& work) override {
    if (!bricks_)
      bricks_ = std::make_shared<Bricks>(device, work.openSpillFile, grid_, work.part.stage);
    work.inputs.empty() ? paint(work) : load(work);
  }

 private:
  [[nodiscard]] bool hasSeeds() const { return types_.seedType != kNoArray; }
  static Box bricksOf(const Box& outputBox) { return {{outputBox[1], outputBox[3], outputBox[5]}}; }

  [[nodiscard]] std::vector<Need> needsOf(const Box& bricks, Range volume) const {
    Box box = whole_;
    for (size_t axis = 0; axis < 3; ++axis) {
      box[axis] = (bricks[axis] * grid_.extents[axis]).within(whole_[axis]);
    }
    box[3] = volume;
    std::vector<Need> needs{{0, box}};
    if (hasSeeds()) needs.push_back({1, box});
    for (size_t axis = 0; axis < 3 && types_.maskHoldsRegions != 0; ++axis) box[axis].end += 2;
    if (types_.maskType != kNoArray) needs.push_back({needs.size(), box});
    return needs;
  }

  void load(const Work& work) {
    FloodBox voxels = types_;
    for (size_t axis = 0; axis < 3; ++axis) {
      voxels.size[axis] = static_cast<int32_t>(work.inputs[0].box[axis].size());
    }
    bricks_->load(work.part.share, voxels, work.inputs[0].buffer,
                  hasSeeds() ? work.inputs[1].buffer : nullptr,
                  types_.maskType != kNoArray ? work.inputs.back().buffer : nullptr);
    if (grid_.all.offsetOf(work.part.share) + work.part.share.count() < grid_.all.count()) return;
    if (bricks_->metFractions()) {
      throw Error("the seeds must be whole numbers; make labels of them with `calc` and `label`");
    }
    bricks_->findLevels();
    if (hasSeeds()) bricks_->findLabels();
  }

  void paint(const Work& work) {
    const Box& tile = work.output.box;
    const Box bricks = bricksOf(tile);
    FloodBox voxels = types_;
    for (size_t axis = 0; axis < 3; ++axis) {
      voxels.size[axis] = static_cast<int32_t>(bricks[axis].size() * grid_.extents[axis]);
    }
    voxels.first =
        static_cast<int32_t>((work.part.share[0].begin - tile[6].begin) * tile.stride(6));
    bricks_->paint(bricks, voxels, work.output.buffer);
  }

  Box whole_;
  BrickGrid grid_;
  FloodBox types_;
  int64_t widest_ = 1;  // of the inputs' samples, in bytes
  std::shared_ptr<Bricks> bricks_;
};

Array runFlood(Graph& graph, const Terrain& terrain, Array seeds, int32_t dynamic) {
  const auto typeOf = [](Array array) {
    return array ? static_cast<int32_t>(array->header().type) : kNoArray;
  };
  FloodBox types{.heightType = typeOf(terrain.heights),
                 .seedType = typeOf(seeds),
                 .maskType = typeOf(terrain.mask),
                 .maskHoldsRegions = int32_t{terrain.maskHoldsRegions},
                 .dynamic = dynamic};
  const Box whole = Box::whole(terrain.heights->header());
  std::vector<Array> inputs{terrain.heights};
  if (seeds) {
    inputs.push_back(seeds);
    const SampleType type = seeds->header().type;
    types.labelBias =
        static_cast<uint64_t>(-lowestValue(isFloating(type) ? SampleType::Long : type));
  }
  if (terrain.maskHoldsRegions) {
    Box wider = whole;
    for (size_t axis = 0; axis < 3; ++axis) wider[axis] = {-1, whole[axis].end + 1};
    inputs.push_back(pad(graph, terrain.mask, wider, {Boundary::Pad, 0}));
  } else if (terrain.mask) {
    inputs.push_back(terrain.mask);
  }
  const Array bricks =
      graph.persist(graph.add(std::make_shared<Flooder>(inputs, types, terrain.spacings), inputs));
  const std::vector<Axis>& axes = bricks->header().axes;
  const Array padded = withHeader(
      graph, bricks,
      makeHeader(bricks->header().type, {axes[0].size * axes[1].size, axes[2].size * axes[3].size,
                                         axes[4].size * axes[5].size, axes[6].size}));
  return Box::whole(padded->header()) == whole ? padded : crop(graph, padded, whole);
}

}  // namespace

Array floodFromSeeds(Graph& graph, const Terrain& terrain, Array seeds) {
  return runFlood(graph, terrain, seeds, 0);
}

Array fillBasins(Graph& graph, const Terrain& terrain, int32_t dynamic) {
  return runFlood(graph, terrain, nullptr, dynamic);
}

}  // namespace gput::ops
