#include "ops/render/reslice.h"
#include "cmds/parsing/spatial_options.h"
#include "cmds/parsing/transform_file.h"
#include "core/error.h"
#include "core/orientation.h"
#include "ops/guessed_axes.h"
#include "ops/segment/recognition.h"

namespace gput::cmds {
namespace {

class Reslice : public Command {
 public:
  Usage usage() override {
    return {
        "reslice",
        "Sample a volume on another grid, or through a transform",
        {"Takes each sample of the result from the input at the same place in the world, or where "
         "the transform sends that place. LPS and RAS files mix. The grid is the input's or that "
         "of --like, and --upright and --spacing then change it.",
         "A point is inside up to half a voxel past the outer centres. The result has the input's "
         "channels and series. Nothing is smoothed first: to shrink a volume much, use `resample`.",
         "A label map keeps its labels, and is known by its header or by its samples. NaN stays "
         "where it is the nearest sample, and elsewhere the other samples share its weight."},
        {{"--like", "FILE", "Take this file's grid. Only its header is read.", storeText(like_)},
         spacingOption(spacings_, "The new spacing, about the same centre."),
         {"--upright", "",
          "Turn each axis to the nearest of the world's, and cover the whole volume. This removes "
          "gantry tilt.",
          raise(isUpright_)},
         {"--transform", "FILE",
          "A linear transform of ITK or Slicer (.tfm), which takes points of the result to points "
          "of the input, in mm. Name a 4x4 matrix in text as lps:FILE, ras:FILE (NiftyReg, greedy, "
          "c3d) or fsl:FILE (FLIRT's, from the input to --like).",
          store(transformName_, [](const std::string& word) { return TransformName(word); })},
         {"--invert", "", "Use the inverse of the transform.", raise(inverts_)},
         samplerOption(sampler_),
         {"--background", "V", "For points outside the input. Default: 0.",
          store(background_, parseNumber)},
         typeOption(type_,
                    "Type of the result, which is rounded and clamped. Default: the input's."),
         channelAxisOption(hints_)},
        {{"Make the voxels 1 mm cubes along the world's axes:",
          "gput reslice --upright --spacing 1 -i data/txs.nrrd -o cubes.nrrd"},
         {"Bring a result back onto the grid of its scan:",
          "gput resample --spacing 2 -i data/txs.nrrd then reslice --like data/txs.nrrd -o "
          "back.nrrd"},
         {"Apply a registration:",
          "gput reslice --transform data/turn.tfm -i data/txs.nrrd -o turned.nrrd"}}};
  }

  void check() override {
    if (inverts_ && !transformName_) throw UsageError("--invert needs a --transform");
    if (transformName_ && transformName_->convention == Convention::Fsl && !like_) {
      throw UsageError("FLIRT's matrices need both grids; give the other file as --like");
    }
    if (!like_ && spacings_.empty() && !isUpright_ && !transformName_) {
      throw UsageError("give --like, --spacing, --upright or --transform");
    }
  }

  [[nodiscard]] Words operands() const override {
    return like_ ? Words{std::string(kMainInput), *like_} : Words{"-"};
  }

  [[nodiscard]] bool ignoresSamplesOf(size_t operand) const override { return operand == 1; }

  [[nodiscard]] Words rawInputs() const override {
    return transformName_ ? Words{transformName_->path} : Words();
  }

  // It is not read again, since it may be a pipe.
  void nameRawInputs(const Words& files) override {
    if (files == transformRead_) return;
    transform_ = readTransform(files[0], transformName_->convention);
    if (inverts_) transform_ = transform_.inverse();
    transformRead_ = files;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& input = inputs[0]->header();
    AxisHints hints = hints_;
    if (spacings_.size() == 3) hints.leastSpatialAxes = 3;
    if (spacings_.size() < 2) ops::noteGuessedChannels(graph, input, hints);
    const Geometry own = ops::gridOf(input, Axes(input, hints).space);
    const Geometry base = like_ ? gridLike(graph, inputs[1]->header(), own) : own;
    const AffineMap transform =
        transformName_ ? inWorld(transform_, transformName_->convention, own, base) : AffineMap{};
    Geometry grid = base;
    if (isUpright_) grid = ops::upright(grid, like_ ? AffineMap{} : transform.inverse());
    if (!spacings_.empty()) {
      grid = ops::respaced(grid,
                           onEachAxis("--spacing", spacings_, grid.header, {3, AxisHints::kNone}));
    }
    const bool choosesKernel = !sampler_ && !setting.asUnu;
    return ops::reslice(
        graph, choosesKernel ? ops::recogniseLabels(graph, inputs[0], "-k linear") : inputs[0],
        {.grid = grid,
         .transform = transform,
         .sampler = sampler_,
         .background = background_,
         .hints = hints,
         .type = type_});
  }

 private:
  [[nodiscard]] Geometry gridLike(Graph& graph, const Header& reference,
                                  const Geometry& own) const {
    const AxisHints hints{std::max<size_t>(2, own.header.axes.size())};
    const Geometry theirs = inContext(
        "the reference", [&] { return ops::gridOf(reference, Axes(reference, hints).space); });
    // A transform from ITK counts from the first sample of each.
    Geometry grid = theirs.seenFrom(own, !transformName_);
    if (transformName_) return grid;
    const auto isSpaced = [](const Geometry& any) { return any.header.axes[0].worldStep() > 0; };
    if (!isSpaced(own) && !isSpaced(grid) && own.sizes() != grid.sizes()) {
      graph.note(
          "neither file has a spacing, so no pixel changes its size; `resample -s` does that");
    }
    return grid;
  }

  std::optional<std::string> like_;
  Spacings spacings_;
  bool isUpright_ = false;
  std::optional<TransformName> transformName_;
  bool inverts_ = false;
  std::optional<ops::Sampler> sampler_;
  double background_ = 0;
  std::optional<SampleType> type_;
  AxisHints hints_;

  Words transformRead_;
  AffineMap transform_;
};

}  // namespace

std::unique_ptr<Command> makeReslice() { return std::make_unique<Reslice>(); }

}  // namespace gput::cmds
