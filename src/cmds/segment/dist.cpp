#include "cmds/parsing/options.h"
#include "ops/rearrange/sparse_slices.h"
#include "ops/segment/distance.h"

namespace gput::cmds {
namespace {

class Dist : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Make a Euclidean distance map";
    usage.keywords = "distance edt sdf";
    usage.text = {
        "Gives the exact Euclidean distance from each voxel to the object, which is the voxels "
        "above the threshold, in the file's units. Half the mean spacing is subtracted, so that "
        "the distance reaches 0 at the object's surface. The distance is 0 inside the object, and "
        "infinite if there is no object. "
        "scipy.ndimage.distance_transform_edt is `dist -inv --centers`.",
        "Each channel, and each volume of a series, is processed separately. In a label map, -inv "
        "and -sgn measure the depth within each label, to the background or to another label; with "
        "-th, all labels are one object."};
    usage.add("-th,--threshold,--thresh", "T",
              "Voxels above this value are the object. Default: 0.",
              store(params_.threshold, parseNumber));
    usage.add("-inv", "", "Invert the object, to measure the depth inside it.",
              setTrue(params_.inverts));
    usage.add("-sgn", "", "Give signed distances, negative inside the object.",
              setTrue(params_.isSigned));
    usage.add("--centers", "", "Measure between the centres of voxels, as SciPy does.",
              setTrue(params_.isBetweenCentres));
    usage.add("-t,--type", "TYPE", "Type of the result: float or double. Default: float.",
              store(params_.type, parseSampleType), {"float", "double"});
    usage.add(channelAxisOption(params_.hints));
    usage.add(
        teemOption({"-b,--bias", "B",
                    "Bias each distance by B times the voxel's difference from the threshold."},
                   {.isSpatial = true}));
    usage.example("The distance to the nearest bright voxel:",
                  "gput dist -th 1500 -i data/txs.nrrd -o distance.nrrd");
    usage.example("The depth within an object:",
                  "gput dist -th 500 -inv --centers -i data/txs.nrrd -o depth.nrrd");
  }

  void check() override { files.arrays[0].kind = FileKind::Labels; }

  Array build(Graph& graph, JobIo& job) override {
    if (!policies.ignoresMeaning) ops::refuseCutSegmentation(graph, job.input);
    params_.ignoresMeaning = policies.ignoresMeaning;
    return ops::distanceTransform(graph, job.input, params_);
  }

  ops::DistanceParams params_;
};

const Verb kDistVerb("dist", Group::Segment, create<Dist>);

}  // namespace
}  // namespace gput::cmds
