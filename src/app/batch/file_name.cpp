#include "app/batch/file_name.h"

#include <filesystem>
#include <optional>

#include "base/error.h"
#include "base/image_name.h"
#include "base/text.h"
#include "cmds/command.h"
#include "io/formats/table.h"

namespace gput::app {
namespace {

// `field` is as "{stem}". Empty when it is none.
std::optional<std::string> valueOf(std::string_view field, const std::string& input, size_t index) {
  constexpr std::string_view kPaddedIndex = "{index:0";
  if (field == "{stem}") {
    if (input.empty() || input == "-") throw UsageError("{{stem}} needs a file given with -i");
    return io::stemOf(input);
  }
  if (field == "{dir}") {
    std::filesystem::path path(ImageName(input).path);
    // A folder may be named with a slash at its end.
    if (!path.has_filename()) path = path.parent_path();
    return path.has_parent_path() ? path.parent_path() : ".";
  }
  if (field == "{index}") return std::to_string(index);
  if (field.starts_with(kPaddedIndex) && field.size() == kPaddedIndex.size() + 2) {
    if (const auto width = toInteger(field.substr(kPaddedIndex.size(), 1))) {
      return fmt::format("{:0{}}", index, *width);
    }
  }
  return std::nullopt;
}

}  // namespace

FileName::FileName(std::string_view pattern, const std::string& input, size_t index,
                   bool isDocument)
    : isDocument_(isDocument) {
  while (!pattern.empty()) {
    const std::string_view field = pattern.substr(0, pattern[0] == '{' ? pattern.find('}') + 1 : 0);
    const auto known =
        std::span(cmds::kDocumentFields).first(isDocument ? cmds::kDocumentFields.size() : 1);
    if (const auto late = std::ranges::find(known, field); late != known.end()) {
      fields_.push_back(late - known.begin());
      parts_.emplace_back();
    } else if (const auto value = field.empty() ? std::nullopt : valueOf(field, input, index)) {
      parts_.back() += *value;
    } else {
      parts_.back() += pattern.front();
      pattern.remove_prefix(1);
      continue;
    }
    pattern.remove_prefix(field.size());
    isPattern_ = true;
  }
}

std::string FileName::path(int64_t frame, int64_t frames) const {
  // Until a document's fields are known, they stand for themselves.
  if (isDocument_)
    return ofDocument({cmds::kDocumentFields.begin(), cmds::kDocumentFields.end()}).parts_[0];
  return join(parts_, fmt::format("{:0{}}", frame, std::to_string(frames - 1).size()));
}

FileName FileName::ofFrame(int64_t frame, int64_t frames) const {
  FileName one = *this;
  one.parts_ = {path(frame, frames)};
  return one;
}

FileName FileName::ofDocument(const std::vector<std::string>& fields) const {
  FileName one = *this;
  one.parts_ = {parts_[0]};
  one.fields_.clear();
  for (size_t i = 0; i < fields_.size(); ++i) one.parts_[0] += fields[fields_[i]] + parts_[i + 1];
  return one;
}

}  // namespace gput::app
