#pragma once

#include "app/job/chain.h"
#include "app/job/output.h"

namespace gput::app {

// Writes what a job makes besides its main array: the files of options such as `ccfind -v`, and
// documents such as meshes.
class SideFiles {
 public:
  // Throws Error if a file's format cannot hold its array. All arguments must outlive this object.
  SideFiles(Graph& graph, const Request& request, const Job& job, const ChainResult& result);

  // Writes the outputs that are regular files, under hidden names. The caller publishes them.
  [[nodiscard]] Output::Files writeFiles() const;

  // Writing to a pipe cannot be undone, so the caller chooses when.
  [[nodiscard]] bool hasPipes() const { return !pipes_.empty(); }
  void writePipes() const;

 private:
  using Writing = std::function<Output::Files()>;

  void add(const std::string& path, Writing writing);

  std::vector<Writing> files_;
  std::vector<Writing> pipes_;
};

}  // namespace gput::app
