#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "io/file/byte_source.h"

namespace gput::io {

// The lines of a NRRD header, sorted into fields, comments and key/values but not yet interpreted.
class HeaderLines {
 public:
  // Throws Error for an unknown or repeated field, and for a line of no known form.
  void add(std::string_view line);
  void addComment(std::string_view comment);
  void addKeyValue(const std::string& key, std::string value);

  // Returns the value of a field, named in Teem's spelling. requiredField throws Error if absent.
  [[nodiscard]] std::optional<std::string_view> field(const std::string& name) const;
  [[nodiscard]] std::string_view requiredField(const std::string& name) const;

  [[nodiscard]] const auto& comments() const { return comments_; }
  [[nodiscard]] const auto& keyValues() const { return keyValues_; }

 private:
  std::map<std::string, std::string> fields_;
  std::vector<std::string> comments_;
  std::vector<std::pair<std::string, std::string>> keyValues_;
  std::unordered_map<std::string, size_t> placeOfKey_;
};

struct HeaderText {
  HeaderLines lines;
  std::vector<std::string> listedFiles;  // the lines after "data file: LIST"
  std::string text;                      // all the lines, as the file has them
};

// Teem puts these comments after the magic, and drops them when it reads.
inline constexpr std::string_view kFormatComment = "Complete NRRD file format specification at:";
inline constexpr std::string_view kFormatAddress = "http://teem.sourceforge.net/nrrd/format.html";

// Returns the name of the field that a line sets, if it is a known one.
std::optional<std::string> fieldOfLine(std::string_view line);

// True if the value of "data file" is LIST or SKIPLIST, so that file names follow on later lines.
bool announcesList(std::string_view dataFile);

bool startsLikeNrrd(BufferedSource& input);

// Reads a header, and leaves `input` at the first byte of any attached data.
HeaderText readHeaderText(BufferedSource& input);

}  // namespace gput::io
