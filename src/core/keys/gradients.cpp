// Diffusion scans. Each position of the list axis has a gradient or a B-matrix, which repeats the
// one before where it is left out. The b-value is that of the strongest.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/keys/revision.h"
#include "core/text.h"

namespace gput::keys {
namespace {

constexpr const char* kBValueKey = "DWMRI_b-value";
constexpr std::string_view kGradientPrefix = "DWMRI_gradient_";
constexpr std::string_view kMatrixPrefix = "DWMRI_B-matrix_";
constexpr std::string_view kSkipPrefix = "DWMRI_skip_";

std::map<int64_t, std::string> numberedValues(const Header& header, std::string_view prefix) {
  std::map<int64_t, std::string> values;
  for (const auto& [key, value] : header.keyValues) {
    if (const auto parts = parseNumberedKey(key, prefix)) values[parts->number] = value;
  }
  return values;
}

// In proportion to the b-value. A B-matrix is given as xx, xy, xz, yy, yz and zz.
double weightingOf(const std::string& text) {
  const std::vector<double> v = toFiniteNumbers(text);
  const double squares = std::inner_product(v.begin(), v.end(), v.begin(), 0.0);
  return v.size() == 6 ? std::sqrt(squares + v[1] * v[1] + v[2] * v[2] + v[4] * v[4]) : squares;
}

std::string scaledText(const std::string& text, double factor) {
  std::vector<double> numbers = toFiniteNumbers(text);
  for (double& number : numbers) number *= factor;
  return fmt::format("{}", fmt::join(numbers, " "));
}

// Returns whether it could.
bool followVolumes(Revision& revision, std::string_view prefix,
                   const std::map<int64_t, std::string>& given) {
  const std::optional<size_t> axis = revision.listAxis();
  if (!axis) {
    const size_t count = revision.input.axes.size();
    for (size_t any = 0; any < count && given.size() > 1; ++any) {
      if (!revision.isUntouched(any)) return false;
    }
    return true;
  }
  if (revision.isUntouched(*axis)) return true;
  const std::optional<std::vector<int64_t>> picks = revision.picks(*axis);
  if (!picks || !given.contains(0) || given.rbegin()->first >= revision.input.axes[*axis].size) {
    return false;
  }
  const auto valueAt = [&](int64_t volume) { return std::prev(given.upper_bound(volume))->second; };

  // When the strongest are gone, the rest are scaled up and the b-value down, which holds both for
  // readers that divide by the strongest and for those that do not.
  double strongest = 0;
  double strongestKept = 0;
  for (const auto& [volume, value] : given) strongest = std::max(strongest, weightingOf(value));
  for (const int64_t volume : *picks) {
    strongestKept = std::max(strongestKept, weightingOf(valueAt(volume)));
  }
  constexpr double kSameShell = 0.995;
  const double share = strongestKept / strongest;
  const bool scales = share > 0 && share < kSameShell;
  const double factor = 1 / (prefix == kMatrixPrefix ? share : std::sqrt(share));

  const std::map<int64_t, std::string> skips = numberedValues(revision.output, kSkipPrefix);
  revision.editEach([&](Entry& entry) {
    if (scales && entry.first == kBValueKey) entry.second = scaledText(entry.second, share);
    return !parseNumberedKey(entry.first, prefix) && !parseNumberedKey(entry.first, kSkipPrefix) &&
           !parseNumberedKey(entry.first, "DWMRI_NEX_");
  });
  for (size_t number = 0; number < picks->size(); ++number) {
    const auto add = [&](std::string_view start, const std::string& value) {
      revision.output.keyValues.emplace_back(fmt::format("{}{:04}", start, number), value);
    };
    const int64_t volume = (*picks)[number];
    add(prefix, scales ? scaledText(valueAt(volume), factor) : valueAt(volume));
    if (skips.contains(volume)) add(kSkipPrefix, skips.at(volume));
  }
  return true;
}

}  // namespace

void reviseGradients(Revision& revision) {
  const auto gradients = numberedValues(revision.output, kGradientPrefix);
  const auto matrices = numberedValues(revision.output, kMatrixPrefix);
  if (gradients.empty() && matrices.empty()) return;
  const bool isKept = gradients.empty() ? followVolumes(revision, kMatrixPrefix, matrices)
                                        : followVolumes(revision, kGradientPrefix, gradients);
  const std::optional<size_t> axis = revision.listAxis();
  // The convention allows only one of the two.
  if (!gradients.empty() && axis && !revision.isUntouched(*axis)) revision.drop("DWMRI_B-matrix_*");
  if (isKept) return;
  revision.drop("DWMRI_*");
  if (valueOfKey(revision.output, "modality") == "DWMRI") revision.drop("modality");
}

}  // namespace gput::keys

namespace gput {

// Each scan's gradients are relative to its own b-value, and become relative to the greatest.
bool joinGradients(std::span<const Header* const> inputs, std::span<const int64_t> volumes,
                   Header& joined) {
  using namespace keys;
  const std::string_view prefix =
      numberedValues(*inputs[0], kGradientPrefix).empty() ? kMatrixPrefix : kGradientPrefix;
  std::vector<std::map<int64_t, std::string>> given;
  std::vector<double> strongest;
  std::vector<double> bValues;
  for (const Header* const input : inputs) {
    const auto& own = given.emplace_back(numberedValues(*input, prefix));
    const std::optional<double> stated = toNumber(valueOfKey(*input, kBValueKey).value_or(""));
    if (!own.contains(0) || !stated || input->measurementFrame != inputs[0]->measurementFrame ||
        input->space != inputs[0]->space) {
      return false;
    }
    double& most = strongest.emplace_back(0);
    for (const auto& [volume, value] : own) most = std::max(most, weightingOf(value));
    bValues.push_back(most > 0 ? *stated : 0);
  }
  const size_t top = std::ranges::max_element(bValues) - bValues.begin();
  std::erase_if(joined.keyValues, [](const Entry& entry) {
    return entry.first.starts_with("DWMRI_") || entry.first == "modality";
  });
  joined.keyValues.emplace_back("modality", "DWMRI");
  joined.keyValues.emplace_back(kBValueKey, valueOfKey(*inputs[top], kBValueKey).value_or(""));
  for (size_t i = 0, number = 0; i < inputs.size(); ++i) {
    const double share = bValues[i] / bValues[top] * strongest[top] / strongest[i];
    const bool scales = bValues[i] > 0 && bValues[i] != bValues[top];
    const double factor = prefix == kMatrixPrefix ? share : std::sqrt(share);
    const std::map<int64_t, std::string> skips = numberedValues(*inputs[i], kSkipPrefix);
    for (int64_t volume = 0; volume < volumes[i]; ++volume, ++number) {
      const std::string& value = std::prev(given[i].upper_bound(volume))->second;
      joined.keyValues.emplace_back(fmt::format("{}{:04}", prefix, number),
                                    scales ? scaledText(value, factor) : value);
      if (!skips.contains(volume)) continue;
      joined.keyValues.emplace_back(fmt::format("{}{:04}", kSkipPrefix, number), skips.at(volume));
    }
  }
  return true;
}

}  // namespace gput
