#include "app/manual/completion.h"

#include <fmt/core.h>

#include <map>

#include "app/cli/spelling.h"

namespace gput::manual {
namespace {

std::string quotedLine(std::string_view text) {
  return fmt::format("    '{}'\n", join(split(text, '\''), "'\\''"));
}

std::string firstSentence(const std::string& help) {
  std::string sentence = help.substr(0, help.find(". "));
  if (sentence.ends_with('.')) sentence.pop_back();
  std::erase(sentence, '`');
  return sentence;
}

std::string specLines(const std::vector<cmds::Option>& options) {
  std::string lines;
  int operands = 0;
  for (const cmds::Option& option : options) {
    const bool isOperand = app::isOperand(option);
    const bool takesFiles =
        option.choices.empty() && (isOperand || option.values.starts_with("FILE"));
    lines += quotedLine(fmt::format(
        "{};{};{};{}", isOperand ? fmt::format("#{}", ++operands) : join(app::namesOf(option), " "),
        app::isList(option) ? "list" : std::to_string(app::valueCount(option)),
        takesFiles ? "FILE" : join(option.choices, " "),
        isOperand ? "" : firstSentence(option.help)));
  }
  return lines;
}

std::string caseArm(const Words& commands, const std::string& lines) {
  return fmt::format("  {}) specs+=(\n{}    ) ;;\n", join(commands, " | "), lines);
}

}  // namespace

std::string completionTables(const std::vector<app::Page>& commands) {
  std::string summaries;
  std::string ownArms;
  std::map<std::string, Words> sharers;
  for (const auto& [command, usage, common] : commands) {
    summaries += quotedLine(command->verbName + ':' + usage.summary);
    ownArms += caseArm({command->verbName}, specLines(usage.options));
    std::string shared = specLines(common) + quotedLine("--help;0;;Describe this command");
    if (command->outputUse == cmds::OutputUse::Array &&
        command->as<cmds::CollectCommand>() == nullptr) {
      shared += quotedLine("then;0;;Pass the result to another command");
    }
    sharers[shared].push_back(command->verbName);
  }
  std::string sharedArms;
  for (const auto& [lines, names] : sharers) sharedArms += caseArm(names, lines);
  return fmt::format(
      "_gput_offer_commands() {{\n  candidates+=(\n{}  )\n}}\n\n"
      "_gput_load_specs() {{\n  case $1 in\n{}  esac\n  case $1 in\n{}  esac\n}}\n",
      summaries, ownArms, sharedArms);
}

}  // namespace gput::manual
