// Keeps the gradients of a diffusion scan true through an operation.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/keys/gradient_keys.h"
#include "array/keys/gradients.h"
#include "array/keys/revision.h"
#include "base/text.h"

namespace gput::keys {
namespace {

std::string scaledText(const std::string& text, double factor) {
  std::vector<double> numbers = toFiniteNumbers(text);
  for (double& number : numbers) number *= factor;
  return fmt::format("{}", fmt::join(numbers, " "));
}

// The optional keys of single volumes: skip marks and isotropic b-values.
class VolumeRemarks {
 public:
  explicit VolumeRemarks(const Header& header) {
    for (const std::string_view prefix : {kSkipPrefix, kIsotropicPrefix}) {
      byPrefix_[prefix] = numberedValues(header, prefix);
    }
  }

  void copy(int64_t volume, Header& to, int64_t number) const {
    for (const auto& [prefix, values] : byPrefix_) {
      if (values.contains(volume)) addNumbered(to, prefix, number, values.at(volume));
    }
  }

 private:
  std::map<std::string_view, VolumeValues> byPrefix_;
};

// Renumbers the gradients for the volumes that the output has. Returns false if it cannot.
bool followVolumes(Revision& revision, std::string_view prefix, const VolumeValues& given) {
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

  const VolumeRemarks remarks(revision.output);
  revision.editEach([&](Entry& entry) {
    if (scales && entry.first == kBValueKey) entry.second = scaledText(entry.second, share);
    return std::ranges::none_of(
        std::array<std::string_view, 4>{prefix, kSkipPrefix, kIsotropicPrefix, "DWMRI_NEX_"},
        [&](std::string_view start) { return parseNumberedKey(entry.first, start).has_value(); });
  });
  for (int64_t number = 0; const int64_t volume : *picks) {
    addNumbered(revision.output, prefix, number,
                scales ? scaledText(valueAt(volume), factor) : valueAt(volume));
    remarks.copy(volume, revision.output, number++);
  }
  return true;
}

// With no orientation, gradients are given along the array's axes, so a flip or permutation must
// change them. Returns false if it cannot.
bool followUnorientedAxes(Revision& revision) {
  if (Geometry(revision.input).isOriented()) return true;
  const std::vector<size_t> before = Axes(revision.input, {3}).space;
  const std::vector<size_t> after = Axes(revision.output, {3}).space;
  AffineMap turn;
  for (size_t i = 0; i < before.size(); ++i) {
    const AxisChange& change = revision.derivation.axes[before[i]];
    const auto place = std::ranges::find(after, change.becomes);
    if (place == after.end()) continue;
    if (change.combines && std::isinf(change.reach)) return false;
    turn.columns[i] = {};
    turn.columns[i][place - after.begin()] = change.step < 0 ? -1 : 1;
  }
  if (turn == AffineMap{}) return true;
  std::optional<std::vector<Gradient>> gradients = gradientsOf(revision.output);
  if (!gradients || !turn.isInvertible()) return false;
  for (Gradient& gradient : *gradients) gradient.direction = turn.ofVector(gradient.direction);
  setGradients(revision.output, *gradients);
  return true;
}

// For scans in different frames, as after each was resliced through its own transform.
bool joinInOneFrame(std::span<const Header* const> inputs, Header& joined) {
  std::vector<Gradient> all;
  for (const Header* const input : inputs) {
    const std::optional<std::vector<Gradient>> own = gradientsOf(*input);
    if (!own || !Geometry(*input).isOriented()) return false;
    all.insert(all.end(), own->begin(), own->end());
  }
  if (!Geometry(joined).isOriented() || volumeCountOf(joined) != std::ssize(all)) return false;
  setGradients(joined, all);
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
  if (isKept && followUnorientedAxes(revision)) return;
  revision.drop("DWMRI_*");
  if (valueOfKey(revision.output, "modality") == "DWMRI") revision.drop("modality");
}

}  // namespace gput::keys

namespace gput {

// Each scan's gradients are relative to its own b-value, and become relative to the greatest.
bool joinGradients(std::span<const Header* const> inputs, std::span<const int64_t> volumes,
                   Header& joined) {
  using namespace keys;
  const std::string_view prefix = weightingPrefixOf(*inputs[0]);
  std::vector<VolumeValues> given;
  std::vector<double> strongest;
  std::vector<double> bValues;
  for (const Header* const input : inputs) {
    const auto& own = given.emplace_back(numberedValues(*input, prefix));
    const std::optional<double> stated = toNumber(valueOfKey(*input, kBValueKey).value_or(""));
    if (!own.contains(0) || !stated || input->measurementFrame != joined.measurementFrame ||
        input->space != joined.space) {
      return joinInOneFrame(inputs, joined);
    }
    double& most = strongest.emplace_back(0);
    for (const auto& [volume, value] : own) most = std::max(most, weightingOf(value));
    bValues.push_back(most > 0 ? *stated : 0);
  }
  const size_t top = std::ranges::max_element(bValues) - bValues.begin();
  forgetGradients(joined);
  joined.keyValues.emplace_back("modality", "DWMRI");
  joined.keyValues.emplace_back(kBValueKey, valueOfKey(*inputs[top], kBValueKey).value_or(""));
  int64_t number = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const double share = bValues[i] / bValues[top] * strongest[top] / strongest[i];
    const bool scales = bValues[i] > 0 && bValues[i] != bValues[top];
    const double factor = prefix == kMatrixPrefix ? share : std::sqrt(share);
    const VolumeRemarks remarks(*inputs[i]);
    for (int64_t volume = 0; volume < volumes[i]; ++volume, ++number) {
      const std::string& value = std::prev(given[i].upper_bound(volume))->second;
      addNumbered(joined, prefix, number, scales ? scaledText(value, factor) : value);
      remarks.copy(volume, joined, number);
    }
  }
  return true;
}

}  // namespace gput
