#include "ops/reslice/reslice.h"
#include "array/geometry/orientation.h"
#include "base/error.h"
#include "cmds/parsing/spatial_options.h"
#include "cmds/parsing/transform_file.h"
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
         {.names = "--transform",
          .values = "FILE...",
          .help =
              "Linear transforms of ITK, Slicer or ANTs (.tfm, .txt, .mat), which take points of "
              "the result to points of the input, in mm. A list is in ANTs' order: a point goes "
              "through "
              "the first one first. Name a 4x4 matrix in text as lps:FILE, ras:FILE (NiftyReg, "
              "greedy, "
              "c3d) or fsl:FILE (FLIRT's, from the input to --like). inverse:FILE inverts one of "
              "them.",
          .set =
              [this](const Words& words) {
                for (const std::string& word : words) transformNames_.emplace_back(word);
              },
          .mayRepeat = true},
         {"--invert", "", "Use the inverse of the whole list.", raise(inverts_)},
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
          "gput reslice --transform data/turn.tfm -i data/txs.nrrd -o turned.nrrd"},
         {"Apply one registration and undo another, with one interpolation:",
          "gput reslice --transform data/turn.tfm inverse:data/turn.tfm -i data/txs.nrrd -o "
          "same.nrrd"}}};
  }

  void check() override {
    if (inverts_ && transformNames_.empty()) throw UsageError("--invert needs a --transform");
    const auto flirts =
        std::ranges::count(transformNames_, Convention::Fsl, &TransformName::convention);
    if (flirts > 0 && flirts < std::ssize(transformNames_)) {
      throw UsageError(
          "FLIRT's matrices cannot be listed with others, since the grids between them are "
          "unknown; "
          "c3d_affine_tool -fsl2ras converts one");
    }
    if (flirts > 0 && !like_) {
      throw UsageError("FLIRT's matrices need both grids; give the other file as --like");
    }
    if (!like_ && spacings_.empty() && !isUpright_ && transformNames_.empty()) {
      throw UsageError("give --like, --spacing, --upright or --transform");
    }
  }

  [[nodiscard]] Words operands() const override {
    return like_ ? Words{std::string(kMainInput), *like_} : Words{"-"};
  }

  [[nodiscard]] bool ignoresSamplesOf(size_t operand) const override { return operand == 1; }

  [[nodiscard]] Words rawInputs() const override {
    Words paths;
    for (const TransformName& name : transformNames_) paths.push_back(name.path);
    return paths;
  }

  // They are not read again, since they may be pipes.
  void nameRawInputs(const Words& files) override {
    if (files == transformRead_) return;
    transform_ = LinearTransform(transformNames_, files, inverts_);
    transformRead_ = files;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& input = inputs[0]->header();
    AxisHints hints = hints_;
    if (spacings_.size() == 3) hints.leastSpatialAxes = 3;
    if (spacings_.size() < 2) ops::noteGuessedChannels(graph, input, hints);
    const Geometry own = ops::gridOf(input, Axes(input, hints).space);
    const Geometry base = like_ ? gridLike(graph, inputs[1]->header(), own) : own;
    const AffineMap transform = transform_ ? transform_->inWorld(own, base) : AffineMap{};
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
    Geometry grid = theirs.seenFrom(own, !transform_);
    if (transform_) return grid;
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
  std::vector<TransformName> transformNames_;
  bool inverts_ = false;
  std::optional<ops::Sampler> sampler_;
  double background_ = 0;
  std::optional<SampleType> type_;
  AxisHints hints_;

  Words transformRead_;
  std::optional<LinearTransform> transform_;
};

}  // namespace

std::unique_ptr<Command> makeReslice() { return std::make_unique<Reslice>(); }

}  // namespace gput::cmds
