#pragma once

#include "app/batch/job_list.h"

namespace gput::app {

// The files that one job writes. They hold equal parts of an array, one after another.
class OutputFiles {
 public:
  // Adds to the graph what the files need: the order of a series, a type for a picture, and the
  // order of axes that the format has.
  OutputFiles(Graph& graph, const cmds::OutputArray& outcome, const Request& request,
              const Job& job);

  // Valid while the graph lives.
  [[nodiscard]] Array array() const { return array_; }

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] std::string path(int64_t file) const;
  [[nodiscard]] Header header(int64_t file) const;
  [[nodiscard]] const io::WriteOptions& options() const { return options_; }
  [[nodiscard]] bool makesFolders() const { return name_.isPattern() || ending_; }

  // The type that the format could not hold, if the array was quantized for it.
  [[nodiscard]] std::optional<SampleType> quantizedFrom() const { return quantizedFrom_; }

  // What the user should be told of them, given what the graph's nodes dropped.
  [[nodiscard]] Words notes(DroppedKeys dropped) const;
  [[nodiscard]] Words warnings() const;

 private:
  void chooseFormat(bool hasSuffix, const Request& request);
  void narrowType(Graph& graph);
  void gatherColours(Graph& graph);
  DroppedKeys describe(Header& header, int64_t file) const;

  FileName name_;
  io::WriteOptions options_;
  decltype(ops::Series::describe) describeFile_;
  std::function<std::string(int64_t)> ending_;
  std::string suffix_;
  Array array_;
  Header whole_;
  int64_t count_ = 1;
  std::optional<SampleType> quantizedFrom_;
  const io::Format* unfitFormat_ = nullptr;
};

// Throws Error.
void makeFolderFor(const std::string& path);

// `named` is the format of -f, or null. Throws UsageError when neither that nor the name says.
const io::Format* formatFor(const std::string& path, const io::Format* named,
                            const Request& request);

}  // namespace gput::app
