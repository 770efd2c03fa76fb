#include "ops/reslice/reslice.h"
#include "array/geometry/orientation.h"
#include "array/keys/dicom_keys.h"
#include "cmds/parsing/spatial_options.h"
#include "cmds/parsing/transform_file.h"
#include "ops/guessed_axes.h"
#include "ops/segment/recognition.h"

namespace gput::cmds {
namespace {

class Reslice : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Interpolate a volume on another grid, or through a transform";
    usage.keywords = "rotate transform warp align translate regrid";
    usage.text = {
        "Interpolates the input at the world position of each voxel of the result, or at the "
        "position that --transform maps it to. LPS and RAS files can be mixed. The result's grid "
        "is the input's, or that of --like; --upright and --spacing then change it.",
        "The input extends half a voxel past its outer voxel centres. The result has the input's "
        "channels and series. There is no anti-aliasing: to shrink a volume much, use `resample`.",
        "A label map, which is recognised by its header or its values, is not blended. NaN counts "
        "as missing: a result is NaN only where its nearest input voxel is.",
        "A DICOM series with uneven or missing slices, which other commands refuse, is "
        "interpolated between the true positions of its slices. Its own grid then has about the "
        "spacing of the closest ones."};
    usage.addFile(FileKind::HeaderOnly, "--like",
                  "Use this file's grid for the result. Only its header is read.");
    usage.add(spacingOption(spacings_, "The new spacing, about the same centre."));
    usage.add("--upright", "",
              "Align each axis with the nearest world axis, and enlarge the grid to cover the "
              "whole volume. This removes gantry tilt.",
              setTrue(isUpright_));
    usage
        .add("--transform", "FILE...",
             "Linear transforms from ITK, Slicer or ANTs (.tfm, .txt, .mat), which map points of "
             "the result to points of the input, in mm. A list is in ANTs' order: a point goes "
             "through the first one first. Name a bare 4x4 matrix as lps:FILE, ras:FILE (NiftyReg, "
             "greedy, c3d) or fsl:FILE (FLIRT's, from the input to --like). inverse:FILE inverts "
             "one transform.",
             [this](const Words& words) {
               for (const std::string& word : words)
                 files.add(FileKind::Raw, transformNames_.emplace_back(word).path);
             })
        .mayRepeat = true;
    usage.add("--invert", "", "Use the inverse of the whole list.", setTrue(inverts_));
    usage.add(samplerOption(sampler_));
    usage.add("--background", "V",
              "The value for points outside the input. Default: 0, or -1024 (air) for a CT from "
              "DICOM in Hounsfield units.",
              store(background_, parseNumber));
    usage.add(typeOption(
        type_, "Type of the result, which is rounded and clamped. Default: the input's."));
    usage.add(channelAxisOption(hints_));
    usage.example("Make the voxels 1 mm cubes along the world's axes:",
                  "gput reslice --upright --spacing 1 -i data/txs.nrrd -o cubes.nrrd");
    usage.example("Bring a result back onto the grid of its scan:",
                  "gput resample --spacing 2 -i data/txs.nrrd then reslice --like data/txs.nrrd -o "
                  "back.nrrd");
    usage.example("Apply a registration:",
                  "gput reslice --transform data/turn.tfm -i data/txs.nrrd -o turned.nrrd");
    usage.example("Apply one registration and undo another, with one interpolation:",
                  "gput reslice --transform data/turn.tfm inverse:data/turn.tfm -i data/txs.nrrd "
                  "-o same.nrrd");
  }

  void check() override {
    files.arrays[0].kind = FileKind::UnevenSlices;
    const bool hasReference = files.find("--like").has_value();
    if (inverts_ && transformNames_.empty()) throw UsageError("--invert needs a --transform");
    const auto flirts =
        std::ranges::count(transformNames_, Convention::Fsl, &TransformName::convention);
    if (flirts > 0 && flirts < std::ssize(transformNames_)) {
      throw UsageError(
          "FLIRT's matrices cannot be listed with others, since the grids between them are "
          "unknown; c3d_affine_tool -fsl2ras converts one");
    }
    if (flirts > 0 && !hasReference) {
      throw UsageError("FLIRT's matrices need both grids; give the other file as --like");
    }
    if (!hasReference && spacings_.empty() && !isUpright_ && transformNames_.empty()) {
      throw UsageError("give --like, --spacing, --upright or --transform");
    }
  }

  Array build(Graph& graph, JobIo& job) override {
    // Jobs that name the same files share one reading, since the files may be pipes.
    if (job.rawPaths != transformPaths_) {
      transform_ = LinearTransform(transformNames_, job.rawPaths, inverts_);
      transformPaths_ = job.rawPaths;
    }
    const Array like = job.array("--like");
    const Header& input = job.input->header();
    AxisHints hints = hints_;
    if (spacings_.size() == 3) hints.leastSpatialAxes = 3;
    if (spacings_.size() < 2) ops::noteGuessedChannels(graph, input, hints);
    const Geometry own = ops::gridOf(input, Axes(input, hints).space);
    const Geometry base = like                         ? gridLike(graph, like->header(), own)
                          : job.slicePositions.empty() ? own
                                                       : ops::evenlySliced(own, job.slicePositions);
    const AffineMap transform = transform_ ? transform_->inWorld(own, base) : AffineMap{};
    Geometry grid = base;
    if (isUpright_) grid = ops::upright(grid, like ? AffineMap{} : transform.inverse());
    if (!spacings_.empty()) {
      grid = ops::respaced(grid,
                           onEachAxis("--spacing", spacings_, grid.header, {3, AxisHints::kNone}));
    }
    const bool choosesKernel = !sampler_ && !policies.ignoresMeaning;
    return ops::reslice(
        graph, choosesKernel ? ops::recogniseLabels(graph, job.input, "-k linear") : job.input,
        {.grid = grid,
         .transform = transform,
         .sampler = sampler_,
         .background = background_.value_or(usualBackground(input)),
         .hints = hints,
         .type = type_,
         .slicePositions = job.slicePositions});
  }

  // In Hounsfield units, 0 would surround the patient with water.
  [[nodiscard]] double usualBackground(const Header& input) const {
    constexpr double kAir = -1024;
    const bool isCt = valueOfKey(input, kModalityKey) == "CT" && input.sampleUnits == "HU";
    return isCt && lowestValue(type_.value_or(input.type)) <= kAir ? kAir : 0;
  }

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

  Spacings spacings_;
  bool isUpright_ = false;
  std::vector<TransformName> transformNames_;
  bool inverts_ = false;
  std::optional<ops::Sampler> sampler_;
  std::optional<double> background_;
  std::optional<SampleType> type_;
  AxisHints hints_;

  Words transformPaths_;
  std::optional<LinearTransform> transform_;
};

const Verb kResliceVerb("reslice", Group::Space, create<Reslice>, kEveryday);

}  // namespace
}  // namespace gput::cmds
