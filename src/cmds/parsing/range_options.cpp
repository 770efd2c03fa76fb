#include "cmds/parsing/range_options.h"

#include <cmath>

#include "figure/colour/distribution.h"

namespace gput::cmds {

ops::RangeEnd parseRangeEnd(const std::string& word) {
  if (!word.ends_with('%')) {
    const double value = parseOptional(word);
    return std::isnan(value) ? ops::RangeEnd{} : ops::RangeEnd{value, false};
  }
  const double percent = parseFinite(word.substr(0, word.size() - 1));
  if (std::abs(percent) > 100) throw UsageError("{} is more than all of the data", word);
  return {percent};
}

ops::RangeEnd parseRangeTop(const std::string& word) {
  const ops::RangeEnd end = parseRangeEnd(word);
  // So that 99.9% clips just what 0.1% does.
  constexpr double kDigits = 1e10;
  return end.isPercent && end.amount > 50
             ? ops::RangeEnd{std::round((100 - end.amount) * kDigits) / kDigits}
             : end;
}

Options rangeOptions(ops::RangeParams& range, std::string_view purpose, const Policies& policies) {
  return {{"-min,--minimum", "V|P%",
           fmt::format("The value that {}, or the percentage of samples to clip at the bottom. "
                       "Default: the minimum.",
                       purpose),
           store(range.low, parseRangeEnd)},
          {"-max,--maximum", "V|P%",
           "The value at the top of the range, or a percentage: 1% and 99% both clip the top 1%. "
           "Default: the maximum.",
           store(range.high, policies.percentsCountFromTop ? parseRangeEnd : parseRangeTop)},
          blindOption(range.blind8)};
}

Option windowOption(std::optional<ops::ValueRange>& window, const std::string& purpose) {
  const auto parse = [](const Words& words) -> ops::ValueRange {
    if (words.size() == 1) {
      if (toNumber(words[0])) throw UsageError("a CENTRE must be followed by a WIDTH");
      return figure::namedWindow(words[0]);
    }
    const double centre = parseFinite(words[0]);
    const double width = parsePositive(words[1]);
    return {centre - width / 2, centre + width / 2};
  };
  return {"--window", "NAME|CENTRE [WIDTH]",
          purpose +
              " The names are for Hounsfield units: lung is -600 1500, soft 40 400, bone 400 1800, "
              "brain 40 80 and angio 300 600.",
          [&window, parse](const Words& words) { window = parse(words); }, figure::windowNames()};
}

void refuseWindowWithEnds() {
  throw UsageError("--window sets both ends, so it cannot go with -min or -max");
}

Option blindOption(bool& isBlind) {
  return {"-blind8",
          "BOOL",
          fmt::format("If true, 8-bit input is taken to span its type (0 to 255 for uchar), "
                      "whatever its values. Default: {}.",
                      isBlind),
          store(isBlind, parseBool),
          {"true", "false"}};
}

Option gammaOption(ops::Gamma& gamma) {
  return {"-g,--gamma", "GAMMA",
          "Above 1 brightens, below 1 darkens, and a negative value also inverts. srgb is the sRGB "
          "curve.",
          [&gamma](const Words& words) {
            gamma = lowercase(words[0]) == "srgb" ? ops::Gamma{.isSrgb = true}
                                                  : ops::Gamma{parseFinite(words[0])};
            if (gamma.value == 0) throw UsageError("it cannot be 0");
          }};
}

}  // namespace gput::cmds
