#include "cmds/parsing/options.h"
#include "ops/rearrange/series.h"

namespace gput::cmds {
namespace {

// A printf format with one integer, such as "slice%03d.png".
struct NumberFormat {
  std::string before, after;
  size_t width = 0;
  char fill = ' ';
};

NumberFormat parseNumberFormat(const std::string& text) {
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

class Dice : public SplitCommand {
  void describe(Usage& usage) override {
    usage.summary = "Write each slice along an axis to its own file";
    usage.keywords = "split unstack slices";
    usage.text = {
        "Each file holds one slice. Its name is the prefix of -o, the slice's number, and a "
        "suffix: .png if a PNG can hold the slice and it has no segment names, else .nrrd. -f or "
        "-ff chooses another format. No file appears until all are complete. `join` puts them "
        "together again. For Dice coefficients, see `diff --labels`."};
    usage.add(axisOption(axis_, "The axis to slice along"));
    usage.add("-s,--start", "N", "The number of the first file. Default: 0.",
              storeInteger(start_, 0, kMaxSamples));
    usage.add(policies.parsesLoosely ? "-ff,--format" : "-ff", "FORM",
              "The end of each name, with %d or %03d for the number, as %03d.png.",
              store(form_, parseNumberFormat));
    usage.add("-l,--limit", "N", "Refuse to write more files than this. Default: 9999.",
              storeInteger(limit_, 0, kMaxSamples));
    usage.example("A file for each slice:", "gput dice -a 2 -i data/txs.nrrd -o slices/z");
    usage.example("Pictures that share one window:",
                  "gput quantize -i data/txs.nrrd then dice -a 2 -ff %03d.png -o pictures/");
  }

  OutputArray split(Graph& graph, JobIo& job) override {
    const size_t axis = axis_.in(job.input->header());
    const int64_t count = job.input->header().axisAt(axis).size;
    if (count > limit_) {
      throw Error("axis {} has {} slices, over the limit of {}; raise it with -l", axis, count,
                  limit_);
    }
    const ops::Series series = ops::dice(graph, job.input, axis);
    const NumberFormat form = form_.value_or(
        NumberFormat{.width = std::to_string(start_ + count - 1).size(), .fill = '0'});
    const auto ending = [form, start = start_](int64_t file) {
      const std::string number = std::to_string(start + file);
      return form.before +
             std::string(form.width - std::min(form.width, number.size()), form.fill) + number +
             form.after;
    };
    return {series.array, series.describe, ending, form_.has_value()};
  }

  AxisName axis_;
  int64_t start_ = 0;
  int64_t limit_ = 9999;
  std::optional<NumberFormat> form_;
};

const Verb kDiceVerb("dice", Group::Cut, create<Dice>);

}  // namespace
}  // namespace gput::cmds
