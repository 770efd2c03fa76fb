#include "ops/restore/denoise.h"

#include "cmds/parsing/options.h"
#include "figure/colour/hounsfield.h"
#include "ops/restore/alpha.h"

namespace gput::cmds {
namespace {

double parseWithin(const std::string& word, double least, double most) {
  const double value = parseFinite(word);
  if (value < least || value > most)
    throw UsageError("it must be from {} to {}, and {} is not", least, most, word);
  return value;
}

class Denoise : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Remove noise and keep edges, by non-local means";
    usage.keywords = "nlm nlmeans noise clean restore";
    usage.text = {
        "Replaces each voxel with a mean of the voxels nearest to it in the world, weighted by how "
        "alike their surroundings are. It compares patches of 3x3x3 voxels, or of 5x5 in a 2-D "
        "image and in slices at least twice as thick as their pixels.",
        "The noise is estimated from the scan, for each level of brightness and each part of the "
        "scan, so photon noise needs "
        "no option. A scan with no noise is unchanged. Each channel, and each volume of a series, "
        "is denoised separately. NaN counts as missing: it stays in place, and does not affect its "
        "neighbours. A label map is refused, unless you give -t float."};
    usage.add(
        "--sigma", "S",
        "The standard deviation of the noise, at every brightness. Default: estimated.",
        store(params_.sigma, [](const std::string& word) { return parseWithin(word, 0, 1e100); }));
    usage.add("--strength", "F", "Smooth more, or with F below 1 less. Default: 1.",
              store(params_.strength,
                    [](const std::string& word) { return parseWithin(word, 0.01, 100); }));
    usage.add("--rician", "",
              "For an MR magnitude image: also remove the bias that noise gives to dark regions.",
              setTrue(params_.isRician));
    usage.add(typeOption(params_.type, "Type of the result. Default: the input's, rounded."));
    usage.add(channelAxisOption(params_.hints));
    usage.example("Denoise a scan:", "gput denoise -i data/ct.nrrd -o clean.nrrd");
    usage.example("With a known noise, and gently:",
                  "gput denoise --sigma 20 --strength 0.7 -t float -i data/ct.nrrd -o gentle.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    if (params_.isRician && figure::isInHounsfieldUnits(graph, job.input))
      throw Error("it is a CT, whose negative values --rician would turn positive; leave that out");
    const Array scan = ops::withoutAlpha(graph, job.input);
    return ops::withAlphaOf(graph, ops::denoise(graph, scan, params_), job.input);
  }

  ops::DenoiseParams params_;
};

const Verb kDenoiseVerb("denoise", Group::Filter, create<Denoise>);

}  // namespace
}  // namespace gput::cmds
