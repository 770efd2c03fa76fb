#pragma once

#include <array>
#include <optional>

#include "array/axes/axes.h"
#include "cmds/command.h"
#include "ops/boundary.h"

namespace gput::cmds {

using Setter = std::function<void(const Words&)>;

// Each makes the `set` of an Option.

template <class Target, class Parser>
Setter store(Target& target, Parser parse) {
  return [&target, parse](const Words& words) { target = parse(words[0]); };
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
  return [&target, parse](const Words& words) {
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

inline Setter raise(bool& flag) {
  return [&flag](const Words&) { flag = true; };
}

// An option whose value is one of `choices`, which are in the order of the enumeration.
template <class Enum>
Option choiceOption(std::string names, const std::string& value, std::string help, Enum& target,
                    const Words& choices) {
  return {std::move(names), value, std::move(help),
          store(target,
                [=](const std::string& word) {
                  return static_cast<Enum>(parseChoice(lowercase(value), word, choices));
                }),
          choices};
}

inline Option required(Option option) {
  option.required = true;
  return option;
}

// Unset for unu's "default".
std::optional<SampleType> parseType(const std::string& word);

inline Option typeOption(std::optional<SampleType>& type, std::string help) {
  Words names;
  for (const SampleType known : kSampleTypes) names.emplace_back(shortName(known));
  return {"-t,--type", "TYPE", std::move(help), store(type, parseType), names};
}

inline Option jsonOption(bool& json) { return {"--json", "", "Print JSON.", raise(json)}; }

size_t parseAxis(const std::string& word);

// A number, or x, y or z.
AxisName parseAxisName(const std::string& word);

std::vector<size_t> numbersOf(const std::vector<AxisName>& axes, const Header& header);

// Throws UsageError when those of -a are not all different.
void checkDistinctAxes(std::vector<size_t> axes);

int64_t parseSize(const std::string& word);

// unu takes nan for a number that is not given.
double parseOptional(const std::string& word);

// For an operand that may be a number. As in unu, a file of that name comes first.
std::optional<double> constantOf(const std::string& word);

// -mm.
Option extentOption(Axis& axis, std::string help);

// The required -a.
Option axisOption(size_t& axis, std::string help);
Option axisOption(AxisName& axis, const std::string& purpose);

Option channelAxisOption(AxisHints& hints);

// -b and -v.
std::vector<Option> edgeOptions(ops::Edges& edges);

}  // namespace gput::cmds
