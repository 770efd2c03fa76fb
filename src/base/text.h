#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gput {

using Words = std::vector<std::string>;

// Parse the whole text as a decimal number, in any locale, or return nullopt. A leading + is
// allowed, and toNumber takes nan and inf.
std::optional<double> toNumber(std::string_view text);
std::optional<int64_t> toInteger(std::string_view text);

// As toInteger, for any 64-bit integer, signed or not.
std::optional<long double> toWideInteger(std::string_view text);

// As toNumber, and also what programs built with older Visual C++ print: 1.#QNAN, -1.#IND, 1.#INF.
std::optional<double> toStoredNumber(std::string_view text);

// Parses numbers separated by white space. Returns none unless all of them are finite numbers.
std::vector<double> toFiniteNumbers(std::string_view text);

// Parsers for the values of options. These throw UsageError for bad text.
double parseNumber(std::string_view text);
double parseFinite(std::string_view text);
double parsePositive(std::string_view text);
int64_t parseInteger(std::string_view text, int64_t least, int64_t most);
bool parseBool(std::string_view text);

// Parses "64M", "1.5G" or "512KiB" as bytes, in powers of 1024.
int64_t parseByteSize(std::string_view text);

// Formats a size as parseByteSize takes it, rounded up.
std::string formatByteSize(int64_t bytes);

// Returns how many bytes must be inserted, removed or replaced to turn one text into the other.
size_t editDistance(std::string_view a, std::string_view b);

// Returns the index of `name` in the lowercase `names`, ignoring case, or calls throwUnknown.
size_t parseChoice(std::string_view what, std::string_view name,
                   const std::vector<std::string>& names);

// Throws UsageError 'unknown WHAT "NAME"', suggesting the nearest of `names` or listing them all.
[[noreturn]] void throwUnknown(std::string_view what, std::string_view name,
                               const std::vector<std::string>& names);

// True if the text matches a shell wildcard pattern, with *, ? and [].
bool matchesPattern(const std::string& text, const std::string& pattern);

std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

}  // namespace gput
