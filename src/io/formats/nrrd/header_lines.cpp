#include "io/formats/nrrd/header_lines.h"

#include <algorithm>

#include "array/teem_names.h"
#include "base/text.h"
#include "base/words.h"
#include "io/file/line_reader.h"
#include "io/messages.h"

namespace gput::io {
namespace {

std::string unescaped(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view pair = text.substr(i, 2);
    result += pair == "\\n" ? '\n' : text[i];
    if (pair == "\\n" || pair == "\\\\") ++i;
  }
  return result;
}

bool looksBinary(std::string_view line) {
  return std::ranges::any_of(line, [](unsigned char letter) {
    return letter < ' ' && !isBlank(static_cast<char>(letter));
  });
}

[[noreturn]] void refuseLine(std::string_view line) {
  const size_t colon = line.find(':');
  if (looksBinary(line)) {
    throw Error("binary data in the header; a blank line must come between header and data");
  }
  if (colon == kNowhere) {
    throw Error("{} is not \"field: value\"; is the header cut short, or the blank line missing?",
                excerpt(line));
  }
  throw Error("unknown field {}; for a key/value of your own, write \":=\" after the name",
              excerpt(trimmed(line.substr(0, colon))));
}

// People group typed fields with blank lines. Stopping at one would lose the later fields, or
// take their text for samples.
bool continuesAfterBlankLine(const HeaderLines& lines, std::string_view upcoming) {
  if (lines.field("data file")) return fieldOfLine(upcoming) || upcoming.find(":=") != kNowhere;
  const auto skips = [&](const char* name) { return lines.field(name).value_or("0") != "0"; };
  if (skips("line skip") || skips("byte skip")) return false;
  const std::optional<std::string> field = fieldOfLine(upcoming);
  return field && !lines.field(*field) && !looksBinary(upcoming) && upcoming.find(": ") != kNowhere;
}

std::string readMagic(LineReader& reader) {
  std::string line = reader.next().value_or("");
  const std::string_view magic = trimmed(line);
  const bool numbered = magic.size() == 8 && magic >= "NRRD0001" && magic <= "NRRD0006";
  if (!numbered && magic != "NRRD00.01") {
    throw Error("the first line is {}, not one of NRRD0001 to NRRD0006", excerpt(magic));
  }
  return line;
}

}  // namespace

void HeaderLines::add(std::string_view line) {
  const size_t assignment = line.find(":=");
  if (trimmed(line).starts_with('#')) {
    addComment(line.substr(std::min(line.find_first_not_of("# \t"), line.size())));
  } else if (const std::optional<std::string> name = fieldOfLine(line)) {
    if (!fields_.emplace(*name, trimmed(line.substr(line.find(':') + 1))).second) {
      throw Error("the field \"{}\" is given twice", *name);
    }
  } else if (assignment != kNowhere && line.find('\0') == kNowhere) {
    addKeyValue(unescaped(line.substr(0, assignment)), unescaped(line.substr(assignment + 2)));
  } else {
    refuseLine(line);
  }
}

void HeaderLines::addComment(std::string_view comment) {
  comment = trimmed(comment);
  if (comment.empty() || comment == kFormatComment || comment == kFormatAddress) return;
  comments_.emplace_back(comment);
}

void HeaderLines::addKeyValue(const std::string& key, std::string value) {
  const auto [entry, isNew] = placeOfKey_.emplace(key, keyValues_.size());
  if (isNew) keyValues_.emplace_back(key, "");
  keyValues_[entry->second].second = std::move(value);
}

std::optional<std::string_view> HeaderLines::field(const std::string& name) const {
  const auto found = fields_.find(name);
  if (found == fields_.end()) return std::nullopt;
  return found->second;
}

std::string_view HeaderLines::requiredField(const std::string& name) const {
  if (const auto value = field(name)) return *value;
  throw Error("the header has no \"{}\" field", name);
}

std::optional<std::string> fieldOfLine(std::string_view line) {
  const size_t colon = line.find(':');
  if (colon == kNowhere || line.substr(colon).starts_with(":=")) return std::nullopt;
  // "space:x:=1" is a key/value, but "content: x:=1" is a field.
  if (line.find(":=") < line.find_first_of(" \t", colon)) return std::nullopt;
  return teem::findField(line.substr(0, colon));
}

bool announcesList(std::string_view dataFile) {
  const std::string_view word = takeWord(dataFile);
  return (word == "LIST" || word == "SKIPLIST") && (dataFile.empty() || toInteger(dataFile));
}

bool startsLikeNrrd(BufferedSource& input) {
  constexpr size_t kMarkAndMagic = 7;
  return withoutByteOrderMark(input.peekText(kMarkAndMagic)).starts_with("NRRD");
}

HeaderText readHeaderText(BufferedSource& input) {
  LineReader reader(input);
  HeaderText header;
  header.text = readMagic(reader) + '\n';
  bool listing = false;
  while (const std::optional<std::string> line = reader.next()) {
    if (trimmed(*line).empty()) {
      if (listing || continuesAfterBlankLine(header.lines, reader.upcoming())) continue;
      break;
    }
    header.text.append(*line).append("\n");
    if (listing) {
      header.listedFiles.emplace_back(trimmed(*line));
    } else {
      inContext(fmt::format("line {}", reader.lineCount()), [&] { header.lines.add(*line); });
      listing = announcesList(header.lines.field("data file").value_or(""));
    }
  }
  return header;
}

}  // namespace gput::io
