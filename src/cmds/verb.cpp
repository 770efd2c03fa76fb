#include "cmds/verb.h"

#include <algorithm>

#include "cmds/command.h"

namespace gput::cmds {
namespace {

std::vector<Verb>& registry() {
  static std::vector<Verb> verbs;
  return verbs;
}

}  // namespace

Verb::Verb(std::string_view word, Group listedIn, Factory maker, bool everyday)
    : name(word), group(listedIn), factory(std::move(maker)), isEveryday(everyday) {
  registry().push_back(*this);
}

std::unique_ptr<Command> Verb::makeCommand(const Policies& policies) const {
  std::unique_ptr<Command> command = factory();
  command->verbName = name;
  command->policies = policies;
  return command;
}

std::vector<Verb> allVerbs() {
  std::vector<Verb> verbs = registry();
  std::ranges::sort(verbs, {}, [](const Verb& verb) { return std::pair(verb.group, verb.name); });
  return verbs;
}

const Verb& findVerb(const std::string& name) {
  const std::string typed = lowercase(name);
  const auto found = std::ranges::find(registry(), typed, &Verb::name);
  if (found != registry().end()) return *found;
  Words names;
  Words matches;
  for (const Verb& verb : allVerbs()) {
    names.emplace_back(verb.name);
    const Usage usage = verb.makeCommand()->usage();
    if (std::ranges::count(split(usage.keywords, ' '), typed) == 0) continue;
    matches.push_back(fmt::format("\"{}\" ({})", verb.name, usage.summary));
  }
  if (matches.empty()) throwUnknown("command", name, names);
  throw UsageError("unknown command \"{}\"; did you mean {}?", name, join(matches, " or "));
}

}  // namespace gput::cmds
