#include "app/commands.h"

namespace gput::app {

std::unique_ptr<cmds::Command> makeDevices(), makeWarm(), makeBench();

std::vector<std::unique_ptr<cmds::Command>> makeCommands() {
  std::vector<std::unique_ptr<cmds::Command>> commands = cmds::makeArrayCommands();
  for (const auto make : {makeDevices, makeWarm, makeBench}) commands.push_back(make());
  return commands;
}

std::unique_ptr<cmds::Command> makeCommand(const std::string& name) {
  std::vector<std::unique_ptr<cmds::Command>> commands = makeCommands();
  Words names;
  for (const auto& command : commands) names.push_back(command->usage().name);
  return std::move(commands[parseChoice("command", name, names)]);
}

}  // namespace gput::app
