#include "base/text.h"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/words.h"

namespace gput {
namespace {

constexpr std::string_view kSizePrefixes = "kmgt";

template <class Number>
std::optional<Number> fromChars(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Maps the 26 ASCII letters that start at `from` to those that start at `to`, in any locale.
std::string withLettersMoved(std::string_view text, char from, char to) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= from && letter < from + 26) letter = static_cast<char>(letter - from + to);
  }
  return result;
}

}  // namespace

std::optional<double> toNumber(std::string_view text) { return fromChars<double>(text); }

std::optional<int64_t> toInteger(std::string_view text) { return fromChars<int64_t>(text); }

std::optional<long double> toWideInteger(std::string_view text) {
  if (const std::optional<int64_t> number = toInteger(text)) return *number;
  return fromChars<uint64_t>(text);
}

std::optional<double> toStoredNumber(std::string_view text) {
  const size_t mark = text.find("1.#");
  if (mark > 1) return toNumber(text);
  // Asking for more digits pads the name with zeros, as in 1.#INF00e+000.
  const std::string name = lowercase(text.substr(mark + 3, text.find('0') - mark - 3));
  const bool isNan = name == "qnan" || name == "snan" || name == "ind";
  if (!isNan && name != "inf") return std::nullopt;
  return toNumber(isNan ? "nan" : std::string(text.substr(0, mark)) + "inf");
}

std::vector<double> toFiniteNumbers(std::string_view text) {
  std::vector<double> numbers;
  while (!text.empty()) {
    const std::optional<double> number = toNumber(takeWord(text));
    if (!number || !std::isfinite(*number)) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

double parseNumber(std::string_view text) {
  if (const auto number = toNumber(text)) return *number;
  const bool hasComma = text.find(',') != std::string_view::npos;
  throw UsageError("\"{}\" is not a number{}", text,
                   hasComma ? "; write a decimal point, not a comma" : "");
}

double parseFinite(std::string_view text) {
  const double number = parseNumber(text);
  if (!std::isfinite(number)) throw UsageError("\"{}\" is not a finite number", text);
  return number;
}

double parsePositive(std::string_view text) {
  const double number = parseFinite(text);
  if (number <= 0) throw UsageError("{} must be greater than 0", text);
  return number;
}

int64_t parseInteger(std::string_view text, int64_t least, int64_t most) {
  const auto number = toInteger(text);
  if (!number || *number < least || *number > most) {
    throw UsageError("\"{}\" is not a whole number from {} to {}", text, least, most);
  }
  return *number;
}

bool parseBool(std::string_view text) {
  const std::vector<std::string> pairs{"false", "true", "no", "yes", "off", "on",
                                       "0",     "1",    "f",  "t",   "n",   "y"};
  return parseChoice("truth value", text, pairs) % 2 == 1;
}

int64_t parseByteSize(std::string_view text) {
  std::string digits = lowercase(text);
  if (digits.ends_with('b')) digits.resize(digits.size() - (digits.ends_with("ib") ? 2 : 1));
  double unit = 1;
  if (const size_t prefix = digits.empty() ? std::string::npos : kSizePrefixes.find(digits.back());
      prefix != std::string::npos) {
    unit = std::pow(1024, prefix + 1);
    digits.pop_back();
  }
  const double bytes = toNumber(digits).value_or(0) * unit;
  if (!(bytes >= 1 && bytes < 0x1p62)) {
    throw UsageError("\"{}\" is not a size such as 64M or 2G", text);
  }
  return static_cast<int64_t>(bytes);
}

std::string formatByteSize(int64_t bytes) {
  auto amount = static_cast<double>(bytes);
  std::string_view unit;
  for (const std::string_view larger : {"K", "M", "G", "T"}) {
    if (amount < 1024) break;
    amount /= 1024;
    unit = larger;
  }
  return fmt::format("{:g}{}", std::ceil(amount * 10) / 10, unit);
}

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t substitution = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({substitution, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

size_t parseChoice(std::string_view what, std::string_view name,
                   const std::vector<std::string>& names) {
  const auto found = std::find(names.begin(), names.end(), lowercase(name));
  if (found == names.end()) throwUnknown(what, name, names);
  return static_cast<size_t>(found - names.begin());
}

void throwUnknown(std::string_view what, std::string_view name,
                  const std::vector<std::string>& names) {
  const std::string typed = lowercase(name);
  const auto distance = [&](const std::string& known) {
    const bool sharesStart = std::min(typed.size(), known.size()) >= 3 &&
                             (known.starts_with(typed) || typed.starts_with(known));
    return sharesStart ? 1 : editDistance(typed, known);
  };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest != names.end() && distance(*nearest) <= std::min<size_t>(2, typed.size() - 1)) {
    throw UsageError("unknown {} \"{}\"; did you mean \"{}\"?", what, name, *nearest);
  }
  throw UsageError("unknown {} \"{}\"; choose from {}", what, name, join(names, ", "));
}

bool matchesPattern(const std::string& text, const std::string& pattern) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::string lowercase(std::string_view text) { return withLettersMoved(text, 'A', 'a'); }
std::string uppercase(std::string_view text) { return withLettersMoved(text, 'a', 'A'); }

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

}  // namespace gput
