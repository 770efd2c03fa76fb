#include "unu/teem_command.h"

#include "array/geometry/geometry.h"
#include "array/values/value_kind.h"
#include "cmds/parsing/range_options.h"
#include "ops/pointwise/copy.h"
#include "ops/rearrange/alignment.h"
#include "unu/teem_call.h"

namespace gput::unu {
namespace {

using cmds::FileKind;

// Translates a parsed command line into the arguments of Teem's verb, and runs it for each job.
class TeemRunner {
 public:
  TeemRunner(const cmds::Command& parsed, const cmds::TeemTraits& traits, bool followsThen)
      : name_(parsed.verbName),
        policies_(parsed.policies),
        traits_(traits),
        followsThen_(followsThen),
        call_{.words = {name_},
              .makesArray = parsed.outputUse != cmds::OutputUse::None,
              .movesSamples = traits.movesSamples} {}

  void addArguments(const cmds::Usage& usage, const GivenValues& given, const Words& outputs) {
    const auto addOptions = [&](bool operands) {
      for (size_t i = 0; i < given.size(); ++i) {
        const cmds::Option& option = usage.options[i];
        if (option.names.empty() != operands) continue;
        const bool isMainInput = option.file == FileKind::Batch || option.names.starts_with("-i,");
        if (given[i] || isMainInput) addOption(option, given[i].value_or(Words{"-"}));
      }
    };
    // Operands go first, since an option that takes a list would swallow them.
    addOptions(true);
    if (usage.input != cmds::MainInput::None)
      addOption(cmds::fileOption(FileKind::Array, "-i", ""), {cmds::kMainInput});
    addOptions(false);
    if (!outputs.empty()) addOption(cmds::fileOption(FileKind::ArrayOutput, "-o", ""), outputs);
    std::ranges::copy(traits_.lastWords, std::back_inserter(call_.words));
    // Given only numbers, it prints a number.
    if (files.arrays.empty() &&
        std::ranges::count(usage.options, FileKind::ArrayOrNumber, &cmds::Option::file) > 0) {
      call_.makesArray = false;
    }
  }

  [[nodiscard]] bool makesArray() const { return call_.makesArray; }

  TeemResult run(Graph& graph, cmds::JobIo& job) const {
    TeemCall call = call_;
    call.inputs = job.arrays;
    if (job.input && !policies_.ignoresMeaning) checkMeaning(job.input->header());
    if (job.input && !policies_.pairsByPosition) alignInputs(graph, call);
    const std::optional<SampleType> rounded = job.input ? chooseType(call) : std::nullopt;
    if (traits_.derive) call.derivation = traits_.derive(job.input->header(), textOf(call));
    // With no input, the chain names the verb itself.
    const auto runChild = [&] { return runTeem(graph, call); };
    TeemResult result = job.input ? inContext(name_, runChild) : runChild();
    if (rounded) result.array = ops::cast(graph, result.array, *rounded, false);
    for (size_t i = 0; i < result.outputs.size(); ++i) job.outputs[i] = {{result.outputs[i]}};
    job.warnings = result.warnings;
    return result;
  }

  // Returns a callback that prints the verb's text. `cksum` names its input, which must be the
  // user's file and not the temporary one.
  [[nodiscard]] std::function<void(const cmds::Printer&)> textFrom(const TeemResult& result,
                                                                   Array input) const {
    if (!namesInput_)
      return [file = result.printed](const cmds::Printer& print) {
        file->rewound()->drainInto([&](io::ConstBytes piece) { print(io::textOf(piece)); });
      };
    const std::string temporary = ' ' + result.inputPath;
    std::string text = result.printed->text();
    const bool hasName = !followsThen_ && input->name != kStandardInputName;
    text.replace(text.find(temporary), temporary.size(), hasName ? ' ' + input->name : "");
    return [text](const cmds::Printer& print) { print(text); };
  }

  cmds::CommandFiles files{.arrays = {}};

 private:
  static Words textOf(const TeemCall& call) {
    Words words;
    for (const auto& word : call.words) {
      if (const auto* const text = std::get_if<std::string>(&word)) words.push_back(*text);
    }
    return words;
  }

  // Teem knows nothing of label maps, channels or series.
  void checkMeaning(const Header& input) const {
    const auto has = [&](const char* option) {
      return std::ranges::count(textOf(call_), option) > 0;
    };
    const bool isMedian = name_ == "cmedian";
    // By default cmedian has a bin for each value of 8 bits, and so makes no new one.
    const bool picks = isMedian && sizeOf(input.type) == 1 && !has("-b");
    if (traits_.blends && isLabelMap(input) && !picks) {
      throw Error(
          "{} would make labels that are not there; `filter -k median:3` smooths a label map",
          name_);
    }
    if (name_ == "resample" && isLabelMap(input) && !has("-k")) {
      throw Error(
          "Teem's resampler would make labels that are not there; leave out -old and -cheap");
    }
    const Axes axes(input);
    if (!traits_.isSpatial || !axes.declaresOthers) return;
    for (const size_t axis : axes.others) {
      if (input.axes[axis].size == 1 || (axis == 0 && isMedian && has("-c"))) continue;
      throw Error("{0} would take axis {1} for space; take one position with `slice -a {1}`", name_,
                  axis);
    }
  }

  // Puts the other inputs on the first one's grid, and turns x, y and z into its axis numbers.
  void alignInputs(Graph& graph, TeemCall& call) const {
    const Array model = call.inputs[0];
    const Geometry grid(model->header());
    for (Array& other : std::span(call.inputs).subspan(1)) {
      const Geometry own(other->header());
      if (grid.isOriented() && own.isOriented() &&
          own.header.axes.size() == grid.header.axes.size()) {
        other = ops::onGridOf(graph, other, model).array;
      }
    }
    for (const auto& [word, axis] : namedAxes_)
      call.words[word] = std::to_string(axis.in(model->header()));
  }

  // Asks for a type that loses nothing. Returns the type to round the result to, if any.
  std::optional<SampleType> chooseType(TeemCall& call) const {
    if (type_) {
      if (policies_.castsTruncate || !traits_.castsResult || isFloating(*type_) ||
          !call.makesArray || !files.outputs.empty()) {
        return std::nullopt;
      }
      call.words[typeWord_] = "double";
      return type_;
    }
    if (policies_.keepsIntegerType || !traits_.typeFor ||
        (!call.makesArray && files.outputs.empty()))
      return std::nullopt;
    if (const auto type = traits_.typeFor(call.inputs[0]->header(), textOf(call))) {
      call.words.insert(call.words.end(), {"-t", std::string(nrrdName(*type))});
    }
    return std::nullopt;
  }

  void addOption(const cmds::Option& option, const Words& values) {
    const std::string name = option.names.substr(0, option.names.find(','));
    if (!name.empty()) call_.words.emplace_back(name);
    if (name == "-o" || (!name.empty() && name == traits_.textFlag)) call_.makesArray = false;
    if (option.file == FileKind::Batch) {
      if (values != Words{"-"}) files.batch = values;
      namesInput_ = true;
      return addOption(cmds::fileOption(FileKind::Array, "", ""), {"-"});
    }
    for (const std::string& value : values) {
      if (option.file == FileKind::Raw && !policies_.overwritesRawInput)
        files.add(FileKind::Raw, value);
      if (option.file == FileKind::ArrayOutput && value != traits_.noOutput) {
        files.add(FileKind::ArrayOutput, value);
        call_.words.emplace_back(TeemCall::Placeholder::Output);
      } else if (isArray(option, value)) {
        files.add(FileKind::Array, value);
        call_.words.emplace_back(TeemCall::Placeholder::Input);
      } else {
        call_.words.emplace_back(spellForTeem(option, value));
      }
    }
  }

  [[nodiscard]] bool isArray(const cmds::Option& option, const std::string& value) const {
    if (option.file == FileKind::ArrayOrNumber) return !cmds::constantOf(value);
    return option.file == FileKind::Array && !value.empty() &&
           (followsThen_ || !traits_.readsStoredFile);
  }

  // It also notes the position of a value that must be changed for each job.
  std::string spellForTeem(const cmds::Option& option, const std::string& value) {
    if (const auto type = option.values == "TYPE" ? cmds::parseType(value) : std::nullopt) {
      type_ = type;
      typeWord_ = call_.words.size();
      return std::string(nrrdName(*type));
    }
    if (option.names.starts_with("-a,--ax") && matchesPattern(value, "[xyzXYZ]")) {
      namedAxes_.emplace_back(call_.words.size(), cmds::parseAxisName(value));
    }
    if (option.names.starts_with("-max") && value.ends_with('%') &&
        !policies_.percentsCountFromTop) {
      return fmt::format("{}%", cmds::parseRangeTop(value).amount);
    }
    return option.values.starts_with("MEASURE") && value == "std" ? "sd" : value;
  }

  std::string name_;
  cmds::Policies policies_;
  cmds::TeemTraits traits_;
  bool followsThen_;
  TeemCall call_;
  bool namesInput_ = false;
  std::optional<SampleType> type_;  // the value of -t, which is word number typeWord_
  size_t typeWord_ = 0;
  std::vector<std::pair<size_t, AxisName>> namedAxes_;  // with the numbers of their words
};

template <class Interface>
struct RunByTeem : Interface {
  RunByTeem(const cmds::Command& parsed, TeemRunner teem) : runner(std::move(teem)) {
    this->verbName = parsed.verbName;
    this->policies = parsed.policies;
    this->files = runner.files;
    this->runsKernels = false;
  }

  // Its command line has been parsed already.
  void describe(cmds::Usage&) override {}

  TeemRunner runner;
};

struct TeemArray : RunByTeem<cmds::ArrayCommand> {
  using RunByTeem::RunByTeem;
  Array build(Graph& graph, cmds::JobIo& job) override { return runner.run(graph, job).array; }
};

struct TeemText : RunByTeem<cmds::ReportCommand> {
  using RunByTeem::RunByTeem;
  cmds::Report measure(Graph& graph, cmds::JobIo& job) override {
    return {.document = runner.textFrom(runner.run(graph, job), job.input)};
  }
};

}  // namespace

std::unique_ptr<cmds::Command> makeTeemCommand(const cmds::Command& parsed,
                                               const cmds::Usage& usage, const GivenValues& given,
                                               const Words& outputs, bool followsThen) {
  TeemRunner runner(parsed, parsed.leftToTeem.value_or(cmds::TeemTraits()), followsThen);
  runner.addArguments(usage, given, outputs);
  if (runner.makesArray()) return std::make_unique<TeemArray>(parsed, std::move(runner));
  return std::make_unique<TeemText>(parsed, std::move(runner));
}

}  // namespace gput::unu
