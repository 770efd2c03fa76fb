#include "cmds/parsing/options.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class AxDelete : public HeaderCommand {
 public:
  Usage usage() override {
    return {
        "axdelete",
        "Drop axes of size 1",
        {"As `unu axdelete`. It starts no device."},
        {required({"-a,--axis", "AXIS", "The axis, or -1 for all that have size 1.",
                   storeInteger(axis_, kAll, kMaxAxes - 1)})},
        {{"Make a picture of a volume that is one slice thick:",
          "gput crop -min 0 0 30 -max M M 30 -i data/txs.nrrd then axdelete -a -1 -o slice.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    if (axis_ != kAll) return ops::deleteAxis(graph, inputs[0], axis_);
    for (Array array = inputs[0];;) {
      const std::vector<Axis>& axes = array->header().axes;
      const auto stub = std::ranges::find(axes, 1, &Axis::size);
      if (stub == axes.end() || axes.size() == 1) return array;
      array = ops::deleteAxis(graph, array, stub - axes.begin());
    }
  }

 private:
  static constexpr int64_t kAll = -1;
  int64_t axis_ = 0;
};

}  // namespace

std::unique_ptr<Command> makeAxDelete() { return std::make_unique<AxDelete>(); }

}  // namespace gput::cmds
