#pragma once

#include <exception>

#include "app/batch/job_list.h"
#include "io/file/output_file.h"

namespace gput::app {

// The .csv or .json of -o, which takes the reports of one or more jobs.
class TableFile {
 public:
  explicit TableFile(const FileName& name);

  // A failure is thrown only by publish(), so that it is not taken for that of one job.
  void write(std::string_view text);

  // Gives the file its name. With `hasFailedRows`, --skip-existing will not take it for complete.
  void publish(bool hasFailedRows);

 private:
  std::string path_;
  std::shared_ptr<io::OutputFile> file_;
  std::exception_ptr failure_;
};

// Throws UsageError if a table needs the jobs of several shards, which would overwrite one another.
void refuseTablesAcrossShards(const std::vector<Job>& jobs, const Request& request);

}  // namespace gput::app
