#include "unu/teem_command.h"

#include "array/geometry/geometry.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "cmds/parsing/options.h"
#include "cmds/parsing/range_options.h"
#include "ops/rearrange/alignment.h"

namespace gput::cmds {
namespace {

bool takesNumbers(const Usage& usage) {
  return std::ranges::count(usage.options, ForTeem::InputsOrNumbers, &Option::forTeem) > 0;
}

class TeemCommand : public Command {
 public:
  explicit TeemCommand(TeemVerb verb)
      : verb_(std::move(verb)), given_(verb_.usage.options.size()) {}

  Usage usage() override {
    Usage usage = verb_.usage;
    for (size_t i = 0; i < given_.size(); ++i) {
      usage.options[i].set = [this, i](const Words& values) { given_[i] = values; };
    }
    usage.paragraphs.push_back(
        "Teem runs this verb, in a process of its own and on one core. It holds whole arrays, so "
        "they must fit in --memory.");
    return usage;
  }

  void check() override {
    call_ = {.words = {verb_.usage.name},
             .makesArray = verb_.role == Role::Transform,
             .movesSamples = verb_.movesSamples};
    // Operands go first, since a list would swallow them.
    addOptions(true);
    if (verb_.takes == TeemVerb::Takes::Incoming) {
      call_.words.emplace_back("-i");
      addInput(std::string(kMainInput));
    }
    addOptions(false);
    std::ranges::copy(verb_.lastWords, std::back_inserter(call_.words));
    // Of numbers alone, it prints a number.
    if (takesNumbers(verb_.usage) && inputs_.empty()) call_.makesArray = false;
  }

  [[nodiscard]] Role role() const override { return call_.makesArray ? verb_.role : Role::Report; }
  [[nodiscard]] Words operands() const override { return inputs_; }
  [[nodiscard]] Words files() const override { return batch_; }
  [[nodiscard]] Words rawInputs() const override { return raw_; }
  [[nodiscard]] Words sideOutputs() const override { return outputs_; }
  [[nodiscard]] bool computes() const override { return false; }
  [[nodiscard]] bool isTeems() const override { return true; }

  Outcome build(Graph& graph, Arrays inputs) override {
    built_ = call_;
    built_.inputs.assign(inputs.begin(), inputs.end());
    if (!inputs.empty() && !setting.asUnu) adaptTo(graph, inputs[0]);
    if (verb_.derive) built_.derivation = verb_.derive(inputs[0]->header(), textWords());
    Outcome outcome;
    outcome.teem = &built_;
    return outcome;
  }

 private:
  // Teem knows nothing of what arrays mean.
  void adaptTo(Graph& graph, Array model) {
    const Header& header = model->header();
    checkMeaning(header);
    const Geometry grid(header);
    for (Array& other : std::span(built_.inputs).subspan(1)) {
      const Geometry own(other->header());
      if (grid.isOriented() && own.isOriented() &&
          own.header.axes.size() == grid.header.axes.size()) {
        other = ops::onGridOf(graph, other, model).array;
      }
    }
    for (const auto& [place, axis] : namedAxes_)
      built_.words[place] = std::to_string(axis.in(header));
    if (!built_.makesArray && outputs_.empty()) return;
    if (typePlace_ && verb_.castsResult && !isFloating(*type_) && outputs_.empty()) {
      built_.words[*typePlace_] = "double";
      built_.roundsTo = type_;
    } else if (const auto type = verb_.typeFor && !typePlace_ ? verb_.typeFor(header, textWords())
                                                              : std::nullopt) {
      built_.words.insert(built_.words.end(), {"-t", std::string(nrrdName(*type))});
    }
  }

  [[nodiscard]] Words textWords() const {
    Words words;
    for (const TeemCall::Word& word : built_.words) {
      if (const auto* const text = std::get_if<std::string>(&word)) words.push_back(*text);
    }
    return words;
  }

  void checkMeaning(const Header& input) const {
    const std::string& name = verb_.usage.name;
    const auto hasOption = [&](const char* option) {
      return name == "cmedian" && std::ranges::count(textWords(), option) > 0;
    };
    // cmedian has a bin for each value of 8 bits.
    const bool picks = name == "cmedian" && sizeOf(input.type) == 1 && !hasOption("-b");
    if (verb_.blends && isLabelMap(input) && !picks) {
      throw Error(
          "{} would make labels that are not there; `filter -k median:3` smooths a label map",
          name);
    }
    if (name == "resample" && isLabelMap(input) && std::ranges::count(textWords(), "-k") == 0) {
      throw Error(
          "Teem's resampler would make labels that are not there; leave out -old and -cheap");
    }
    const Axes axes(input);
    for (const size_t axis : axes.others) {
      if (!verb_.isSpatial || !axes.declaresOthers || input.axes[axis].size == 1 ||
          (axis == 0 && hasOption("-c")))
        continue;
      throw Error("{0} would take axis {1} for space; take one position with `slice -a {1}`", name,
                  axis);
    }
  }

  // As Teem spells it.
  void addWord(const Option& option, const std::string& value) {
    std::string word = value;
    if (const auto type = option.values == "TYPE" ? parseType(value) : std::nullopt) {
      type_ = type;
      typePlace_ = call_.words.size();
      word = nrrdName(*type);
    } else if (option.names.starts_with("-a,--ax") && matchesPattern(value, "[xyzXYZ]")) {
      namedAxes_.emplace_back(call_.words.size(), parseAxisName(value));
    } else if (option.values.starts_with("MEASURE") && value == "std") {
      word = "sd";
    } else if (option.names.starts_with("-max") && value.ends_with('%') && !setting.asUnu) {
      word = fmt::format("{}%", parseRangeTop(value).amount);
    }
    call_.words.emplace_back(std::move(word));
  }

  void addOptions(bool operands) {
    for (size_t i = 0; i < given_.size(); ++i) {
      const Option& option = verb_.usage.options[i];
      if (option.names.empty() != operands) continue;
      const std::string name = option.names.substr(0, option.names.find(','));
      const std::optional<Words>& values = given_[i];
      if (values) {
        add(option, name, *values);
      } else if (option.forTeem == ForTeem::Batch || name == "-i") {
        add(option, name, {"-"});
      }
    }
  }

  void add(const Option& option, const std::string& name, const Words& values) {
    if (!name.empty()) call_.words.emplace_back(name);
    if (option.forTeem == ForTeem::Prints || name == "-o") call_.makesArray = false;
    // unu lets `make` write its data over the file that it came from.
    if (option.forTeem == ForTeem::RawFiles && !setting.asUnu) raw_ = values;
    if (option.forTeem == ForTeem::Batch) {
      if (values != Words{"-"}) batch_ = values;
      call_.namesInput = true;
      call_.isInputAFile = !setting.followsThen;
      return addInput("-");
    }
    for (const std::string& value : values) {
      if (isInput(option.forTeem, value)) {
        addInput(value);
      } else if (option.forTeem == ForTeem::Outputs && value != verb_.noOutput) {
        outputs_.push_back(value);
        call_.words.emplace_back(TeemCall::Place::Output);
      } else {
        addWord(option, value);
      }
    }
  }

  [[nodiscard]] bool isInput(ForTeem kind, const std::string& value) const {
    if (kind == ForTeem::InputsOrNumbers) return !constantOf(value);
    if (kind == ForTeem::StoredFile) return setting.followsThen;
    return kind == ForTeem::Inputs && !value.empty();
  }

  void addInput(std::string name) {
    inputs_.push_back(std::move(name));
    call_.words.emplace_back(TeemCall::Place::Input);
  }

  TeemVerb verb_;
  std::vector<std::optional<Words>> given_;
  TeemCall call_;
  TeemCall built_;

  // Places among the words.
  std::optional<size_t> typePlace_;
  std::vector<std::pair<size_t, AxisName>> namedAxes_;

  std::optional<SampleType> type_;
  Words inputs_;
  Words outputs_;
  Words batch_;
  Words raw_;
};

}  // namespace

std::unique_ptr<Command> makeTeemCommand(TeemVerb verb) {
  return std::make_unique<TeemCommand>(std::move(verb));
}

std::unique_ptr<Command> leaveToTeem(Command& own, const LeftToTeem& left) {
  TeemVerb verb{.usage = own.usage(),
                .movesSamples = left.movesSamples,
                .castsResult = left.typeFor != nullptr,
                .typeFor = left.typeFor};
  std::ranges::copy(left.moreOptions, std::back_inserter(verb.usage.options));
  verb.isSpatial = verb.usage.name == "dist";
  if (takesNumbers(verb.usage)) verb.takes = TeemVerb::Takes::OwnFiles;
  std::unique_ptr<Command> command = makeTeemCommand(std::move(verb));
  command->setting = own.setting;
  return command;
}

Option teemOption(Option option, bool movesSamples) {
  option.help += " Teem then runs the command.";
  option.set = [movesSamples](const Words&) { throw LeftToTeem(movesSamples); };
  return option;
}

Option teemInput(std::string names, std::string help, std::string values) {
  return {.names = std::move(names),
          .values = std::move(values),
          .help = std::move(help),
          .forTeem = ForTeem::Inputs};
}

Option teemOutput(std::string names, std::string help, std::string values) {
  Option option = teemInput(std::move(names), std::move(help), std::move(values));
  option.forTeem = ForTeem::Outputs;
  return option;
}

}  // namespace gput::cmds
