#include "cmds/command.h"

namespace gput::cmds {

std::unique_ptr<Command> makeMip(), makeFilter(), makeSepia(), makeCopy(), makeSave(),
    makeConvert(), makeQuantize(), makeUnquantize(), makeGamma(), makeHeq(), makeLut(), makeRmap(),
    makeHisto(), makeProject(), makeResample(), makeCrop(), makePad(), makeInset(), makeSlice(),
    makeDice(), makeJoin(), makeTile(), makeFlip(), makePermute(), makeSwap(), makeReshape(),
    makeAxInsert(), makeAxDelete(), makeAxMerge(), makeAxSplit(), makeAxInfo(), makeBasInfo(),
    makeUnaryOp(), makeBinaryOp(), makeTernaryOp(), makeAffine(), makeCalc(), makeHead(),
    makeMinMax(), makeDiff(), makeReorient(), makeReslice(), makeGeometry(), makeLabel(),
    makeMorph(), makeDist(), makeStats(), makeRender(), makeView(), makeColor(), makeSheet();

std::vector<std::unique_ptr<Command>> makeArrayCommands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make :
       {makeMip,      makeRender,  makeView,     makeColor,    makeSheet,    makeFilter,
        makeSepia,    makeCopy,    makeSave,     makeConvert,  makeQuantize, makeUnquantize,
        makeGamma,    makeHeq,     makeLut,      makeRmap,     makeHisto,    makeProject,
        makeResample, makeReslice, makeReorient, makeGeometry, makeCrop,     makePad,
        makeInset,    makeSlice,   makeDice,     makeJoin,     makeTile,     makeFlip,
        makePermute,  makeSwap,    makeReshape,  makeAxInsert, makeAxDelete, makeAxMerge,
        makeAxSplit,  makeAxInfo,  makeBasInfo,  makeUnaryOp,  makeBinaryOp, makeTernaryOp,
        makeAffine,   makeCalc,    makeHead,     makeMinMax,   makeStats,    makeDiff,
        makeLabel,    makeMorph,   makeDist}) {
    commands.push_back(make());
  }
  return commands;
}

}  // namespace gput::cmds
