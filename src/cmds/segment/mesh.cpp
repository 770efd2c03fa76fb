#include "cmds/parsing/label_options.h"
#include "cmds/parsing/options.h"
#include "cmds/reports/label_file_names.h"
#include "cmds/reports/mesh_file.h"
#include "ops/pointwise/pointwise.h"
#include "ops/reduce/project.h"
#include "ops/reduce/regions.h"
#include "ops/reduce/statistics.h"
#include "ops/segment/recognition.h"
#include "ops/segment/volumes.h"

namespace gput::cmds {
namespace {

constexpr int64_t kMostSmoothingRounds = 1000;

// Speckled or negative labels are not recognised, but a scan has more values than this.
constexpr int kMostSpeckledLabels = 64;

class Mesh : public ExportCommand {
  void describe(Usage& usage) override {
    usage.summary = "Write the surface of a mask, a scan or each label as a mesh";
    usage.keywords = "stl ply obj surface isosurface contour marching cubes model";
    usage.text = {
        "Makes a closed triangle mesh with outward normals, by marching cubes. The suffix of -o "
        "chooses binary STL, binary PLY or OBJ. Coordinates are LPS in the file's unit, and a "
        "comment says so, which is how 3D Slicer places a model on its scan. An object that "
        "reaches the edge of the array is closed there. NaN is outside. Voxels that share only an "
        "edge or a corner get separate surfaces, and a picture gets a surface one voxel thick.",
        "A scan's surface is interpolated at --iso. That of a mask or a label lies half way "
        "between the voxels inside and outside. With {label} or {name} in -o, each label that has "
        "a voxel gets a file; without, one surface encloses all that are shown. {name} is the "
        "label's name with _ for spaces and any punctuation but + and -, or label_N if it has "
        "none. If two would be the same, the later gets its number or its layer added. {frame} "
        "names a file for each channel or volume of a series. If nothing is inside, the mesh has "
        "no triangles, and gput warns.",
        "--smooth evens out the steps of the voxels, and then restores the mesh's volume. It holds "
        "one whole mesh at a time, in about 110 bytes of --memory for each triangle. Without it, a "
        "mesh may be larger than the memory."};
    usage.add("--iso,--threshold", "V",
              "Enclose the values above V. Default: the mask or the labels, or for a scan Otsu's "
              "threshold.",
              store(params_.iso, parseFinite));
    usage.add("--smooth", "N", "Rounds of smoothing; 20 suits most labels. Default: 0.",
              storeInteger(params_.smoothing, 0, kMostSmoothingRounds));
    usage.add(labelOptions_.options());
    usage.add(channelAxisOption(params_.hints));
    usage.example("Bone from a CT:", "gput mesh --iso 300 -i data/ct.nrrd -o bone.stl");
    usage.example("A smooth model of each organ:",
                  "gput mesh --smooth 20 -i data/organs.seg.nrrd -o 'models/{name}.ply'");
  }

  void check() override {
    format_ = meshFormatOf(outputPattern);
    if (params_.iso && (isByLabel() || labelOptions_.isGiven())) {
      throw UsageError("--iso makes one surface of the values; leave it out for labels");
    }
    if (!params_.iso) files.arrays[0].kind = FileKind::Labels;
  }

  std::vector<Document> documents(Graph& graph, JobIo& job) override {
    const Header& header = job.input->header();
    const Axes axes(header, params_.hints);
    if (std::ranges::count(axes.roles, AxisRole::Colour) > 0 && !has(kFrameField)) {
      throw Error("its channels are colours; take one with `slice`, or their mean with `project`");
    }
    const SegmentNames names = labelOptions_.withTable(job, segmentNames(header));
    Array input = labelOptions_.select(graph, job.input, names);
    ops::MeshParams params = params_;
    params.joinsLabels = !isByLabel();
    if (!params.iso && !isByLabel() && !labelOptions_.isGiven()) params.iso = isoFor(graph, input);
    if (isByLabel()) refuseScan(graph, input);
    int64_t frames = 1;
    for (const size_t axis : axes.others) {
      if (has(kFrameField) || params.iso || axes.isSeries(axis)) frames *= header.axes[axis].size;
    }
    if (frames > 1 && !has(kFrameField)) {
      throw Error("it has {} channels or frames; put {{frame}} in -o, or take one with `slice`",
                  frames);
    }
    for (size_t i = axes.others.size(); i-- > 0 && frames == 1 && !params.iso && !isByLabel();) {
      input = ops::project(graph, input, axes.others[i], {ops::Measure::AbsoluteMax},
                           SampleType::Float);
      params.hints = {.channelAxis = AxisHints::kNone};
    }
    const std::string unit = Geometry(header, axes.space).unit;
    graph.retainOnly({});
    const auto meshes = std::make_shared<ops::Meshes>(graph, input, params);

    // Layers come before any series.
    int64_t layers = 1;
    for (const size_t axis : axes.channels) layers *= header.axes[axis].size;
    std::vector<Document> found;
    std::map<int64_t, LabelFileNames> takenIn;
    for (const ops::Meshes::Surface& surface : meshes->surfaces()) {
      const int64_t frame = frames > 1 ? surface.group : 0;
      const int64_t layer = surface.group % layers;
      const auto [label, name] =
          takenIn[frame].next(layer, surface.label, nameOfLabel(names, layer, surface.label));
      const auto write = [this, &graph, meshes, index = found.size(), unit](const Printer& print) {
        writeMesh(format_, meshes->surfaces()[index], meshes->open(graph, index),
                  inNanometres(unit) > 0 ? unit : "", print);
      };
      const std::string number = fmt::format("{:0{}}", frame, std::to_string(frames - 1).size());
      found.push_back({{number, label, name}, write});
    }
    const auto empty = std::ranges::count(meshes->surfaces(), 0, &ops::Meshes::Surface::triangles);
    if (empty > 0 || found.empty()) {
      job.warnings.push_back(fmt::format(
          "no voxel is {}{}, so {}", params_.iso ? fmt::format("above {}", *params_.iso) : "inside",
          found.size() > 1 ? fmt::format(" in {} of the {} frames", empty, found.size()) : "",
          found.empty() ? "no file is written" : "the mesh is empty"));
    }
    return found;
  }

  // A scan would give a file for each grey level. A few speckled labels look like a scan too.
  static void refuseScan(Graph& graph, Array input) {
    if (ops::recogniseValues(graph, input) != ValueKind::Intensity) return;
    const ops::Extremes values = ops::findExtremes(graph, input);
    if (!values.foundFinite() || values.greatest - values.least <= kMostSpeckledLabels) return;
    throw Error(
        "it looks like a scan, and would give a file for each value; give --iso and one file, or "
        "if these are labels, begin with `label --each then`");
  }

  // A threshold would drop some of them, if they are labels.
  static bool hasFewWholeValues(Graph& graph, Array input) {
    const ops::Extremes values = ops::findExtremes(graph, input);
    const int64_t volumes =
        input->header().sampleCount() / Geometry(input->header()).header.sampleCount();
    const bool areCountable = (values.greatest - values.least + 1) * volumes <= ops::kMostRegions;
    if (!values.foundFinite() || !areCountable) return false;
    if (isFloating(input->header().type)) {
      const ops::Expression value(OP_IF_EXISTS, {ops::Expression(input), 0.0});
      const ops::Expression fraction(OP_SUBTRACT, {value, {OP_FLOOR, {value}}});
      const Array fractions = ops::addPointwise(graph, {input, fraction, {SampleType::Double}});
      const bool areHuge = std::max(-values.least, values.greatest) > INT32_MAX;
      if (areHuge || ops::findExtremes(graph, fractions).greatest > 0) return false;
      input = ops::addPointwise(graph, {input, value, {SampleType::Int}});
    }
    const ops::Regions found(graph, {.array = input, .labels = input, .measuresValues = false});
    return found.size() <= kMostSpeckledLabels * volumes;
  }

  // Returns nothing for a label map.
  static std::optional<double> isoFor(Graph& graph, Array input) {
    const ValueKind kind = ops::recogniseValues(graph, input);
    if (kind == ValueKind::Labels) {
      graph.note(
          "one surface encloses all the labels; for a file each, put {label} or {name} in -o, or "
          "for a scan give --iso");
      return std::nullopt;
    }
    ops::Statistics values(graph, input);
    if (kind != ValueKind::Mask) {
      if (hasFewWholeValues(graph, input)) {
        throw Error(
            "it has only a few values, which may be labels or levels; give --iso, or for labels "
            "begin with `label --each then`");
      }
      const double threshold = values.find(ops::Statistic::Otsu, 0);
      graph.note(
          fmt::format("the surface is at Otsu's threshold, {:g}; --iso sets another", threshold));
      return std::isnan(threshold) ? 0 : threshold;
    }
    const double low = values.find(ops::Statistic::Min, 0);
    const double high = values.find(ops::Statistic::Max, 0);
    if (high <= 0 && (high == 0 || low == high)) return std::nullopt;
    return low < high ? low / 2 + high / 2 : (high > 0 ? high / 2 : 0);
  }

  [[nodiscard]] bool has(std::string_view field) const {
    return outputPattern.find(field) != std::string::npos;
  }
  [[nodiscard]] bool isByLabel() const { return has(kLabelField) || has(kNameField); }

  ops::MeshParams params_;
  MeshFormat format_{};
  LabelOptions labelOptions_;
};

const Verb kMeshVerb("mesh", Group::Segment, create<Mesh>);

}  // namespace
}  // namespace gput::cmds
