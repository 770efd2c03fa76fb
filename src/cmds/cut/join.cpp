#include "ops/rearrange/join.h"
#include <fmt/ranges.h>
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

class Join : public ArrayCommand {
  void describe(Usage& usage) override {
    Axis& joined = params_.description;
    usage.summary = "Stack slices or volumes, or put arrays side by side";
    usage.keywords = "merge stack concatenate concat cat append combine";
    usage.text = {
        "Joins the files of -i and --files-from, in the order given. Names that differ only in a "
        "number, and that are in the shell's alphabetical order (s1 s10 s2), are taken in "
        "numerical order. The arrays must have the same type, and the same sizes on the other "
        "axes. An array with one axis fewer counts as one slice.",
        "Arrays that are stored flipped or permuted are first reordered to match. If their grids "
        "coincide or adjoin, the result keeps their geometry: slices become a volume, and volumes "
        "a series. Otherwise it keeps only the spacings that they share. With -a 0 -incr, up to "
        "seven arrays become the channels of one image.",
        "Diffusion gradients and the names of labels are joined too, and other key/values are kept "
        "if all share them. There may be thousands of arrays: each is opened in its turn. @FILE "
        "stands for the words in that file."};
    usage.add(
        axisOption(axis_, "The axis to join along, or the one after the last to stack the arrays"));
    usage.add("-incr", "",
              "Insert a new axis at that number, instead of extending the existing one.",
              setTrue(params_.inserts));
    usage.add("-l,--label", "TEXT", "A label for the axis.", storeText(joined.label));
    usage.add(extentOption(joined, "The coordinates of the joined axis's two ends."));
    usage.add("-sp,--spacing", "D", "The spacing along the joined axis.",
              store(joined.spacing, parseOptional));
    usage.example("Put a picture beside its sepia version:",
                  "gput sepia -i data/colors.png then join -a 1 -i data/colors.png - -o both.png");
    usage.example("Make a series of two volumes:",
                  "gput join -a 3 -l visit -i data/txs.nrrd data/txs.nrrd -o series.nrrd");
    usage.input = MainInput::List;
    usage.takesWordFiles = true;
  }

  void check() override {
    if (params_.description.spacing == 0) throw UsageError("-sp cannot be 0");
  }

  Array build(Graph& graph, JobIo& job) override {
    const Array fullest =
        std::ranges::max(job.arrays, {}, [](Array input) { return input->header().axes.size(); });
    params_.axis = axis_.in(fullest->header(), true);
    const Array joined = policies.pairsByPosition ? ops::joinArrays(graph, job.arrays, params_)
                                                  : ops::joinInWorld(graph, job.arrays, params_);
    if (!policies.guessesFields) return joined;
    // unu joins along the last axis, and its content records only the permutation that follows.
    Header output = joined->header();
    const size_t last = output.axes.size() - 1;
    const auto order = ops::orderMoving(last + 1, last, params_.axis);
    output.content =
        params_.axis == last ? "" : fmt::format("permute(???,{})", fmt::join(order, ","));
    return ops::withHeader(graph, joined, std::move(output));
  }

  AxisName axis_;
  ops::JoinParams params_;
};

const Verb kJoinVerb("join", Group::Cut, create<Join>);

}  // namespace
}  // namespace gput::cmds
