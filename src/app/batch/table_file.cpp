#include "app/batch/table_file.h"

#include <map>

#include "app/job/output_files.h"
#include "base/error.h"

namespace gput::app {

TableFile::TableFile(const FileName& name) : path_(name.path()) {
  if (name.isPattern()) makeFolderFor(path_);
  file_ = inContext(path_, [&] { return std::make_shared<io::OutputFile>(path_); });
}

void TableFile::write(std::string_view text) {
  try {
    if (!failure_) file_->write(io::bytesOf(text));
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
}

void TableFile::publish(bool hasFailedRows) {
  inContext(path_, [&] {
    if (failure_) std::rethrow_exception(failure_);
    file_->complete();
  });
  io::publish({file_}, hasFailedRows);
}

void refuseTablesAcrossShards(const std::vector<Job>& jobs, const Request& request) {
  std::map<std::string, size_t> shards;
  for (const Job& job : jobs) {
    const size_t shard = job.index % request.shardCount;
    if (shards.try_emplace(job.output.path(), shard).first->second == shard) continue;
    throw UsageError(
        "each shard would replace {} with only its own rows; give each input a table, as -o "
        "'tables/{{stem}}.csv', or print each shard's, as --csv > part-{}.csv",
        job.output.path(), request.shard);
  }
}

}  // namespace gput::app
