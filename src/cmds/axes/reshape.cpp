#include "ops/rearrange/reshape.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

class Reshape : public HeaderCommand {
 public:
  Usage usage() override {
    return {
        "reshape",
        "Give the samples other sizes",
        {"As `unu reshape`. The samples keep their order, and all that was known of the axes is "
         "dropped. It starts no device."},
        {required({"-s,--size", "SIZE...", "The new sizes, fastest first.",
                   storeEach(sizes_, parseSize)})},
        {{"Make an array of numbers that were typed:",
          "echo 1 2 3 4 5 6 | gput reshape -s 3 2 -o table.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::reshape(graph, inputs[0], sizes_);
  }

 private:
  std::vector<int64_t> sizes_;
};

}  // namespace

std::unique_ptr<Command> makeReshape() { return std::make_unique<Reshape>(); }

}  // namespace gput::cmds
