#pragma once

#include <future>
#include <map>
#include <memory>

#include "app/batch/job_list.h"
#include "app/job/file_source.h"

namespace gput::app {

// Opens the files of a batch, from any thread. A pipe that is needed more than once is opened once,
// and kept in a temporary file.
class InputOpener {
 public:
  InputOpener(const Request& request, const std::vector<Job>& jobs);

  // For headers alone.
  explicit InputOpener(const Request& request);

  // A job's own input.
  [[nodiscard]] std::shared_ptr<FileSource> open(const std::string& path) const {
    return open(path, inputChoice_);
  }

  // The files among the operands of one step. Where there are many, each is open only while it is
  // read.
  [[nodiscard]] std::vector<std::shared_ptr<FileSource>> openAll(
      const Words& operands, const cmds::Command& command) const;

  // How many files may be read ahead of the one that is in use.
  [[nodiscard]] size_t lead() const { return lead_; }

 private:
  [[nodiscard]] std::shared_ptr<FileSource> open(const std::string& path,
                                                 const io::ReadChoice& choice) const;

  io::ReadChoice inputChoice_;
  FileSource::Opening opening_ = FileSource::Opening::Deferred;
  int64_t allowance_ = 0;
  size_t lead_ = 1;
  std::map<std::string, std::shared_future<std::shared_ptr<FileSource>>> kept_;
};

}  // namespace gput::app
