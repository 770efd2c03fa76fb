#include "ops/rearrange/join.h"
#include <fmt/ranges.h>
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

#include "cmds/parsing/options.h"
#include "core/error.h"

namespace gput::cmds {
namespace {

class Join : public Command {
 public:
  Usage usage() override {
    Axis& joined = request_.description;
    return {"join",
            "Stack slices, or put arrays side by side",
            {"As `unu join`. The arrays of -i and --files-from make one result, in the order "
             "given. They must have one "
             "type, and one size on every other axis. One with an axis fewer is a single position "
             "of the joined axis.",
             "There may be thousands: each is opened in its turn. The other axes keep the first "
             "array's "
             "spacings, but the space, with its directions and origin, is dropped. Key/values that "
             "all share are kept. @FILE stands for the words in that file."},
            {axisOption(
                 request_.axis,
                 "The axis to join along; the fastest is 0. One after the last stacks the arrays."),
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
    const Array joined = ops::joinArrays(graph, inputs, request_);
    if (!setting.asUnu) return joined;
    // unu joins along the last axis, and its content tells only of putting that in its place.
    Header output = joined->header();
    const size_t last = output.axes.size() - 1;
    const auto order = ops::orderMoving(last + 1, last, request_.axis);
    output.content =
        request_.axis == last ? "" : fmt::format("permute(???,{})", fmt::join(order, ","));
    return ops::withHeader(graph, joined, std::move(output));
  }

 private:
  ops::Joining request_;
};

}  // namespace

std::unique_ptr<Command> makeJoin() { return std::make_unique<Join>(); }

}  // namespace gput::cmds
