#include "app/cli/command_line.h"

#include "app/cli/common_options.h"
#include "app/cli/parser.h"
#include "app/cli/word_file.h"
#include "app/commands.h"
#include "base/error.h"
#include "unu/teem_command.h"

namespace gput::app {
namespace {

void parseInto(cmds::Command& command, CommonOptions& common, const Words& arguments) {
  const cmds::Usage usage = command.usage();
  std::vector<cmds::Option> options = usage.options;
  std::ranges::copy(common.optionsFor(command), std::back_inserter(options));
  parseOptions(options, usage.takesWordFiles ? expandWordFiles(arguments) : arguments,
               command.setting.asUnu);
  command.check();
}

void parseCommand(std::unique_ptr<cmds::Command>& command, CommonOptions& common,
                  const Words& arguments) {
  const CommonOptions before = common;
  try {
    parseInto(*command, common, arguments);
  } catch (const cmds::LeftToTeem& left) {
    command = cmds::leaveToTeem(*command, left);
    common = before;
    parseInto(*command, common, arguments);
  }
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

CommandLine::CommandLine(const Words& words, bool asUnu) {
  CommonOptions common(asUnu);
  const std::vector<Words> sentences = splitAtThen(words);
  for (const Words& sentence : sentences) {
    std::unique_ptr<cmds::Command>& command = commands_.emplace_back(makeCommand(sentence[0]));
    command->setting = {asUnu, commands_.size() > 1};
    try {
      Words arguments(sentence.begin() + 1, sentence.end());
      // To unu it ends only a list.
      if (asUnu) std::erase(arguments, "--");
      parseCommand(command, common, arguments);
      common.addStep(*command, commands_.size() == sentences.size());
    } catch (const UsageError& error) {
      throw UsageError("{0}: {1}\nSee `gput {0} --help`.", sentence[0], error.what());
    }
  }
  request_ = common.makeRequest();
}

}  // namespace gput::app
