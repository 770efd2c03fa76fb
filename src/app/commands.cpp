#include "app/commands.h"

#include <array>

#include "unu/teem_command.h"

namespace gput::app {

std::unique_ptr<cmds::Command> makeDevices(), makeWarm(), makeBench();

namespace {

std::vector<std::unique_ptr<cmds::Command>> makeTools() {
  std::vector<std::unique_ptr<cmds::Command>> tools;
  for (const auto make : {makeDevices, makeWarm, makeBench}) tools.push_back(make());
  return tools;
}

constexpr std::array kFamilies{cmds::makeArrayCommands, makeTools, cmds::makeTeemCommands};

}  // namespace

std::vector<std::unique_ptr<cmds::Command>> makeCommands() {
  std::vector<std::unique_ptr<cmds::Command>> commands;
  for (const auto make : kFamilies) std::ranges::move(make(), std::back_inserter(commands));
  return commands;
}

std::unique_ptr<cmds::Command> makeCommand(const std::string& name) {
  Words others;
  for (const auto make : kFamilies) {
    for (std::unique_ptr<cmds::Command>& command : make()) {
      if (others.emplace_back(command->usage().name) == lowercase(name)) return std::move(command);
    }
  }
  throwUnknown("command", name, others);
}

}  // namespace gput::app
