#include "array/geometry/length.h"
#include "cmds/parsing/options.h"
#include "ops/segment/components.h"
#include "ops/segment/picking.h"
#include "ops/segment/splitting.h"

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

class Label : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Number the connected components of a mask or a label map";
    usage.keywords = "components connected islands largest segment";
    usage.text = {
        "Gives each connected group of non-zero voxels a number, as a uint. The numbers count from "
        "1 in file order, as in scipy.ndimage.label. NaN counts as zero. Each channel, and each "
        "volume of a series, is labelled separately.",
        "In a label map, touching voxels with different labels are separate components. With "
        "--each, the result keeps the input's labels, without the components that are dropped.",
        "--split first parts objects that touch, by a watershed of their smoothed depth, which is "
        "the distance to the background. Each distinct peak of it that is deeper than a third of "
        "the radius becomes an object. No voxel is lost. It suits roundish objects; a long tube is "
        "cut wherever it narrows. A small hole, such as a stray voxel or a nucleolus, stays empty "
        "but does not count as background, except in a crowd, where it may be a gap among "
        "objects."};
    usage.add("-c,--connectivity", "N",
              "1 connects voxels that share a face (6 neighbours), 2 also an edge (18), and 3 also "
              "a corner (26). In 2-D, 2 gives 8 neighbours. Default: 1.",
              storeInteger(params_.connectivity, 1, 3), {"1", "2", "3"});
    usage.add("--largest", "N",
              "Keep only the N largest components, numbered by size: 1 is the largest.",
              store(params_.largest, parseSize));
    usage.add("--min-size", "SIZE",
              "Drop components smaller than this: a voxel count, or a volume or area such as 5mm3 "
              "or 20um2. The remaining components are numbered without gaps.",
              store(params_.leastSize, parseObjectSize));
    usage.add("--each", "",
              "Treat the input as a label map, and apply --largest and --min-size within each "
              "label. Labels keep their numbers and names.",
              [this](const Words&) { params_.objects = ops::Objects::EachLabel; });
    usage.add("--split", "LENGTH",
              "Part touching objects of about this radius: in voxels along the finest axis, or as "
              "3um. A smaller one parts more. It takes no -c.",
              store(radius_, parseLength));
    usage.add("--at", "X Y [Z]",
              "Keep only the component at this point, in the file's world coordinates, which are "
              "those that `stats` prints.",
              storeEach(point_, parseFinite));
    usage.add(channelAxisOption(params_.hints));
    usage.example("Number the bright objects:",
                  "gput calc 'x > 1500' -i data/txs.nrrd then label --min-size 20 -o objects.nrrd");
    usage.example(
        "Keep the largest:",
        "gput calc 'x > 1500' -i data/txs.nrrd then label -c 3 --largest 1 -o largest.nrrd");
    usage.example("Keep the largest piece of each organ:",
                  "gput label --each --largest 1 -i data/organs.seg.nrrd -o whole.seg.nrrd");
    usage.example("Count objects that touch:",
                  "gput calc 'x > 1500' -i data/txs.nrrd then label --split 4 -o parted.nrrd");
  }

  void check() override {
    files.arrays[0].kind = FileKind::Labels;
    if (radius_ && params_.objects == ops::Objects::EachLabel) {
      throw UsageError("--each keeps the labels' numbers, so --split could not show its parts");
    }
    if (radius_ && params_.connectivity > 1) {
      throw UsageError("--split parts objects that share only an edge or a corner; leave out -c");
    }
    if (!point_.empty() && params_.largest > 0)
      throw UsageError("give --at or --largest, not both");
  }

  Array build(Graph& graph, JobIo& job) override {
    graph.retainOnly({});
    ops::LabelParams params = params_;
    Array input = job.input;
    if (radius_) {
      const ops::SplitObjects split = ops::splitObjects(graph, input, *radius_, params.hints);
      input = split.parts;
      params.holes = split.holes;
      params.objects = ops::Objects::Labelled;
    }
    if (point_.empty()) return ops::labelComponents(graph, input, params);
    return ops::keepComponentAt(graph, input, params, point_);
  }

  std::optional<Length> radius_;
  std::vector<double> point_;
  ops::LabelParams params_{.objects = ops::Objects::Separate};
};

const Verb kLabelVerb("label", Group::Segment, create<Label>, kEveryday);

}  // namespace
}  // namespace gput::cmds
