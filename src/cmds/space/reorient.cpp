#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Reorient : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Store the axes in an anatomical order, such as RAS";
    usage.keywords = "orient orientation ras lps canonical rotate";
    usage.text = {
        "Permutes and flips the spatial axes. No value changes, and no voxel moves in the world. "
        "An oblique volume gets the nearest order and stays oblique; `reslice --upright` "
        "straightens it. The header keeps its coordinate system, and channels keep their axis."};
    usage.require("--to", "CODE",
                  "The side of the patient that each axis should point to: L or R, P or A, and S "
                  "or I, in any order.",
                  store(sides_, parseSides), {"RAS", "LPS", "LAS"});
    usage.example("Store a volume as most neuroimaging tools like it:",
                  "gput reorient --to RAS -i data/txs.nrrd -o ras.nii.gz");
    usage.example("Make its slices sagittal:",
                  "gput reorient --to PIL -i data/txs.nrrd -o side.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::reorient(graph, job.input, Axes(job.input->header()).space, sides_);
  }

  std::vector<Side> sides_;
};

const Verb kReorientVerb("reorient", Group::Space, create<Reorient>);

}  // namespace
}  // namespace gput::cmds
