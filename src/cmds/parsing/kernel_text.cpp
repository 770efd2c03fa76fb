#include "cmds/parsing/kernel_text.h"

#include <map>

#include "array/teem_names.h"

namespace gput::cmds {

namespace {

const std::map<std::string, std::string> kForms{{"gauss", "SIGMA or gauss:SIGMA,CUT"},
                                                {"box", "WIDTH"},
                                                {"tent", "WIDTH"},
                                                {"dgauss", "SIGMA,CUT"},
                                                {"cubic", "B,C"},
                                                {"hann", "RADIUS"},
                                                {"black", "RADIUS"}};

const std::map<std::string, std::string> kOtherNames{
    {"nearest", "cheap"}, {"linear", "tent"}, {"gaussian", "gauss"}};

}  // namespace

const Words& curveNames() {
  static const Words names{"box",   "tent",    "gauss", "cubic",  "cheap",   "hann",
                           "black", "nearest", "ctmr",  "bspln3", "c4hexic", "dgauss"};
  return names;
}

std::pair<std::string, Words> splitKernel(const std::string& text) {
  const size_t colon = text.find(':');
  return {lowercase(text.substr(0, colon)),
          colon == std::string::npos ? Words{} : split(text.substr(colon + 1), ',')};
}

ops::Curve parseCurve(const std::string& text, const Words& offered) {
  auto [name, parameters] = splitKernel(text);
  if (kOtherNames.contains(name)) name = kOtherNames.at(name);
  if (name == "gauss" && parameters.size() == 1) parameters.emplace_back("3");
  if (name == "cubic" && parameters.empty()) parameters = {"0", "0.5"};
  std::string unit;
  for (std::string& parameter : parameters) {
    // These take n for "none".
    if (name.starts_with("tmf") && lowercase(parameter) == "n") continue;
    if (&parameter == parameters.data() && !toNumber(parameter)) {
      const Length length = parseLength(parameter);
      unit = length.unit;
      parameter = fmt::format("{}", length.amount);
    }
    parseFinite(parameter);
  }
  try {
    return ops::Curve(name + (parameters.empty() ? "" : ":") + join(parameters, ","), unit);
  } catch (const UsageError& error) {
    if (matchesPattern(error.what(), "*not recognized*")) throwUnknown("kernel", name, offered);
    if (matchesPattern(error.what(), "* doubles*") && kForms.contains(name)) {
      throw UsageError("write {0} as {0}:{1}", name, kForms.at(name));
    }
    throw;
  }
}

Option nonFiniteOption(std::optional<ops::NonFinite>& nonFinite) {
  const Words names{"noop", "renormalize", "weight"};
  return {"-ne,--nonexistent", "RULE",
          "How to treat NaN and infinity: noop spreads them, renormalize fills them in from their "
          "neighbours, and weight counts them as 0. By default a result is NaN only where its "
          "nearest input voxel is.",
          [&nonFinite, names](const Words& words) {
            const std::string name =
                teem::find(teem::Names::NonFinite, words[0]).value_or(words[0]);
            nonFinite = static_cast<ops::NonFinite>(parseChoice("rule", name, names));
          },
          names};
}

}  // namespace gput::cmds
