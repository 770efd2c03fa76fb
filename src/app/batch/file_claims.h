#pragma once

#include <map>
#include <set>

#include "app/job/chain.h"
#include "app/job/output_files.h"
#include "io/file/file_identity.h"

namespace gput::app {

// The files that each job reads and writes. No two may write the same, and none may destroy what
// any reads, except that a job may replace an array that it alone reads. Throws UsageError.
class FileClaims {
 public:
  // Takes in all that can be known without reading from a pipe.
  FileClaims(const Request& request, const std::vector<Job>& jobs);

  // Takes in the rest, before the job writes anything.
  void addOpened(const Job& job, const Chain& chain, const OutputFiles& outputs);

 private:
  struct Reading {
    std::optional<size_t> job;  // unset when several do
    std::string array;
    std::vector<io::FileKey> header;
  };

  struct Writing {
    size_t job;
    std::string path;
    io::Overwrite header;
    bool truncates;
  };

  void addReading(std::optional<size_t> job, const std::string& array,
                  const std::vector<std::string>& dataFiles);
  void addWriting(const Job& job, const OutputFiles& outputs);
  void addWriting(const Job& job, const std::string& array, const io::WriteOptions& options);
  void check(const Reading& reading, const Writing& writing) const;
  [[nodiscard]] std::optional<OutputFiles> foreseeSeries(const Job& job) const;

  const Request& request_;
  const std::vector<Job>& jobs_;
  std::multimap<io::FileKey, Reading> readings_;
  std::map<io::FileKey, Writing> writings_;
  std::map<std::string, std::optional<size_t>> pipeReaders_;
  std::set<size_t> unforeseen_;
  bool replacesAny_ = false;
};

}  // namespace gput::app
