#include "cmds/parsing/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include "base/folder.h"

namespace gput::cmds {

Option channelAxisOption(AxisHints& hints) {
  return {
      "--channel-axis",
      "AXIS",
      fmt::format(
          "The axis that holds channels, or none. Default: any axis that the header marks as not "
          "spatial; if it marks none, a first axis of size 2 to 4 in an array of {} or more axes.",
          hints.leastSpatialAxes + 1),
      [&hints](const Words& words) {
        hints.channelAxis = lowercase(words[0]) == "none" ? AxisHints::kNone
                                                          : parseInteger(words[0], 0, kMaxAxes - 1);
      },
      {"none"}};
}

Options edgeOptions(ops::Edges& edges) {
  return {
      choiceOption("-b,--boundary", "BOUNDARY",
                   "What lies beyond the edge: bleed repeats the edge voxel, wrap continues from "
                   "the other side, mirror reflects, pad is the value of -v, and weight uses only "
                   "the voxels inside. Default: bleed.",
                   edges.boundary, ops::kBoundaryNames),
      {"-v,--value", "PAD", "The value for -b pad. Default: 0.", store(edges.pad, parseNumber)}};
}

Option axisOption(size_t& axis, std::string help) {
  return required({"-a,--axis", "AXIS", std::move(help), storeInteger(axis, 0, kMaxAxes - 1)});
}

Options formatOptions(ReportCommand& report) {
  const auto choose = [&report](ReportFormat format) {
    return [&report, format](const Words&) { report.chooseFormat(format); };
  };
  const Option json{"--json", "", "Print JSON.", choose(ReportFormat::Json)};
  if (!report.makesTable) return {json};
  return {{"--csv", "", "Print CSV, with one header line for a whole batch.",
           choose(ReportFormat::Csv)},
          json};
}

size_t parseAxis(const std::string& word) { return parseInteger(word, 0, kMaxAxes - 1); }

AxisName parseAxisName(const std::string& word) {
  const size_t letter =
      word.size() == 1 ? AxisName::kLetters.find(lowercase(word)) : std::string_view::npos;
  return letter == std::string_view::npos ? AxisName{parseAxis(word)} : AxisName{letter, true};
}

std::vector<size_t> numbersOf(const std::vector<AxisName>& axes, const Header& header) {
  std::vector<size_t> numbers(axes.size());
  std::ranges::transform(axes, numbers.begin(),
                         [&](const AxisName& axis) { return axis.in(header); });
  return numbers;
}

Option axisOption(AxisName& axis, const std::string& purpose) {
  return required({"-a,--axis", "AXIS",
                   purpose + ": x, y, z, c for channels, t for time, or its number, where 0 varies "
                             "fastest in the file.",
                   store(axis, parseAxisName)});
}

void checkDistinctAxes(std::vector<size_t> axes) {
  std::ranges::sort(axes);
  if (std::ranges::adjacent_find(axes) != axes.end()) throw UsageError("-a names an axis twice");
}

int64_t parseSize(const std::string& word) { return parseInteger(word, 1, kMaxSamples); }

std::optional<SampleType> parseType(const std::string& word) {
  return word == "default" ? std::nullopt : std::optional(parseSampleType(word));
}

double parseOptional(const std::string& word) {
  return std::isnan(parseNumber(word)) ? kUnset : parseFinite(word);
}

std::optional<double> constantOf(const std::string& word) {
  if (isRegularFile(word)) return std::nullopt;
  if (word == "pi" || word == "-pi") return word == "pi" ? std::numbers::pi : -std::numbers::pi;
  return toNumber(word);
}

Option extentOption(Axis& axis, std::string help) {
  return {"-mm,--minmax", "MIN MAX", std::move(help), [&axis](const Words& words) {
            axis.min = parseOptional(words[0]);
            axis.max = parseOptional(words[1]);
          }};
}

}  // namespace gput::cmds
