#pragma once

#include <string>
#include <vector>

namespace gput::app {

// A file name whose {stem}, {dir} and {index} are filled in for one job. path() fills in {frame}.
class FileName {
 public:
  FileName() = default;

  // For an ExportCommand, `isDocument` makes {label} and {name} fields too, like {frame}.
  FileName(std::string_view pattern, const std::string& input, size_t index,
           bool isDocument = false);

  [[nodiscard]] bool isPattern() const { return isPattern_; }
  [[nodiscard]] bool hasFrames() const { return parts_.size() > 1; }

  // Returns the path of one frame, whose number (from 0) is zero-padded to a common width.
  [[nodiscard]] std::string path(int64_t frame = 0, int64_t frames = 1) const;

  // Returns the name of that one frame.
  [[nodiscard]] FileName ofFrame(int64_t frame, int64_t frames) const;

  // Returns the name with a text for each of cmds::kDocumentFields.
  [[nodiscard]] FileName ofDocument(const std::vector<std::string>& fields) const;

 private:
  std::vector<std::string> parts_{""};
  std::vector<size_t> fields_;  // between the parts
  bool isDocument_ = false;
  bool isPattern_ = false;
};

}  // namespace gput::app
