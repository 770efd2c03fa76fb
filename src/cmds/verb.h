#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cmds/policies.h"

namespace gput::cmds {

class Command;

// The groups that `gput --help` lists, in order. Each but the last has a folder in src/cmds.
enum class Group { Figures, Files, Measure, Segment, Filter, Space, Values, Cut, Axes, Machine };

// For the few verbs that `gput --help` shows first, with their summaries.
inline constexpr bool kEveryday = true;

// A command's name on the command line. Defining one at namespace scope registers it:
//   const Verb kFlip("flip", Group::Axes, create<Flip>);
struct Verb {
  using Factory = std::function<std::unique_ptr<Command>()>;

  Verb(std::string_view word, Group listedIn, Factory maker, bool everyday = false);

  // Returns a new command, ready for its options to be parsed.
  [[nodiscard]] std::unique_ptr<Command> makeCommand(const Policies& policies = {}) const;

  std::string_view name;
  Group group;
  Factory factory;
  bool isEveryday;
};

template <class Class>
std::unique_ptr<Command> create() {
  return std::make_unique<Class>();
}

// Returns every verb, sorted by group and then by name.
std::vector<Verb> allVerbs();

// Ignores letter case. Throws a UsageError that suggests verbs by keyword or by spelling.
const Verb& findVerb(const std::string& name);

}  // namespace gput::cmds
