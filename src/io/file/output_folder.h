#pragma once

#include "io/file/hidden_file.h"
#include "io/file/pending_output.h"

namespace gput::io {

// A folder that is filled under a hidden name beside its target, and then takes the target's place.
// Until then it leaves nothing behind, even after a fatal signal. Failures throw Error.
class OutputFolder : public PendingOutput {
 public:
  // Throws Error if what is at the target may not be replaced.
  using Check = void (*)(const std::filesystem::path& target);

  // `check` is called now, and again before the rename.
  OutputFolder(const std::string& path, Check check);
  ~OutputFolder() override;

  // The path, with links followed.
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }

  // The folder that is published, which is empty at first, and its parent, for any other files.
  [[nodiscard]] std::filesystem::path contents() const { return scratch_ / "contents"; }
  [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_; }

  // Makes a folder in scratch() that is no easier to read than the target.
  void makeFolder(const std::filesystem::path& path) const;

  void checkTarget() const;
  void takeName(bool withGaps) override;

 private:
  std::string name_;
  std::filesystem::path target_;
  Check check_;
  HiddenFile lock_;
  std::filesystem::path scratch_;
};

}  // namespace gput::io
