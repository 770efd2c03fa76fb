#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "array/keys/keys.h"
#include "array/keys/nifti_keys.h"
#include "array/values/value_kind.h"
#include "base/text.h"
#include "base/words.h"
#include "io/formats/nifti/header.h"

namespace gput::io {
namespace {

// The intent's name carries gput's mark, as "gput labels".
constexpr std::string_view kMarkPrefix = "gput ";

template <class Fields, class OnNumber, class OnText>
void visitKeyFields(Fields& fields, OnNumber onNumber, OnText onText) {
  if (fields.intent_code != 0) {
    onNumber("intent_p1", fields.intent_p1);
    onNumber("intent_p2", fields.intent_p2);
    onNumber("intent_p3", fields.intent_p3);
  }
  onText(kIntentNameKey, std::span(fields.intent_name));
  onText("descrip", std::span(fields.descrip));
  onText("aux_file", std::span(fields.aux_file));
  onNumber("cal_min", fields.cal_min);
  onNumber("cal_max", fields.cal_max);
  onNumber("dim_info", fields.dim_info);
  onNumber("slice_code", fields.slice_code);
  onNumber("slice_start", fields.slice_start);
  onNumber("slice_end", fields.slice_end);
  onNumber("slice_duration", fields.slice_duration);
  onNumber("toffset", fields.toffset);
}

bool hasChannels(const NiftiFields& fields) { return fields.dim[0] > int64_t{kChannelPlace}; }

// Returns the intent code that gput writes when no key gives one.
int usualIntent(const NiftiFields& fields) { return hasChannels(fields) ? NIFTI_INTENT_VECTOR : 0; }

// Version 1 holds floats, which need fewer digits.
std::string fieldText(double number) {
  const bool isFloat = std::abs(number) < 1e38 && static_cast<float>(number) == number;
  return isFloat ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
}

// Text that is too long is cut between UTF-8 characters.
void copyText(std::string_view text, std::span<char> field) {
  size_t length = text.size() <= field.size() ? text.size() : field.size() - 1;
  const auto isWithinCharacter = [&] {
    return (static_cast<uint8_t>(text[length]) & 0xc0) == 0x80;
  };
  while (length < text.size() && length + 4 > field.size() && isWithinCharacter()) --length;
  std::ranges::fill(field, '\0');
  text.copy(field.data(), length);
}

// Returns the placeholder that writers put in pixdim[4] when the repetition time is unknown.
double unknownRepetitionTime(const NiftiFields& fields) {
  return XYZT_TO_TIME(fields.xyzt_units) != 0 ? 0 : 1;
}

void readUnits(const NiftiFields& fields, bool hasSeries, Header& header) {
  // Other times outlive the series, and need its unit.
  const bool needsTimeUnit = !hasSeries || fields.slice_duration != 0 || fields.toffset != 0;
  const bool lacksLengthUnit = !header.space.empty() && header.spaceUnits.empty();
  if (lacksLengthUnit || (needsTimeUnit && XYZT_TO_TIME(fields.xyzt_units) != 0)) {
    header.keyValues.emplace_back(kUnitsCodeKey, std::to_string(fields.xyzt_units));
  }
  const double step = fields.pixdim[kSeriesPlace + 1];
  if (step != unknownRepetitionTime(fields) && (hasSeries ? step == 0 : step > 0)) {
    header.keyValues.emplace_back(kRepetitionTimeKey, fieldText(step));
  }
}

void writeUnits(const Header& header, bool hasSeries, NiftiFields& fields) {
  if (const auto code = toInteger(valueOfKey(header, kUnitsCodeKey).value_or(""))) {
    const bool statesNoLength =
        XYZT_TO_SPACE(*code) == 0 && !header.space.empty() && header.spaceUnits.empty();
    if (statesNoLength) fields.xyzt_units = XYZT_TO_TIME(fields.xyzt_units);
    if (!hasSeries) fields.xyzt_units |= static_cast<int32_t>(XYZT_TO_TIME(*code));
  }
  const std::optional<double> stated =
      toNumber(valueOfKey(header, kRepetitionTimeKey).value_or(""));
  double& step = fields.pixdim[kSeriesPlace + 1];
  if (!hasSeries) {
    step = stated > 0 ? *stated : unknownRepetitionTime(fields);
  } else if (stated == 0 && step == 1 && XYZT_TO_TIME(fields.xyzt_units) == 0) {
    step = 0;
  }
}

void readMark(const NiftiFields& fields, Header& header) {
  const std::string name = valueOfKey(header, kIntentNameKey).value_or("");
  if (!name.starts_with(kMarkPrefix)) return;
  const std::string mark = name.substr(kMarkPrefix.size());
  // Another program may have kept the name for other values.
  if (!isLabelMark(kValueKindKey, mark) ||
      (fields.intent_code != NIFTI_INTENT_LABEL && !hasChannels(fields)))
    return;
  forgetLabels(header);
  std::erase(header.keyValues, std::pair<std::string, std::string>(kIntentNameKey, name));
  header.keyValues.emplace_back(kValueKindKey, mark);
}

// ITK reads channels only by their own intent.
void writeMark(const Header& header, NiftiFields& fields) {
  if (!isMaskOrLabels(header)) return;
  const std::string mark = valueOfKey(header, kValueKindKey).value_or("");
  const bool isOwn = isLabelMark(kValueKindKey, mark);
  if (fields.intent_code != NIFTI_INTENT_NEURONAME &&
      !(isOwn && isIntentOfChannels(fields.intent_code))) {
    fields.intent_code = NIFTI_INTENT_LABEL;
  }
  if (!isOwn) return;
  fields.intent_p1 = fields.intent_p2 = fields.intent_p3 = 0;
  copyText(fmt::format("{}{}", kMarkPrefix, mark), fields.intent_name);
}

}  // namespace

void readNiftiKeys(const NiftiFields& fields, bool hasSeries, Header& header) {
  if (fields.intent_code != usualIntent(fields)) {
    header.keyValues.emplace_back(kIntentKey, std::to_string(fields.intent_code));
  }
  visitKeyFields(
      fields,
      [&](const char* key, auto field) {
        const auto number = static_cast<double>(field);
        if (number != 0 && std::isfinite(number))
          header.keyValues.emplace_back(key, fieldText(number));
      },
      [&](const char* key, std::span<const char> field) {
        const std::string_view text = trimmed({field.begin(), std::ranges::find(field, '\0')});
        if (!text.empty()) header.keyValues.emplace_back(key, text);
      });
  readUnits(fields, hasSeries, header);
  readMark(fields, header);
}

void writeNiftiKeys(const Header& header, bool hasSeries, NiftiFields& fields) {
  const auto valueOf = [&](const char* key) { return valueOfKey(header, key).value_or(""); };
  const int64_t intent = toInteger(valueOf(kIntentKey)).value_or(usualIntent(fields));
  const bool isStale = isIntentOfChannels(intent) && !hasChannels(fields);
  if (intent > 0 && intent <= NIFTI_INTENT_FSL_TOPUP_FIELD && !isStale) {
    fields.intent_code = static_cast<int32_t>(intent);
  }
  visitKeyFields(
      fields,
      [&]<class Number>(const char* key, Number& field) {
        if constexpr (std::is_integral_v<Number>) {
          field = static_cast<Number>(toInteger(valueOf(key)).value_or(0));
        } else {
          field = toNumber(valueOf(key)).value_or(0);
        }
      },
      [&](const char* key, std::span<char> field) { copyText(valueOf(key), field); });
  writeUnits(header, hasSeries, fields);
  writeMark(header, fields);
}

}  // namespace gput::io
