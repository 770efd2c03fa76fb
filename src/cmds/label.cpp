#include "cmds/parsing/options.h"
#include "ops/segment/components.h"

namespace gput::cmds {
namespace {

class Label : public Command {
 public:
  Usage usage() override {
    return {
        "label",
        "Number the connected components of a mask",
        {"Gives each connected group of non-zero samples a number, as a uint. They count from 1 in "
         "the order in which the file first meets them, as in scipy.ndimage.label. NaN counts as "
         "zero. Each channel, and each volume of a series, is labelled by itself."},
        {{"-c,--connectivity",
          "N",
          "1 joins samples that share a face, 2 also an edge, and 3 also a corner. In a picture, 2 "
          "joins corners. Default: 1.",
          storeInteger(request_.connectivity, 1, 3),
          {"1", "2", "3"}},
         {"--largest", "N", "Keep only this many, and number them by size: 1 is the largest.",
          store(request_.largest, parseSize)},
         {"--min-size", "N", "Drop those with fewer samples. The numbers have no gaps.",
          storeInteger(request_.leastSamples, 0, kMaxSamples)},
         channelAxisOption(request_.hints)},
        {{"Number the bright objects:",
          "gput calc 'x > 1500' -i data/txs.nrrd then label --min-size 20 -o objects.nrrd"},
         {"Keep the largest:",
          "gput calc 'x > 1500' -i data/txs.nrrd then label -c 3 --largest 1 -o largest.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::labelComponents(graph, inputs[0], request_);
  }

 private:
  ops::Labelling request_;
};

}  // namespace

std::unique_ptr<Command> makeLabel() { return std::make_unique<Label>(); }

}  // namespace gput::cmds
