#pragma once

#include <future>
#include <map>
#include <memory>

#include "app/batch/job_list.h"
#include "app/job/file_source.h"

namespace gput::app {

// Opens the input files of a batch, from any thread. A pipe that is needed more than once is opened
// once, and copied to a temporary file.
class InputOpener {
 public:
  InputOpener(const Request& request, const std::vector<Job>& jobs);

  // Makes an opener that reads only headers.
  explicit InputOpener(const Request& request);

  // Opens a job's main input.
  [[nodiscard]] std::shared_ptr<FileSource> open(const std::string& path) const {
    return open(path, opening_, inputOptions_, readsWhole_);
  }

  // Opens the files among the operands of one step. If there are many, each holds a descriptor only
  // while it is read.
  [[nodiscard]] std::vector<std::shared_ptr<FileSource>> openAll(
      const Words& operands, const cmds::Command& command) const;

  // Returns how many files may be read ahead of the one in use.
  [[nodiscard]] size_t lead() const { return lead_; }

 private:
  [[nodiscard]] io::ReadOptions completed(io::ReadOptions options) const;
  [[nodiscard]] std::shared_ptr<FileSource> open(const std::string& path,
                                                 FileSource::Opening opening,
                                                 const io::ReadOptions& options,
                                                 FileSource::ReadsWhole readsWhole) const;

  io::ReadOptions inputOptions_;
  io::Policies policies_;
  FileSource::Opening opening_ = FileSource::Opening::Deferred;
  int64_t allowance_ = 0;  // the bytes that each file may take to read ahead
  size_t lead_ = 1;
  FileSource::ReadsWhole readsWhole_ = std::make_shared<std::atomic_bool>();
  std::map<std::string, std::shared_future<std::shared_ptr<FileSource>>> kept_;  // pipes, by path
};

}  // namespace gput::app
