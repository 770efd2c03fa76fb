#include "ops/register/deformable.h"

#include "ops/convolve/separable_convolver.h"
#include "ops/programs.h"
#include "ops/register/whole_node.h"

namespace gput::ops {
namespace {

// A window whose contrast is under a hundredth of the image's counts as flat.
constexpr float kLeastVariance = 1e-4F;

struct Schedule {
  int steps;
  int smoothing;  // of the forces: the order of a binomial filter, which is 4 times its variance
  float diffusion;
  bool isCautious;  // see correlationForces
};

// `rank` is 0 for the finest level. A false match does most harm on a coarse level, and is
// likeliest in 2-D, where a window has few pixels.
Schedule scheduleFor(const PlacedGrid& level, size_t rank) {
  if (level.isFlat()) return {50, 48, 0.07F, true};
  if (rank == 0) return {25, 6, 0.04F, false};
  return rank == 1 ? Schedule{50, 8, 0.07F, false} : Schedule{50, 8, 0.1F, true};
}

// Returns how many of the outermost layers of voxels to leave out. On a smoothed level they lack
// what lies beyond the grid, so they differ from the other scan and would drag the field. A picture
// or a thin slab has none to spare.
int32_t rimFor(std::span<const Array> scans, size_t rank) {
  const auto isThick = [](const Array& scan) {
    return std::ranges::min(scan->header().axes, {}, &Axis::size).size >= 6;
  };
  return rank > 0 && isThick(scans[0]) && isThick(scans[1]) ? 1 : 0;
}

Box boxOfNodes(const PlacedGrid& level, int64_t planes) {
  const auto& [x, y, z] = level.sizes;
  return {{{0, roundUp(ceilDiv(x, 2), gpu::Program::kCpuLanes)},
           {0, ceilDiv(y, 2)},
           {0, ceilDiv(z, 2)},
           {0, planes}}};
}

int64_t bytesOfNodes(const PlacedGrid& level, int64_t planes) {
  return boxOfNodes(level, planes).count() * int64_t{sizeof(float)};
}

NodeField fieldOn(const PlacedGrid& level, const PlacedGrid& finest) {
  NodeField field{};
  AffineMap toVoxels;
  for (size_t i = 0; i < 3; ++i) {
    field.nodes.size[i] = static_cast<int32_t>(boxOfNodes(level, 1)[i].size());
    field.nodes.step[i] = static_cast<float>(2 * level.spacing(i) / finest.spacing(i));
    if (level.sizes[i] == 1) continue;
    toVoxels.columns[i][i] = 2;
    toVoxels.shift[i] = 0.5;
  }
  field.toWorld = level.toWorld * toVoxels;
  return field;
}

// Binomial weights, which are close to a Gaussian's and exact on every machine.
std::vector<double> binomialWeights(int order) {
  std::vector<double> weights{1};
  for (int i = 0; i < order; ++i) {
    weights.push_back(0);
    for (size_t k = weights.size(); k-- > 0;)
      weights[k] = (weights[k] + (k > 0 ? weights[k - 1] : 0)) / 2;
  }
  return weights;
}

// Improves a field on one level. Its inputs are the two scans and, if there is one, the field so
// far.
class Deformer : public WholeNode {
 public:
  Deformer(std::span<const Array> inputs, const PlacedGrid& level, const Nodes& nodes,
           const AffineMap& toMoving, size_t rank)
      : WholeNode(inputs, scheduleFor(level, rank).steps),
        level_(level),
        nodes_(nodes),
        toMoving_(inFloats(toMoving)),
        schedule_(scheduleFor(level, rank)),
        rim_(rimFor(inputs, rank)) {
    output = makeHeader(SampleType::Float, {nodes.size[0], nodes.size[1], nodes.size[2], 3});
    tilePreferences.wholeAxes = {0, 1, 2, 3};
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part&,
                                             const gpu::Traits&) const override {
    std::vector<int64_t> buffers = deformationBuffers(level_);
    buffers.resize(buffers.size() - 2);
    return buffers;
  }

  void run(gpu::Device& device, const Work& work) override {
    if (work.isFirst) begin(device, work);
    const Tile& moving = work.inputs[1];
    launch(device, "warpBlocks",
           {moving.buffer, denseVolume(moving.box), rim_, toMoving_, nodes_, field_, fixed_,
            warped_, moments_});
    launch(device, "correlationForces",
           {nodes_, fixed_, warped_, moments_, kLeastVariance, int32_t{schedule_.isCautious},
            forces_});
    const Box box = boxOfNodes(level_, 4);
    // The moments are spent, so their buffer takes the smooth forces.
    convolver_->run({forces_, box}, SampleType::Float, {moments_, box}, SampleType::Float, taps_);
    advance(device, {.gain = 2, .damping = 2, .diffusion = schedule_.diffusion});
    if (work.isLast) unfold(device, work.output.buffer);
  }

 private:
  void launch(gpu::Device& device, const char* kernel,
              const std::vector<gpu::Argument>& arguments) const {
    const auto& [x, y, z] = nodes_.size;
    if (device.traits().cpuTraversal) {
      device.launch(registerProgram(), kernel, gpu::Samples{x, y, z}, arguments);
    } else {
      device.launch(registerProgram(), kernel, gpu::LaunchGrid{{x, y, z}, {16, 8, 1}}, arguments);
    }
  }

  void begin(gpu::Device& device, const Work& work) {
    const int64_t bytes = bytesOfNodes(level_, 1);
    fixed_ = device.allocate(PHASES * bytes);
    warped_ = device.allocate(PHASES * bytes);
    moments_ = device.allocate(MOMENTS * bytes);
    forces_ = device.allocate(4 * bytes);
    field_ = work.inputs.size() > 2 ? work.inputs[2].buffer : device.filled(3 * bytes, 0);
    launch(device, "splitPhases",
           {work.inputs[0].buffer, denseVolume(work.inputs[0].box), rim_, nodes_, fixed_});
    convolver_.emplace(device, SampleType::Float, Boundary::Bleed, false);
    for (size_t axis = level_.dimensions(); axis-- > 0;) {
      const Range all{0, nodes_.size[axis]};
      const AxisFilter filter(all.size(), binomialWeights(schedule_.smoothing));
      taps_.emplace_back(device, axis, filter.taps(all, all, Boundary::Bleed), SampleType::Float,
                         0);
    }
  }

  void advance(gpu::Device& device, const Stride& stride) {
    const gpu::Buffer next = device.allocate(bytesOfNodes(level_, 3));
    launch(device, "advanceField",
           {nodes_, field_, moments_, stride, next, convolver_->flag().buffer()});
    field_ = next;
  }

  // Smooths the field where it nearly folds, until it does so nowhere. If that is slow, it smooths
  // all of it, which must end in a constant.
  void unfold(gpu::Device& device, const gpu::Buffer& result) {
    constexpr int kLocalTries = 50;
    convolver_->flag().wasRaised();
    for (int tries = 0;; ++tries) {
      const gpu::Buffer checked = field_;
      advance(device, {.gain = 0, .damping = 1, .diffusion = tries < kLocalTries ? 0 : 0.125F});
      if (convolver_->flag().wasRaised()) continue;
      return device.copy(checked, result, {.width = bytesOfNodes(level_, 3)});
    }
  }

  PlacedGrid level_;
  Nodes nodes_;
  Affine toMoving_;
  Schedule schedule_;
  int32_t rim_;

  gpu::Buffer fixed_, warped_, moments_, forces_, field_;
  std::optional<SeparableConvolver> convolver_;
  std::vector<AxisTaps> taps_;
};

Array onNodesOf(Graph& graph, const NodeField& coarse, const NodeField& fine) {
  const AffineMap toCoarse = coarse.toWorld.inverse() * fine.toWorld;
  Samplings samplings;
  for (size_t i = 0; i < 3; ++i) {
    const double step = toCoarse.columns[i][i];
    const double low = toCoarse.shift[i] - step / 2;
    samplings[i] = Sampling{coarse.nodes.size[i], fine.nodes.size[i], true, low,
                            low + step * fine.nodes.size[i]};
  }
  return resampled(graph, coarse.array, samplings, "tent");
}

}  // namespace

std::vector<PlacedGrid> deformationLevels(const PlacedGrid& fixed, const PlacedGrid& moving) {
  constexpr int64_t kFewestAlongLongest = 28;
  std::vector<PlacedGrid> levels;
  for (double spacing = std::max(fixed.finestSpacing(), moving.finestSpacing() / 2);;
       spacing *= 2) {
    Sizes3 sizes = fixed.coarsened(spacing).sizes;
    // A slice that is as thick as a block gets nodes of its own.
    for (size_t i = 0; i < fixed.dimensions(); ++i)
      sizes[i] *= fixed.spacing(i) > 1.9 * spacing ? 2 : 1;
    if (!levels.empty() && std::ranges::max(sizes) < kFewestAlongLongest) return levels;
    levels.insert(levels.begin(), fixed.resized(sizes));
  }
}

std::vector<int64_t> deformationBuffers(const PlacedGrid& level) {
  std::vector<int64_t> buffers;
  // Two images, the moments, the forces and two stages of their smoothing, and two fields. The last
  // two fields are the node's input and output.
  for (const int64_t planes :
       std::array<int64_t, 10>{PHASES, PHASES, MOMENTS, 4, 4, 4, 3, 3, 3, 3}) {
    buffers.push_back(bytesOfNodes(level, planes));
  }
  return buffers;
}

double deformationEffort(const PlacedGrid& level, size_t rank) {
  constexpr double kForVoxelAndStep = 25;
  return kForVoxelAndStep * static_cast<double>(level.count()) * scheduleFor(level, rank).steps;
}

NodeField deformed(Graph& graph, const NodeField& previous, Pyramid& fixed, Pyramid& moving,
                   const AffineMap& linear, std::span<const PlacedGrid> levels, size_t number) {
  const PlacedGrid& level = levels[number];
  const PlacedVolume source = moving.sharpLevel(moving.grid().coarsened(level.finestSpacing()));
  std::vector<Array> inputs{fixed.sharpLevel(level).array, source.array};
  NodeField field = fieldOn(level, levels.back());
  if (previous.array) inputs.push_back(graph.persist(onNodesOf(graph, previous, field)));
  const auto& [x, y, z] = field.nodes.step;
  AffineMap toMoving = source.grid.toWorld.inverse() * linear * field.toWorld *
                       AffineMap::scaling({1.0 / x, 1.0 / y, 1.0 / z});
  if (level.isFlat()) toMoving.columns[2] = {};
  const size_t rank = levels.size() - 1 - number;
  field.array =
      graph.add(std::make_shared<Deformer>(inputs, level, field.nodes, toMoving, rank), inputs);
  return field;
}

}  // namespace gput::ops
