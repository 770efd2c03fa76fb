#include "cmds/command.h"

namespace gput::cmds {

std::unique_ptr<Command> makeMip(), makeFilter(), makeSepia(), makeCopy(), makeQuantize(),
    makeProject(), makeResample(), makeCrop(), makePad(), makeSlice(), makeDice(), makeJoin(),
    makeFlip(), makePermute(), makeSwap(), makeUnaryOp(), makeBinaryOp(), makeTernaryOp(),
    makeCalc(), makeHead(), makeMinMax(), makeDiff();

std::vector<std::unique_ptr<Command>> makeArrayCommands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make :
       {makeMip,      makeFilter,  makeSepia,  makeCopy,    makeQuantize, makeProject,
        makeResample, makeCrop,    makePad,    makeSlice,   makeDice,     makeJoin,
        makeFlip,     makePermute, makeSwap,   makeUnaryOp, makeBinaryOp, makeTernaryOp,
        makeCalc,     makeHead,    makeMinMax, makeDiff}) {
    commands.push_back(make());
  }
  return commands;
}

}  // namespace gput::cmds
