#pragma once

#include <map>
#include <set>

#include "app/job/chain.h"
#include "app/job/output_files.h"
#include "io/file/file_identity.h"

namespace gput::app {

// Protects inputs from being overwritten. Throws UsageError if two outputs are the same file, or if
// an output would destroy any job's input. A job may replace an array that it alone reads.
class FileClaims {
 public:
  // Checks every file that is known without reading from a pipe.
  FileClaims(const Request& request, const std::vector<Job>& jobs);

  // Checks the job's remaining files. Call it before the job writes anything.
  void addOpened(const Job& job, const Chain& chain, const OutputFiles& outputs);
  void addDocuments(const Job& job, const Chain& chain, const Words& paths);

  // The same for side outputs with {frame}. It does nothing until the chain knows their counts.
  void addSideFrames(const Job& job, const Chain& chain);

 private:
  struct Reading {
    std::optional<size_t> job;  // the job that reads it; unset if several do
    std::string array;
    std::vector<io::FileKey> header;
  };

  struct Writing {
    size_t job;
    std::string path;
    io::Overwrite header;
    bool destroys;  // true if it cannot be an in-place update of an array
  };

  [[nodiscard]] bool awaitsOutputs() const {
    return !unforeseen_.empty() || !unforeseenSides_.empty();
  }
  void claimPath(const Job& job, const std::string& path);
  void addReading(std::optional<size_t> job, const std::string& array,
                  const std::vector<std::string>& dataFiles);
  void addWriting(const Job& job, const OutputFiles& outputs);
  void addWriting(const Job& job, const std::string& array, const io::WriteOptions& options,
                  bool destroys = false);
  void addWriting(const Job& job, const SideFile& side);
  void addPipes(const Chain& chain);
  void check(const Reading& reading, const Writing& writing) const;
  [[nodiscard]] std::optional<OutputFiles> foreseeSeries(const Job& job);

  const Request& request_;
  const std::vector<Job>& jobs_;
  std::multimap<io::FileKey, Reading> readings_;
  std::map<io::FileKey, Writing> writings_;
  std::map<std::string, std::optional<size_t>> pipeReaders_;
  std::map<std::string, size_t> seriesPaths_;  // with the job that writes each
  std::set<size_t> unforeseen_;                // the jobs whose main files are not known yet
  std::set<size_t> unforeseenSides_;           // those whose side files are not
  bool replacesAny_ = false;
};

}  // namespace gput::app
