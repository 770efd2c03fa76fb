#include "cmds/command.h"

#include "core/text.h"

namespace gput::cmds {

std::unique_ptr<Command> makeMip(), makeFilter(), makeSepia(), makeCopy(), makeQuantize(),
    makeProject(), makeResample(), makeCrop(), makeSlice(), makeUnaryOp(), makeBinaryOp(),
    makeTernaryOp(), makeHead(), makeMinMax(), makeDiff(), makeDevices(), makeBench();

std::vector<std::unique_ptr<Command>> makeCommands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make : {makeMip, makeFilter, makeSepia, makeCopy, makeQuantize, makeProject,
                          makeResample, makeCrop, makeSlice, makeUnaryOp, makeBinaryOp,
                          makeTernaryOp, makeHead, makeMinMax, makeDiff, makeDevices, makeBench}) {
    commands.push_back(make());
  }
  return commands;
}

std::unique_ptr<Command> makeCommand(const std::string& name) {
  std::vector<std::unique_ptr<Command>> commands = makeCommands();
  Words names;
  for (const auto& command : commands) names.push_back(command->usage().name);
  return std::move(commands[parseChoice("command", name, names)]);
}

}  // namespace gput::cmds
