#include "ops/segment/watershed.h"

#include "cmds/parsing/options.h"
#include "ops/segment/recognition.h"

namespace gput::cmds {
namespace {

class Watershed : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Grow labels from seeds, by flooding an array";
    usage.keywords = "flood basins markers grow separate";
    usage.text = {
        "Treats the values as heights, and floods them from the labels of --seeds, through the "
        "faces of voxels. Labels meet at the ridges, so give it an edge strength or a negated "
        "distance map. To part the touching objects of a mask in one step, use `label --split`.",
        "A voxel's level is the lowest pass over which any seed can reach it: the least, over all "
        "paths, of the greatest value on the path, the seed's own included. Water enters a voxel "
        "only from its neighbours of the lowest level. Of the seeds that reach it so, the one with "
        "the shortest way wins, and then the least label. A step is as long as its axis's spacing, "
        "rounded to an eighth of the finest. So a plateau is divided in the middle, and the result "
        "does not depend on the order of the work.",
        "The result is a label map with the seeds' type, names and colours, and no line between "
        "labels. It is 0 outside the mask, at NaN, and wherever no seed can reach; with no seeds "
        "it is all 0. Each channel, and each volume of a series, is flooded separately. A flood "
        "takes 9 bytes for each voxel, or 17 unless the values have up to 16 bits or are floats "
        "and the seeds are integers of up to 32 bits. What exceeds --memory, or 2 GiB, goes to a "
        "temporary file."};
    usage.require(fileOption(FileKind::Labels, "--seeds",
                             "A label map on the same grid, with 0 where there is no seed. To give "
                             "each spot of a mask its own label, pass it through `label`."));
    usage.addFile(
        FileKind::Labels, "--mask",
        "Flood only where this is neither 0 nor NaN, in any layer. Seeds outside it are ignored.");
    usage.add(channelAxisOption(hints_));
    usage.example("Divide an object among its bright cores:",
                  "gput calc 'x > 1500' -i data/txs.nrrd then label -o cores.nrrd && gput calc 'x "
                  "> 500' -i data/txs.nrrd -o body.nrrd && gput calc '-x' -t float -i "
                  "data/txs.nrrd then watershed --seeds cores.nrrd --mask body.nrrd -o parts.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    ops::refuseColoursAsLabels(job.array("--seeds"));
    graph.retainOnly({});
    return ops::watershed(graph, job.input, job.array("--seeds"), job.array("--mask"), hints_);
  }

  AxisHints hints_;
};

const Verb kWatershedVerb("watershed", Group::Segment, create<Watershed>);

}  // namespace
}  // namespace gput::cmds
