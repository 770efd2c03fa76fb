#include "array/keys/gradients.h"
#include "array/values/value_kind.h"
#include "cmds/parsing/itk_transform.h"
#include "cmds/parsing/options.h"
#include "cmds/parsing/reslice_options.h"
#include "cmds/parsing/transform_list.h"
#include "ops/rearrange/join.h"
#include "ops/rearrange/reshape.h"
#include "ops/register/world_field.h"

namespace gput::cmds {
namespace {

constexpr const char* kSaveTransform = "--save-transform";
constexpr const char* kSaveInverse = "--save-inverse";

// A transform as its file holds it, and as `reslice` would read that.
struct SavedTransform {
  SideOutput file;
  ops::Transform transform;
};

// `from` is the grid of the transform's result.
SavedTransform savedAs(Graph& graph, const ops::Alignment& alignment, bool isInverse, Geometry from,
                       double millimetres) {
  AffineMap linear = isInverse ? alignment.linear.inverse() : alignment.linear;
  const auto& [x, y, z] = linear.columns;
  const bool staysInPlane = x[2] == 0 && y[2] == 0 && z == Vector3{0, 0, 1} && linear.shift[2] == 0;
  if (!staysInPlane) from.header.axes.resize(3);
  const Header header = ops::displacementHeader(from, millimetres);
  if (alignment.field) {
    const Array field =
        ops::worldField(graph, alignment, isInverse, header, from.toLps, millimetres);
    graph.retain(field);
    return {{field}, ops::Transform(field)};
  }
  linear.shift = millimetres * linear.shift;
  const std::string text = itkText(linear, header.spaceDimension);
  linear.shift = 1 / millimetres * linear.shift;
  return {{nullptr, text}, linear};
}

class Register : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Align a scan with another: rigid, affine or deformable";
    usage.keywords = "registration align coregister normalize motion moco flirt ants elastix";
    usage.text = {
        "Finds the transform that aligns the input with the fixed image, and gives the input on "
        "that image's grid. The two may differ in modality, resolution and field of view, and be "
        "turned, at any distance. Both are volumes, or both are 2-D. Every "
        "device finds the same transform.",
        "Rigid and affine fits maximise mutual information. A deformable one starts from the "
        "affine fit, maximises local correlation, and never folds. NaN counts as missing. A fit "
        "that has clearly failed is an error.",
        "Each volume of a series is aligned by itself, which corrects motion. Channels move "
        "together, by their mean. If the fixed image is a series, its first volume is used.",
        "`reslice --like FIXED --transform FILE` applies a saved transform to other files, such as "
        "labels. ITK, ANTs and Slicer read it too."};
    usage.input = MainInput::Shared;
    usage.require(
        fileOption(FileKind::Array, "--to",
                   "The fixed image. With -, a series is aligned with its first volume."));
    usage.add(choiceOption("--model", "MODEL", "rigid (the default), affine or deformable.", model_,
                           {"rigid", "affine", "deformable"}));
    usage.addFile(FileKind::Labels, "--mask",
                  "Compare the scans only where this is not 0. It is on the fixed image's grid.");
    usage.add(initial_.option("--initial",
                              "Start from these linear transforms, as `reslice --transform` takes "
                              "them, instead of searching.",
                              TransformList::Takes::Linear, files));
    usage.addFile(FileKind::TextOutput, kSaveTransform,
                  "Write the transform, which maps points of the fixed image to the input: a .tfm "
                  "file, or for a deformable one a displacement field (.nii.gz, .nrrd) that "
                  "includes the linear part. For a series, put {frame} in the name.");
    usage.addFile(
        FileKind::TextOutput, kSaveInverse,
        "Likewise write its inverse, which brings the fixed image onto the input's grid.");
    usage.add(reslicing_.options());
    usage.example("Turn a scan, and find the way back:",
                  "gput reslice --transform data/turn.tfm -i data/ct.nrrd then register --to "
                  "data/ct.nrrd --save-transform back.tfm -o back.nrrd");
    usage.example(
        "Look at a deformable fit:",
        "gput reslice --spacing 6 --transform data/turn.tfm -i data/ct.nrrd then register --to "
        "data/ct.nrrd --model deformable --save-transform warp.nii then view --overlay "
        "data/ct.nrrd --outline -o check.png");
  }

  void check() override {
    initial_.check(true);
    for (const char* const option : {kSaveTransform, kSaveInverse}) {
      NamedFile* const file = files.output(option);
      if (file == nullptr) continue;
      file->takesFrames = true;
      const std::string name = lowercase(file->name);
      const bool namesField = TransformName(name).isField;
      if (model_ == ops::Model::Deformable) {
        file->kind = FileKind::ArrayOutput;
        if (!namesField)
          throw UsageError("{}: a deformable transform is a .nii.gz or .nrrd file", option);
      } else if (namesField || name.ends_with(".mat") || name.ends_with(".h5")) {
        throw UsageError("{}: a linear transform is a .tfm file", option);
      }
    }
  }

  Array build(Graph& graph, JobIo& job) override {
    const Header& input = job.input->header();
    const ops::Scan moving{job.input, Axes(input, reslicing_.hints),
                           reslicing_.inputGrid(graph, input)};
    const Array to = job.array("--to");
    const ops::Scan fixed{to, Axes(to->header(), {std::max<size_t>(2, moving.axes.space.size())}),
                          referenceGrid(graph, to->header(), moving.grid, true)};
    const int64_t frames = moving.frameCount();
    const ValueKind kind = valueKindOf(input);
    if (frames > 1 && (kind == ValueKind::Vector || kind == ValueKind::Tensor)) {
      throw Error(
          "each frame of vectors or tensors would turn its own way; `dice` splits the series");
    }
    for (const char* const option : {kSaveTransform, kSaveInverse})
      job.expectFrames(option, frames);
    if (fixed.frameCount() > 1 && to != job.input) {
      graph.note("the fixed image is a series, so its first volume is used");
    }
    ops::RegisterParams params{model_, job.array("--mask")};
    if (!initial_.empty()) {
      params.initial = initial_.inWorld(graph, job, moving.grid, fixed.grid).withoutFields();
    }

    const std::vector<ops::Alignment> alignments = ops::alignScans(graph, fixed, moving, params);
    const double millimetres = ops::millimetresPerUnit(moving.grid, fixed.grid);
    std::vector<SideOutput> forward, back;
    std::vector<Array> aligned;
    JobIo frame = job;
    for (const ops::Alignment& alignment : alignments) {
      const SavedTransform saved = savedAs(graph, alignment, false, fixed.grid, millimetres);
      forward.push_back(saved.file);
      back.push_back(savedAs(graph, alignment, true, moving.grid, millimetres).file);
      frame.input = moving.frame(graph, std::ssize(aligned));
      aligned.push_back(reslicing_.apply(graph, frame, policies, fixed.grid, saved.transform));
    }
    job.saveFrames(kSaveTransform, std::move(forward));
    job.saveFrames(kSaveInverse, std::move(back));
    if (frames == 1) return aligned[0];
    return joinedLike(graph, aligned,
                      reslicing_.apply(graph, job, policies, fixed.grid, alignments[0].linear));
  }

  // Joins frames under the header of the whole series, but each diffusion gradient turns with its
  // own.
  Array joinedLike(Graph& graph, std::span<const Array> frames, Array whole) const {
    Header header = whole->header();
    const Array joined =
        ops::joinInWorld(graph, frames, {Axes(header, reslicing_.hints).series[0]});
    if (isLabelMap(header)) return joined;
    if (const auto gradients = gradientsOf(joined->header())) setGradients(header, *gradients);
    return ops::withHeader(graph, joined, std::move(header));
  }

  ops::Model model_ = ops::Model::Rigid;
  TransformList initial_;
  ResliceOptions reslicing_;
};

const Verb kRegisterVerb("register", Group::Space, create<Register>, kEveryday);

}  // namespace
}  // namespace gput::cmds
