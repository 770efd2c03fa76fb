#include "app/cli/command_line.h"

#include <filesystem>

#include "app/cli/common_options.h"
#include "app/cli/parser.h"
#include "app/cli/spelling.h"
#include "app/cli/word_file.h"
#include "unu/teem_command.h"

namespace gput::app {
namespace {

void addFiles(const cmds::Usage& usage, const unu::GivenValues& given, cmds::CommandFiles& files) {
  for (size_t i = 0; i < given.size(); ++i) {
    const cmds::Option& option = usage.options[i];
    if (!option.file) continue;
    for (const std::string& name : given[i].value_or(Words())) {
      files.add(*option.file, name, shownName(option), usage.input == cmds::MainInput::Shared);
    }
  }
}

// In `-o *.png`, the first input would be taken for the output, and replaced.
void refuseForgottenOutput(const cmds::Options& options, const Words& words) {
  const auto output = std::ranges::find(options, "-o,--output", &cmds::Option::names);
  if (output == options.end() || output->values != "FILE" ||
      std::ranges::count(options, cmds::FileKind::Batch, &cmds::Option::file) == 0)
    return;
  const auto suffixOf = [](const std::filesystem::path& name) { return name.extension(); };
  for (size_t i = 0; i + 2 < words.size(); ++i) {
    if ((words[i] == "-o" || words[i] == "--output") && !words[i + 2].starts_with('-') &&
        !suffixOf(words[i + 1]).empty() && suffixOf(words[i + 1]) == suffixOf(words[i + 2])) {
      throw UsageError(
          "\"{}\" belongs to no option, since -o takes one file; name the inputs before -o, or "
          "after -i",
          words[i + 2]);
    }
  }
}

// Parses one command of a chain. The values of its own options are also recorded, in case it
// turns out that Teem must run it.
void parseStep(std::unique_ptr<cmds::Command> command, const Words& arguments,
               CommonOptions& common) {
  const cmds::Usage usage = command->usage();
  cmds::Options options = usage.options;
  unu::GivenValues given(options.size());
  for (size_t i = 0; i < options.size(); ++i) {
    options[i].set = [&, i](const Words& values) {
      const cmds::Option& option = usage.options[i];
      Words& all = option.mayRepeat && given[i] ? *given[i] : given[i].emplace();
      all.insert(all.end(), values.begin(), values.end());
      if (option.set && !command->leftToTeem) option.set(values);
    };
  }
  using enum cmds::MainInput;
  if (usage.input == Shared) command->files.arrays[0].name = "-";
  if (usage.input == List || usage.input == None) command->files.arrays.clear();
  options = std::move(options) + common.optionsFor(*command, usage);
  if ((usage.input == Separate || usage.input == Shared) && !command->policies.parsesLoosely &&
      command->as<cmds::Tool>() == nullptr && std::ranges::none_of(options, isOperand)) {
    options.push_back(common.inputOperand());
  }
  if (!command->policies.parsesLoosely) refuseForgottenOutput(options, arguments);
  parseOptions(options, usage.takesWordFiles ? expandWordFiles(arguments) : arguments,
               command->policies.parsesLoosely);
  if (!command->leftToTeem) {
    addFiles(usage, given, command->files);
    common.announceOutput(*command);
    command->check();
  }
  if (const auto& teem = command->leftToTeem) {
    const Words outputs = teem->writesOutputList ? common.takeOutputs() : Words();
    command = unu::makeTeemCommand(*command, usage, given, outputs, common.hasSteps());
  }
  common.addStep(std::move(command), usage);
}

}  // namespace

std::vector<Words> splitAtThen(const Words& words) {
  std::vector<Words> sentences(1);
  for (const std::string& word : words) {
    if (word == "then") {
      sentences.emplace_back();
    } else {
      sentences.back().push_back(word);
    }
  }
  if (std::ranges::any_of(sentences, &Words::empty)) {
    throw UsageError("`then` must stand between two commands");
  }
  return sentences;
}

Request parseCommandLine(const Words& words, const cmds::Policies& policies,
                         const io::Policies& filePolicies) {
  CommonOptions common(filePolicies);
  const std::vector<Words> sentences = splitAtThen(words);
  for (const Words& sentence : sentences) {
    const cmds::Verb& verb = cmds::findVerb(sentence[0]);
    try {
      Words arguments(sentence.begin() + 1, sentence.end());
      if (policies.parsesLoosely) std::erase(arguments, "--");
      parseStep(verb.makeCommand(policies), arguments, common);
      if (common.hasOutput() && &sentence != &sentences.back()) {
        throw UsageError("-o belongs to the last command of a chain");
      }
    } catch (const UsageError& error) {
      throw UsageError("{0}: {1}\nSee `gput {0} --help`.", sentence[0], error.what());
    }
  }
  Request request = common.makeRequest();
  request.words = words;
  return request;
}

}  // namespace gput::app
