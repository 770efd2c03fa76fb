#include "cmds/parsing/reslice_options.h"
#include "cmds/parsing/spatial_options.h"
#include "cmds/parsing/transform_list.h"
#include "ops/reslice/grid.h"

namespace gput::cmds {
namespace {

class Reslice : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Interpolate a volume on another grid, or through a transform";
    usage.keywords = "rotate transform warp align translate regrid deform";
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
    usage.text.emplace_back(
        "A displacement field may lie on any grid. As in ITK, it is interpolated linearly, and "
        "moves no point outside it. "
        "A point whose displacement is NaN gets the background. Vectors and tensors are turned by "
        "the field's local rotation, "
        "and a diffusion scan's gradients by the one rotation that fits it best.");
    usage.addFile(FileKind::HeaderOnly, "--like",
                  "Use this file's grid for the result. Only its header is read.");
    usage.add(spacingOption(spacings_, "The new spacing, about the same centre."));
    usage.add("--upright", "",
              "Align each axis with the nearest world axis, and enlarge the grid to cover the "
              "whole volume. This removes gantry tilt.",
              setTrue(isUpright_));
    usage.add(transforms_.option(
        "--transform",
        "Transforms from `register`, ITK, Slicer or ANTs, which map points of the result to points "
        "of the input, in mm: linear ones (.tfm, .txt, .mat) and displacement fields (.nii.gz, "
        ".nrrd, .mha, or field:FILE for another name). A list is in ANTs' order: a point goes "
        "through the first one first. Name a bare 4x4 matrix as lps:FILE, ras:FILE (NiftyReg, "
        "greedy, c3d) or fsl:FILE (FLIRT's, from the input to --like). inverse:FILE inverts one "
        "linear transform.",
        TransformList::Takes::Fields, files));
    usage.add("--invert", "", "Use the inverse of a whole list of linear transforms.",
              setTrue(transforms_.isInverted));
    usage.add(options_.options());
    usage.example("Make the voxels 1 mm cubes along the world's axes:",
                  "gput reslice --upright --spacing 1 -i data/txs.nrrd -o cubes.nrrd");
    usage.example("Bring a result back onto the grid of its scan:",
                  "gput resample --spacing 2 -i data/txs.nrrd then reslice --like data/txs.nrrd -o "
                  "back.nrrd");
    usage.example("Apply a registration:",
                  "gput reslice --transform data/turn.tfm -i data/txs.nrrd -o turned.nrrd");
    usage.example(
        "Apply a displacement field and then a linear transform, as from ANTs:",
        "gput reslice --transform data/bend.mha data/turn.tfm -i data/txs.nrrd -o bent.nrrd");
    usage.example("Apply one registration and undo another, with one interpolation:",
                  "gput reslice --transform data/turn.tfm inverse:data/turn.tfm -i data/txs.nrrd "
                  "-o same.nrrd");
  }

  void check() override {
    files.arrays[0].kind = FileKind::UnevenSlices;
    const bool hasReference = files.find("--like").has_value();
    if (transforms_.isInverted && transforms_.empty())
      throw UsageError("--invert needs a --transform");
    transforms_.check(hasReference);
    if (spacings_.size() == 3) options_.hints.leastSpatialAxes = 3;
    if (!hasReference && spacings_.empty() && !isUpright_ && transforms_.empty()) {
      throw UsageError("give --like, --spacing, --upright or --transform");
    }
  }

  Array build(Graph& graph, JobIo& job) override {
    const Array like = job.array("--like");
    const Header& input = job.input->header();
    // Two or three spacings say which axes are spatial, so nothing is guessed.
    const Geometry own = spacings_.size() < 2
                             ? options_.inputGrid(graph, input)
                             : ops::gridOf(input, Axes(input, options_.hints).space);
    const Geometry base = like ? referenceGrid(graph, like->header(), own, !transforms_.empty())
                          : job.slicePositions.empty() ? own
                                                       : ops::evenlySliced(own, job.slicePositions);
    const ops::Transform transform = transforms_.inWorld(graph, job, own, base);
    Geometry grid = base;
    if (isUpright_)
      grid = ops::upright(grid, like ? AffineMap{} : transform.withoutFields().inverse());
    if (!spacings_.empty()) {
      grid = ops::respaced(grid,
                           onEachAxis("--spacing", spacings_, grid.header, {3, AxisHints::kNone}));
    }
    return options_.apply(graph, job, policies, grid, transform);
  }

  Spacings spacings_;
  bool isUpright_ = false;
  TransformList transforms_;
  ResliceOptions options_;
};

const Verb kResliceVerb("reslice", Group::Space, create<Reslice>, kEveryday);

}  // namespace
}  // namespace gput::cmds
