#include "ops/rearrange/reshape.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

class Reshape : public HeaderCommand {
  void describe(Usage& usage) override {
    usage.summary = "Give the same samples another shape";
    usage.keywords = "flatten";
    usage.text = {
        "The samples keep their order, and their number must stay the same. The spacings, "
        "directions and kinds of all axes are dropped."};
    usage.require("-s,--size", "SIZE...",
                  "The new sizes, starting with the axis that varies fastest in the file.",
                  storeEach(sizes_, parseSize));
    usage.example("Make an array of numbers that were typed:",
                  "echo 1 2 3 4 5 6 | gput reshape -s 3 2 -o table.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override { return ops::reshape(graph, job.input, sizes_); }

  std::vector<int64_t> sizes_;
};

const Verb kReshapeVerb("reshape", Group::Axes, create<Reshape>);

}  // namespace
}  // namespace gput::cmds
