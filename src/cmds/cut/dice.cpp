#include "base/error.h"
#include "cmds/parsing/options.h"
#include "ops/rearrange/series.h"

namespace gput::cmds {
namespace {

// One number in a name, as printf would put it there.
struct Form {
  std::string before, after;
  size_t width = 0;
  char fill = ' ';
};

Form parseForm(const std::string& text) {
  const size_t percent = text.find('%');
  const size_t letter = text.find_first_not_of("0123456789", percent + 1);
  if (std::ranges::count(text, '%') != 1 || letter == std::string::npos || letter > percent + 4 ||
      (text[letter] != 'd' && text[letter] != 'u')) {
    throw UsageError("\"{}\" needs one number, written as %d or %03d", text);
  }
  const std::string digits = text.substr(percent + 1, letter - percent - 1);
  return {text.substr(0, percent), text.substr(letter + 1),
          static_cast<size_t>(toInteger(digits).value_or(0)), digits.starts_with('0') ? '0' : ' '};
}

class Dice : public Command {
 public:
  Usage usage() override {
    return {"dice",
            "Write each slice along an axis to its own file",
            {"As `unu dice`. Each file is what `slice` gives. Its name is that of -o, its number, "
             "and .png if a PNG holds its samples and it has no names of segments, else .nrrd; -f "
             "or -ff chooses otherwise. No file appears until all are complete. `join` puts them "
             "together again."},
            {axisOption(axis_, "The axis to slice along"),
             {"-s,--start", "N", "The number of the first file. Default: 0.",
              storeInteger(start_, 0, kMaxSamples)},
             {setting.asUnu ? "-ff,--format" : "-ff", "FORM",
              "The end of each name, with %d or %03d for the number, as %03d.png.",
              store(form_, parseForm)},
             {"-l,--limit", "N", "Refuse to write more files than this. Default: 9999.",
              storeInteger(limit_, 0, kMaxSamples)}},
            {{"A file for each slice:", "gput dice -a 2 -i data/txs.nrrd -o slices/z"},
             {"Pictures that share one window:",
              "gput quantize -i data/txs.nrrd then dice -a 2 -ff %03d.png -o pictures/"}}};
  }

  [[nodiscard]] Role role() const override { return Role::Split; }

  Outcome build(Graph& graph, Arrays inputs) override {
    const size_t axis = axis_.in(inputs[0]->header());
    const int64_t files = inputs[0]->header().axisAt(axis).size;
    if (files > limit_) {
      throw Error("axis {} has {} slices, over the limit of {}; raise it with -l", axis, files,
                  limit_);
    }
    const ops::Series series = ops::dice(graph, inputs[0], axis);
    const Form form =
        form_.value_or(Form{.width = std::to_string(start_ + files - 1).size(), .fill = '0'});
    Outcome outcome(series.array);
    outcome.describeFile = series.describe;
    outcome.ending = [form, start = start_](int64_t file) {
      const std::string number = std::to_string(start + file);
      return form.before +
             std::string(form.width - std::min(form.width, number.size()), form.fill) + number +
             form.after;
    };
    outcome.endingHasSuffix = form_.has_value();
    return outcome;
  }

 private:
  AxisName axis_;
  int64_t start_ = 0;
  int64_t limit_ = 9999;
  std::optional<Form> form_;
};

}  // namespace

std::unique_ptr<Command> makeDice() { return std::make_unique<Dice>(); }

}  // namespace gput::cmds
