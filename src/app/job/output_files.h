#pragma once

#include "app/batch/job_list.h"

namespace gput::app {

// Plans the files that one job writes: their names, format and headers. If there are several, each
// holds one position on the last axis of one array.
class OutputFiles {
 public:
  // Adds to the graph the operations that {frame} and the format's Adaptation call for.
  OutputFiles(Graph& graph, const cmds::OutputArray& outcome, const Request& request,
              const Job& job);

  // The samples of all the files, one file after another.
  [[nodiscard]] Array array() const { return array_; }

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] std::string path(int64_t file) const;
  [[nodiscard]] Header header(int64_t file) const;
  [[nodiscard]] const io::WriteOptions& options() const { return options_; }
  [[nodiscard]] bool makesFolders() const { return name_.isPattern() || ending_; }

  // The type that the format could not hold, if the array was quantized for it.
  [[nodiscard]] std::optional<SampleType> quantizedFrom() const { return quantizedFrom_; }

  // Returns notes for the user on what the files lose, including the keys that operations dropped.
  [[nodiscard]] Words notes(DroppedKeys dropped) const;
  [[nodiscard]] Words warnings() const;

 private:
  void chooseFormat(bool hasSuffix, const Request& request);
  [[nodiscard]] io::Adaptation adaptation() const;
  void adapt(Graph& graph);
  Array narrowed(Graph& graph, const io::Adaptation& needs);
  DroppedKeys describe(Header& header, int64_t file) const;

  FileName name_;
  io::WriteOptions options_;
  decltype(ops::Series::describe) describeFile_;  // null for a single file
  std::function<std::string(int64_t)> ending_;    // what `dice` adds to each name
  std::string suffix_;
  Array array_;
  Header whole_;
  int64_t count_ = 1;
  std::optional<SampleType> quantizedFrom_;
  const io::Format* unfitFormat_ = nullptr;  // the suffix's format, if NRRD took its place
};

// Converts the array to the colours that it should be shown in, if the format cannot store its
// colour model, palette or LUT.
Array withColoursFor(const io::WriteOptions& options, Graph& graph, Array array);

// Makes the folder that the path lies in, if need be. Throws Error.
void makeFolderFor(const std::string& path);

// Returns `named`, the format of -f, or else that of the suffix. Throws UsageError for neither.
const io::Format* formatFor(const std::string& path, const io::Format* named,
                            const Request& request);

}  // namespace gput::app
