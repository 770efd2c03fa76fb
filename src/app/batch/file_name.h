#pragma once

#include <string>
#include <vector>

namespace gput::app {

// A file name whose {stem}, {dir} and {index} are filled in for one job. path() fills in {frame}.
class FileName {
 public:
  FileName() = default;
  FileName(std::string_view pattern, const std::string& input, size_t index);

  [[nodiscard]] bool isPattern() const { return isPattern_; }
  [[nodiscard]] bool hasFrames() const { return parts_.size() > 1; }

  // Returns the path of one frame, whose number (from 0) is zero-padded to a common width.
  [[nodiscard]] std::string path(int64_t frame = 0, int64_t frames = 1) const;

  // Returns the name of that one frame.
  [[nodiscard]] FileName ofFrame(int64_t frame, int64_t frames) const;

 private:
  std::vector<std::string> parts_{""};
  bool isPattern_ = false;
};

}  // namespace gput::app
