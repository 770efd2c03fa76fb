#pragma once

#include "cmds/command.h"

namespace gput::app {

// A command that takes no array, and works on the process or the machine.
class Tool : public cmds::Command {
 public:
  [[nodiscard]] cmds::Role role() const final { return cmds::Role::Tool; }
  cmds::Outcome build(Graph&, cmds::Arrays) final { return {}; }
};

// One of each, in the order in which the manual lists them.
std::vector<std::unique_ptr<cmds::Command>> makeCommands();

// Throws a UsageError that suggests the nearest name.
std::unique_ptr<cmds::Command> makeCommand(const std::string& name);

}  // namespace gput::app
