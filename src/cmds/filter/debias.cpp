#include "ops/restore/debias.h"

#include "cmds/parsing/options.h"
#include "figure/colour/hounsfield.h"
#include "ops/restore/alpha.h"

namespace gput::cmds {
namespace {

class Debias : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Remove the smooth shading of an MR scan, as N4 does";
    usage.keywords = "n4 n3 bias inhomogeneity nonuniformity shading flatfield";
    usage.text = {
        "Finds the smooth multiplicative field that makes the histogram of the scan sharpest, and "
        "divides by it. The mean of the scan is kept. The field is fitted to the positive samples "
        "of the body, which is told from the background by its brightness.",
        "Each channel, and each volume of a series, gets a field of its own, but a diffusion scan "
        "gets that of its least weighted volume throughout. For one field in any other series, "
        "save that of one volume and divide by it with `calc`. NaN stays in place. A CT is "
        "refused, and so is a label map unless you give -t float."};
    usage.addFile(FileKind::Labels, "--mask",
                  "Fit the field, and keep the mean, only where this is neither 0 nor NaN. The "
                  "whole scan is still corrected.");
    usage.addFile(FileKind::ArrayOutput, "--save-field",
                  "Also write the field, as float. The input is the result times the field.");
    usage.add(typeOption(
        params_.type,
        "Type of the result, which is rounded and clamped to it. Default: float, "
        "or double for a wider input; uchar for a photograph that is written as a PNG."));
    usage.add(channelAxisOption(params_.hints));
    usage.example("Correct a scan, and keep the field:",
                  "gput debias -i data/txs.nrrd --save-field field.nrrd -o even.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    if (figure::isInHounsfieldUnits(graph, job.input))
      throw Error("it is a CT, whose values are calibrated and have no shading to remove");
    auto params = params_;
    params.isForPicture = job.destination == Destination::StillPicture;
    const Array scan = ops::withoutAlpha(graph, job.input);
    const ops::Debiased result = ops::debias(graph, scan, job.array("--mask"), params);
    job.save("--save-field", result.field);
    return ops::withAlphaOf(graph, result.scan, job.input);
  }

  ops::RestoreParams params_;
};

const Verb kDebiasVerb("debias", Group::Filter, create<Debias>);

}  // namespace
}  // namespace gput::cmds
