#include "ops/restore/vesselness.h"

#include "cmds/parsing/options.h"
#include "ops/restore/alpha.h"

namespace gput::cmds {
namespace {

constexpr size_t kMostVesselScales = 32;

class Vesselness : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Bring out vessels and other tubes, by Frangi's filter";
    usage.keywords = "frangi vessels tubes tubeness ridges hessian neurites";
    usage.text = {
        "Scores each voxel from 0 to 1 by how much it looks like part of a bright tube, or in 2-D "
        "of a line. The result is the greatest score over the scales. Distances are in the world, "
        "so thick slices and the angle of a vessel make little difference.",
        "The score is Frangi's, with alpha and beta of 0.5, from the Hessian at each scale times "
        "the square of that scale. Each channel, and each volume of a series, is scored "
        "separately. The image is mirrored at its edges. NaN counts as missing, and stays in "
        "place. A label map is refused, unless you give -t float."};
    usage.require(
        "--scales", "LENGTH...",
        "The sigmas of the Gaussians, about 0.7 times the radii of the vessels: in world "
        "units as 1.5mm, or in voxels of the finest axis.",
        storeEach(params_.scales, [](const std::string& word) {
          if (word.find(',') != std::string::npos)
            throw UsageError(
                "put spaces between the scales, and a decimal point in each, not a comma");
          return parseLength(word);
        }));
    usage.add("--dark", "", "Find dark tubes on a bright ground.", setTrue(params_.isDark));
    usage.add("--contrast", "C",
              "Frangi's c, in the scan's values: a tube that stands out by about 3 C scores half "
              "as much as a far brighter one. Lower it to find faint vessels beside metal or bone, "
              "and fix it to compare scans. Default: half the greatest norm of a Hessian.",
              store(params_.contrast, parsePositive));
    usage.add("-t,--type", "TYPE", "Type of the result: float or double. Default: float.",
              store(params_.type, parseSampleType), {"float", "double"});
    usage.add(channelAxisOption(params_.hints));
    usage.example(
        "Project the vessels of a scan:",
        "gput vesselness --scales 2mm 4mm -i data/ct.nrrd then mip -s 320 320 -o tubes.png");
  }

  void check() override {
    if (params_.scales.size() > kMostVesselScales)
      throw UsageError("--scales takes up to {} lengths", kMostVesselScales);
    if (params_.type && !isFloating(*params_.type))
      throw UsageError("-t must be float or double; to make integers, add `then quantize`");
    if (params_.contrast && !std::isnormal(static_cast<float>(*params_.contrast)))
      throw UsageError("--contrast must be a positive number that a float can hold");
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::vesselness(graph, ops::withoutAlpha(graph, job.input), params_);
  }

  ops::VesselnessParams params_;
};

const Verb kVesselnessVerb("vesselness", Group::Filter, create<Vesselness>);

}  // namespace
}  // namespace gput::cmds
