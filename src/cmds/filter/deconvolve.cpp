#include "ops/restore/deconvolve.h"

#include "cmds/parsing/kernel_text.h"
#include "cmds/parsing/options.h"
#include "ops/restore/alpha.h"

namespace gput::cmds {
namespace {

class Deconvolve : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Undo a known blur, by Richardson-Lucy deconvolution";
    usage.keywords = "deconvolution deblur richardson lucy psf sharpen";
    usage.text = {
        "Sharpens an image that a point spread function (PSF) has blurred. More rounds give more "
        "detail, and more noise. Nothing is assumed beyond the edges, so they neither ring nor "
        "wrap round. A large image is done in overlapping blocks, which do not depend on --memory.",
        "A PSF file is scaled to a sum of 1, and resampled if its spacings differ from the "
        "image's. Its middle voxel is the point. If it is the image of a bead on a level "
        "background, that background is removed, and the bead's centre is the point. It may have "
        "one channel for all, or one for each. A 2-D PSF applies to each slice.",
        "Each channel, and each volume of a series, is deconvolved separately. If it has negative "
        "samples, its least one counts as no light. NaN counts as missing, and stays in place. A "
        "label map is refused, unless you give -t float."};
    usage.require("--psf", "PSF",
                  "A file, or gauss:X,Y,Z with the sigmas in voxels, or in world units as "
                  "gauss:0.1um,0.1um,0.3um. One sigma serves every axis. A sigma is the full width "
                  "at half maximum over 2.355.",
                  [this](const Words& words) { takePsf(words[0]); });
    usage.add("-n,--rounds", "N", "The number of rounds. Default: 20.",
              storeInteger(params_.rounds, 1, 100'000));
    usage.add(typeOption(
        params_.type,
        "Type of the result, which is rounded and clamped to it. Default: float, "
        "or double for a wider input; uchar for a photograph that is written as a PNG."));
    usage.add(channelAxisOption(params_.hints));
    usage.example("Blur a scan, and undo that:",
                  "gput filter -k gauss:1.5 -i data/txs.nrrd then deconvolve --psf gauss:1.5 -o "
                  "sharp.nrrd");
  }

  void takePsf(const std::string& text) {
    const auto [name, sigmas] = splitKernel(text);
    if ((name != "gauss" && name != "gaussian") || text.find(':') == std::string::npos) {
      files.add(FileKind::Array, text, "--psf");
      return;
    }
    if (sigmas.empty() || sigmas.size() > 3)
      throw UsageError("write gauss:SIGMA, or gauss:X,Y,Z with one sigma for each axis");
    for (const std::string& sigma : sigmas) params_.sigmas.push_back(parseLength(sigma));
    const auto isBare = [](const Length& sigma) { return sigma.unit.empty() && sigma.amount > 0; };
    const auto hasUnit = [](const Length& sigma) { return !sigma.unit.empty(); };
    if (std::ranges::any_of(params_.sigmas, isBare) && std::ranges::any_of(params_.sigmas, hasUnit))
      throw UsageError("give a unit with every sigma, or with none for voxels");
  }

  Array build(Graph& graph, JobIo& job) override {
    auto params = params_;
    params.isForPicture = job.destination == Destination::StillPicture;
    const Array scan = ops::withoutAlpha(graph, job.input);
    return ops::withAlphaOf(graph, ops::deconvolve(graph, scan, job.array("--psf"), params),
                            job.input);
  }

  ops::DeconvolveParams params_;
};

const Verb kDeconvolveVerb("deconvolve", Group::Filter, create<Deconvolve>);

}  // namespace
}  // namespace gput::cmds
