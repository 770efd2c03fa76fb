#include "array/geometry/length.h"
#include "base/error.h"
#include "cmds/parsing/options.h"
#include "ops/segment/components.h"

namespace gput::cmds {
namespace {

ops::ObjectSize parseObjectSize(const std::string& word) {
  const size_t letters = word.find_last_of("abcdefghijklmnopqrstuvwxyz");
  if (letters == std::string::npos || word[letters] == 'e')
    return {static_cast<double>(parseInteger(word, 0, kMaxSamples))};
  const std::string power = word.substr(letters + 1);
  if (power != "1" && power != "2" && power != "3") {
    throw UsageError("\"{}\" is not a count of samples, or a size such as 5mm3 or 20um2", word);
  }
  const Length length = parseLength(word.substr(0, letters + 1));
  return {length.amount, length.unit, power[0] - '0'};
}

class Label : public Command {
 public:
  Usage usage() override {
    return {
        "label",
        "Number the connected components of a mask or a label map",
        {"Gives each connected group of non-zero samples a number, as a uint. They count from 1 in "
         "the order in which the file first meets them, as in scipy.ndimage.label. NaN counts as "
         "zero. Each channel, and each volume of a series, is labelled by itself.",
         "In a label map, no component holds two labels. With --each, the result is that map "
         "again, less the components that are dropped."},
        {{"-c,--connectivity",
          "N",
          "1 joins samples that share a face, 2 also an edge, and 3 also a corner. In a picture, 2 "
          "joins corners. Default: 1.",
          storeInteger(request_.connectivity, 1, 3),
          {"1", "2", "3"}},
         {"--largest", "N", "Keep only this many, and number them by size: 1 is the largest.",
          store(request_.largest, parseSize)},
         {"--min-size", "SIZE",
          "Drop those that are smaller: in samples, or as a volume or area such as 5mm3 or 20um2. "
          "The numbers have no gaps.",
          store(request_.leastSize, parseObjectSize)},
         {"--each", "",
          "Take the input for a label map, and apply --largest and --min-size within each label. "
          "Labels keep their numbers and names.",
          [this](const Words&) { request_.objects = ops::Objects::EachLabel; }},
         channelAxisOption(request_.hints)},
        {{"Number the bright objects:",
          "gput calc 'x > 1500' -i data/txs.nrrd then label --min-size 20 -o objects.nrrd"},
         {"Keep the largest:",
          "gput calc 'x > 1500' -i data/txs.nrrd then label -c 3 --largest 1 -o largest.nrrd"},
         {"Keep the largest piece of each organ:",
          "gput label --each --largest 1 -i data/organs.seg.nrrd -o whole.seg.nrrd"}}};
  }

  [[nodiscard]] PaletteUse paletteUse(size_t) const override { return PaletteUse::Labels; }

  Outcome build(Graph& graph, Arrays inputs) override {
    graph.retainOnly({});
    return ops::labelComponents(graph, inputs[0], request_);
  }

 private:
  ops::LabelParams request_{.objects = ops::Objects::Separate};
};

}  // namespace

std::unique_ptr<Command> makeLabel() { return std::make_unique<Label>(); }

}  // namespace gput::cmds
