#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gput {

using Words = std::vector<std::string>;

// The whole text as a decimal number, in any locale. A leading + is allowed, as are nan and inf.
std::optional<double> toNumber(std::string_view text);
std::optional<int64_t> toInteger(std::string_view text);

// As toNumber, and also what programs built with older Visual C++ print: 1.#QNAN, -1.#IND, 1.#INF.
std::optional<double> toStoredNumber(std::string_view text);

// Numbers with blanks between them. Empty unless all are finite.
std::vector<double> toFiniteNumbers(std::string_view text);

// The same for option values: these throw UsageError.
double parseNumber(std::string_view text);
double parseFinite(std::string_view text);
double parsePositive(std::string_view text);
int64_t parseInteger(std::string_view text, int64_t least, int64_t most);
bool parseBool(std::string_view text);

// "64M", "1.5G", "512KiB": powers of 1024.
int64_t parseByteSize(std::string_view text);

// Rounded up, in a form that parseByteSize takes.
std::string formatByteSize(int64_t bytes);

// The position of `name` among `names`, in any letter case.
size_t parseChoice(std::string_view what, std::string_view name,
                   const std::vector<std::string>& names);

// Throws a UsageError that suggests the nearest of `names`, or else lists them.
[[noreturn]] void throwUnknown(std::string_view what, std::string_view name,
                               const std::vector<std::string>& names);

// As a shell matches a name, with *, ? and [].
bool matchesPattern(const std::string& text, const std::string& pattern);

std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

}  // namespace gput
