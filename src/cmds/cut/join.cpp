#include "ops/rearrange/join.h"
#include <fmt/ranges.h>
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

#include "base/error.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

class Join : public Command {
 public:
  Usage usage() override {
    Axis& joined = request_.description;
    return {
        "join",
        "Stack slices, or put arrays side by side",
        {"The arrays of -i and --files-from make one result, in the order given; but names that "
         "differ only in a number, sorted as a shell sorts them (s1 s10 s2), are taken in the "
         "order of their numbers. They must have one type, and one size on every other axis. One "
         "with an axis fewer is a single position of the joined axis.",
         "Arrays that are stored flipped or permuted are turned to match. Where the grids "
         "agree or abut, the result keeps their space: slices become a volume, and volumes a "
         "series. Otherwise it keeps the spacings that they share, and has no orientation. Up to "
         "seven arrays that are joined with -a 0 -incr become channels.",
         "Diffusion gradients and the names of labels are joined too, and other key/values are "
         "kept if all share them. There may be thousands of arrays: each is opened in its turn. "
         "@FILE stands for the words in that file."},
        {axisOption(axis_, "The axis to join along, or the one after the last to stack the arrays"),
         {"-incr", "", "Make it a new axis, before the one of that number.",
          raise(request_.inserts)},
         {"-l,--label", "TEXT", "A label for the axis.", storeText(joined.label)},
         extentOption(joined, "Its extent."),
         {"-sp,--spacing", "D", "Its spacing.", store(joined.spacing, parseOptional)}},
        {{"Put a picture beside its sepia version:",
          "gput sepia -i data/colors.png then join -a 1 -i data/colors.png - -o both.png"},
         {"Make a series of two volumes:",
          "gput join -a 3 -l visit -i data/txs.nrrd data/txs.nrrd -o series.nrrd"}},
        true};
  }

  void check() override {
    if (request_.description.spacing == 0) throw UsageError("-sp cannot be 0");
  }

  [[nodiscard]] bool gathersInputs() const override { return true; }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Array fullest =
        std::ranges::max(inputs, {}, [](Array input) { return input->header().axes.size(); });
    request_.axis = axis_.in(fullest->header(), true);
    if (!setting.asUnu) return ops::joinInWorld(graph, inputs, request_);
    const Array joined = ops::joinArrays(graph, inputs, request_);
    // unu joins along the last axis, and its content tells only of putting that in its place.
    Header output = joined->header();
    const size_t last = output.axes.size() - 1;
    const auto order = ops::orderMoving(last + 1, last, request_.axis);
    output.content =
        request_.axis == last ? "" : fmt::format("permute(???,{})", fmt::join(order, ","));
    return ops::withHeader(graph, joined, std::move(output));
  }

 private:
  AxisName axis_;
  ops::JoinParams request_;
};

}  // namespace

std::unique_ptr<Command> makeJoin() { return std::make_unique<Join>(); }

}  // namespace gput::cmds
