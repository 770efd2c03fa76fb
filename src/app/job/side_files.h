#pragma once

#include "app/job/chain.h"

namespace gput::app {

// What Teem's verbs made besides the job's array: side outputs, and text.
class SideFiles {
 public:
  SideFiles(const Request& request, const Job& job, const Chain& chain);

  // Those that are not pipes. They are complete, and have yet to be published.
  [[nodiscard]] std::vector<std::shared_ptr<io::OutputFile>> writeFiles() const;

  [[nodiscard]] bool hasPipes() const { return !pipes_.empty(); }
  void writePipes() const;

 private:
  using Writing = std::function<std::vector<std::shared_ptr<io::OutputFile>>()>;

  void add(const std::string& path, Writing writing);

  std::vector<Writing> files_;
  std::vector<Writing> pipes_;
};

}  // namespace gput::app
