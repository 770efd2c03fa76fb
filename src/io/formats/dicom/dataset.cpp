#include "io/formats/dicom/dataset.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace gput::io::dicom {
namespace {

// Part 5 pads text with spaces, and UIDs with a zero byte. Writers mix the two up.
std::string_view unpadded(std::string_view value) {
  return trimmed(value.substr(0, value.find('\0')));
}

// Larger magnitudes are no measurements, and would overflow in the geometry.
std::optional<double> toMeasure(std::string_view text) {
  const std::optional<double> number = toNumber(text);
  return number && std::abs(*number) < 1e30 ? number : std::nullopt;
}

}  // namespace

void Dataset::add(Tag tag, std::string_view value) {
  if (value.find_first_not_of(" \\") != kNowhere) attributes_.push_back({tag, std::string(value)});
}

Dataset& Dataset::addItem(Tag sequence) {
  if (attributes_.empty() || attributes_.back().tag != sequence) attributes_.push_back({sequence});
  return attributes_.back().items.emplace_back();
}

std::string_view Dataset::bytes(Tag tag) const {
  const auto found = std::ranges::find(attributes_, tag, &Attribute::tag);
  if (found != attributes_.end()) return found->value;
  return outer_ != nullptr ? outer_->bytes(tag) : "";
}

std::string_view Dataset::text(Tag tag) const { return unpadded(bytes(tag)); }

std::vector<std::string_view> Dataset::values(Tag tag) const {
  std::vector<std::string_view> all;
  for (std::string_view rest = text(tag); !rest.empty();) {
    const size_t end = std::min(rest.find('\\'), rest.size());
    all.push_back(trimmed(rest.substr(0, end)));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return all;
}

std::vector<double> Dataset::numbers(Tag tag, size_t count) const {
  std::vector<double> all;
  for (const std::string_view value : values(tag)) {
    const std::optional<double> number = toMeasure(value);
    if (!number) {
      throw Error("its {} is not a number{}", keywordOf(tag),
                  value.find(',') != kNowhere ? "; it has a comma" : "");
    }
    all.push_back(*number);
  }
  if (count > 0 && !all.empty() && all.size() != count) {
    throw Error("its {} has {} numbers, not {}", keywordOf(tag), all.size(), count);
  }
  return all;
}

double Dataset::number(Tag tag, double otherwise) const {
  const std::vector<double> all = numbers(tag, 1);
  return all.empty() ? otherwise : all[0];
}

int64_t Dataset::integer(Tag tag, int64_t least, int64_t most,
                         std::optional<int64_t> otherwise) const {
  if (!has(tag) && otherwise) return *otherwise;
  if (!has(tag)) throw Error("it has no {}", keywordOf(tag));
  const double value = number(tag, 0);
  if (value != std::floor(value) || value < static_cast<double>(least) ||
      value > static_cast<double>(most)) {
    throw Error("its {} is {}, and must be from {} to {}", keywordOf(tag), value, least, most);
  }
  return static_cast<int64_t>(value);
}

std::optional<double> Dataset::hint(std::initializer_list<Tag> tags) const {
  for (const Tag tag : tags) {
    const std::string_view all = text(tag);
    if (all.empty()) continue;
    if (const auto number = toMeasure(trimmed(all.substr(0, all.find('\\'))))) return number;
  }
  return std::nullopt;
}

std::vector<double> Dataset::hints(Tag tag) const {
  std::vector<double> all;
  for (const std::string_view value : values(tag)) all.push_back(toMeasure(value).value_or(0));
  return all;
}

std::span<Dataset> Dataset::items(Tag sequence) {
  const auto found = std::ranges::find(attributes_, sequence, &Attribute::tag);
  return found != attributes_.end() ? found->items : std::span<Dataset>();
}

std::optional<double> secondsOf(std::string_view date, std::string_view time) {
  constexpr size_t kDateDigits = 8;
  if (time.empty() && date.size() > kDateDigits) time = date.substr(kDateDigits);
  // A time zone may follow, and ACR-NEMA had colons.
  std::string clock(time.substr(0, time.find_first_of("+-")));
  std::erase(clock, ':');
  if (clock.empty()) return std::nullopt;
  clock.resize(std::max<size_t>(clock.size(), 6), '0');
  const std::optional<double> digits = toNumber(clock);
  if (!digits || !(*digits >= 0 && *digits < 240100)) return std::nullopt;
  const double hours = std::floor(*digits / 10000);
  const double minutes = std::floor(*digits / 100) - 100 * hours;

  using namespace std::chrono;
  const auto number = static_cast<int>(toInteger(date.substr(0, kDateDigits)).value_or(0));
  const year_month_day calendar{year(number / 10000), month(number / 100 % 100), day(number % 100)};
  const auto days = calendar.ok() ? sys_days(calendar).time_since_epoch().count() : 0;
  return ((static_cast<double>(days) * 24 + hours) * 60 + minutes) * 60 + std::fmod(*digits, 100);
}

}  // namespace gput::io::dicom
