#pragma once

#include <map>

#include "app/job/file_source.h"
#include "cmds/command.h"
#include "io/formats/teem/teem_process.h"

namespace gput::app {

// One job's run of a verb of Teem's: its arrays go to temporary files, and its results come back as
// sources.
class TeemStep {
 public:
  struct Result {
    std::shared_ptr<FileSource> array;
    DroppedKeys droppedKeys;
  };

  // `context` begins its errors.
  TeemStep(cmds::TeemCall call, std::string context)
      : call_(std::move(call)), context_(std::move(context)) {}

  // Call these in turn. The first throws Error if Teem could not hold the arrays.
  void writeInputs(Graph& graph);
  void run();

  // Its array is null when the verb prints text.
  [[nodiscard]] const Result& result() const { return result_; }
  [[nodiscard]] const std::vector<Result>& sideOutputs() const { return sideOutputs_; }
  [[nodiscard]] const Words& warnings() const { return warnings_; }

  // Only for a step whose result is text.
  void printTo(io::OutputFile& output) const;

 private:
  struct Input {
    std::string name;
    Header header;
    io::TeemFile file;

    // Set when Teem reads the samples where they are.
    std::optional<MappedFile::Place> place;
  };

  [[nodiscard]] Words warningsOf(const io::TeemOutcome& outcome) const;
  [[nodiscard]] Result takeBack(const io::TeemFile& file) const;

  cmds::TeemCall call_;
  std::string context_;

  // An array that is given twice is written once. It is known by its first place among the inputs.
  std::vector<size_t> operands_;
  std::map<size_t, Input> inputs_;

  std::optional<io::TeemOutcome> outcome_;
  Words warnings_;
  Result result_;
  std::vector<Result> sideOutputs_;
};

}  // namespace gput::app
