#pragma once

#include <array>
#include <optional>

#include "array/axes/axes.h"
#include "cmds/command.h"
#include "ops/boundary.h"

namespace gput::cmds {

// These make the Setter of an Option. Each stores into `target`, which must outlive the parsing.

template <class Target, class Parser>
Setter store(Target& target, Parser parse) {
  return [&target, parse = std::move(parse)](const Words& words) { target = parse(words[0]); };
}

template <class Target>
Setter storeText(Target& target) {
  return [&target](const Words& words) { target = words[0]; };
}

template <class Target>
Setter storeInteger(Target& target, int64_t least, int64_t most) {
  return store(target, [=](const std::string& word) { return parseInteger(word, least, most); });
}

template <class Item, class Parser>
Setter storeEach(std::vector<Item>& target, Parser parse) {
  return [&target, parse = std::move(parse)](const Words& words) {
    target.clear();
    for (const std::string& word : words) target.push_back(parse(word));
  };
}

template <size_t Count>
Setter storeFinite(std::optional<std::array<double, Count>>& target) {
  return [&target](const Words& words) {
    std::ranges::transform(words, target.emplace().begin(), parseFinite);
  };
}

inline Setter setTrue(bool& flag) {
  return [&flag](const Words&) { flag = true; };
}

// An option whose value is one of `choices`, which are in the order of the target's enumeration.
// Name `Enum` only if the target is a std::optional.
template <class Enum = void, class Target>
Option choiceOption(std::string names, const std::string& value, std::string help, Target& target,
                    const Words& choices) {
  using Value = std::conditional_t<std::is_void_v<Enum>, Target, Enum>;
  return {std::move(names), value, std::move(help),
          store(target,
                [=](const std::string& word) {
                  return static_cast<Value>(parseChoice(lowercase(value), word, choices));
                }),
          choices};
}

inline Option required(Option option) {
  option.required = true;
  return option;
}

// The operand of a report or a figure that takes its inputs without -i.
inline Option batchOperand() {
  return fileOption(FileKind::Batch, "",
                    "The files. Default: -, standard input or the chain's array.", "FILE...");
}

// Returns nothing for the word "default".
std::optional<SampleType> parseType(const std::string& word);

inline Option typeOption(std::optional<SampleType>& type, std::string help) {
  Words names;
  for (const SampleType known : kSampleTypes) names.emplace_back(shortName(known));
  return {"-t,--type", "TYPE", std::move(help), store(type, parseType), names};
}

inline Option jsonOption(bool& json) { return {"--json", "", "Print JSON.", setTrue(json)}; }

// --json, and --csv too if the report makes a table.
Options formatOptions(ReportCommand& report);

size_t parseAxis(const std::string& word);

// Parses an axis number, or x, y, z, c or t.
AxisName parseAxisName(const std::string& word);

std::vector<size_t> numbersOf(const std::vector<AxisName>& axes, const Header& header);

// Throws UsageError if -a names an axis twice.
void checkDistinctAxes(std::vector<size_t> axes);

int64_t parseSize(const std::string& word);

// Parses a finite number, or "nan", which means that the value is not given.
double parseOptional(const std::string& word);

// Returns the operand's value if it is a number or pi, and no file has that name.
std::optional<double> constantOf(const std::string& word);

// -mm MIN MAX, which sets the axis's min and max fields.
Option extentOption(Axis& axis, std::string help);

// These make the required option -a. The second also takes letters.
Option axisOption(size_t& axis, std::string help);
Option axisOption(AxisName& axis, const std::string& purpose);

Option channelAxisOption(AxisHints& hints);

// -b and -v, which say what lies beyond the edge of an array.
Options edgeOptions(ops::Edges& edges);

}  // namespace gput::cmds
