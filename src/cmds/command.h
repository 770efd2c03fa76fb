#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "array/description.h"
#include "base/text.h"
#include "ops/rearrange/series.h"

namespace gput::cmds {

// What an option's values are to Teem, where Teem runs the command.
enum class ForTeem {
  Text,
  Inputs,
  InputsOrNumbers,
  Batch,       // the inputs of a batch
  StoredFile,  // one that Teem must see as it is stored
  RawFiles,    // ones that Teem opens itself
  Outputs,
  Prints,  // a flag that makes the result text
};

// One option or operand. The parser, --help, the man page and completion all come from it.
struct Option {
  // "-s,--size" or "-min". Empty for an operand.
  std::string names;

  // A word for each value, as "W H". "FILE..." takes one or more, and a last "[N]" may be left out.
  // Empty for a flag.
  std::string values;

  std::string help;

  // Takes the values of each use. Throws UsageError.
  std::function<void(const Words&)> set;

  Words choices;
  bool required = false;

  // Set when each use adds to a list. Any other option may be given once.
  bool mayRepeat = false;

  // For an operand such as -x, which would pass for an option.
  bool mayBeginWithDash = false;

  ForTeem forTeem = ForTeem::Text;
};

struct Example {
  std::string purpose;
  std::string line;
};

struct Usage {
  std::string name;
  std::string summary;
  Words paragraphs;
  std::vector<Option> options;
  std::vector<Example> examples;

  // Set when @FILE stands for the words in that file.
  bool takesWordFiles = false;
};

// How a command uses the options that all share.
enum class Role {
  Transform,  // writes its result
  Split,      // writes its result as many files, whose names begin with -o
  Gather,     // takes in the arrays of all its jobs, and then writes one result
  Report,     // prints what it finds
  Compare,    // prints what it finds, and writes a result when -o is given
  Tool,       // takes no array
};

// What a report knows of its job.
struct ReportContext {
  std::string file;
  bool isBatch;
  std::function<Description(Array)> describe;

  // For a report that is too long to return whole.
  std::function<void(std::string_view)> print;
};

// One run of a verb of Teem's.
struct TeemCall {
  // The nth Input stands for the command's nth array, and the nth Output for its nth side output.
  enum class Place { Input, Output };
  using Word = std::variant<std::string, Place>;
  std::vector<Word> words;

  // Otherwise what it prints is text.
  bool makesArray = true;

  // Set when the result has the input's values, in other places.
  bool movesSamples = false;

  // Set when it is known where they go.
  std::optional<Derivation> derivation;

  // Set when its text names the input, as `cksum` does.
  bool namesInput = false;
  bool isInputAFile = false;

  // In the graph that was built last.
  std::vector<Array> inputs;

  // Set when Teem makes doubles in place of this type, to which it would cut them off.
  std::optional<SampleType> roundsTo;
};

// What a command makes of one job.
struct Outcome {
  Outcome(Array result = nullptr) : array(result) {}

  Array array;

  // Set in place of the array when Teem does the work.
  const TeemCall* teem = nullptr;

  // The text to print once the job has succeeded.
  std::function<std::string(const ReportContext&)> report;

  // For Role::Split: the array's last axis counts files, whose names end like this. An ending with
  // no suffix gets one that suits the files.
  decltype(ops::Series::describe) describeFile;
  std::function<std::string(int64_t file)> ending;
  bool endingHasSuffix = false;
};

struct Closing {
  int status;
  std::string text;
};

using Arrays = std::span<const Array>;

// Where a command finds itself.
struct Setting {
  // Set when the program was called as `unu`. Scripts then get unu's surprises too.
  bool asUnu = false;

  bool followsThen = false;

  // True if the job writes the array that comes out of its chain.
  bool writesArray = true;
};

// What a command makes of a file whose samples are indices into a palette.
enum class PaletteUse {
  Colours,  // a PNG is a picture in colour
  Labels,   // the indices are a label map
  Copied,   // the indices, if they go straight to a format that holds a palette
  Chosen,   // the indices, to which the command applies the palette if they are no labels
};

// As an operand: the incoming array, or the file of -i where another operand is -.
inline constexpr std::string_view kMainInput = "-i";

// A verb. Its Usage sets its members; then it adds its operations to the graph of each job.
class Command {
 public:
  virtual ~Command() = default;

  virtual Usage usage() = 0;

  // After parsing: throws UsageError when options contradict each other.
  virtual void check() {}

  [[nodiscard]] virtual Role role() const { return Role::Transform; }

  // The arrays that it takes: files, or "-" for the one that comes down the chain.
  [[nodiscard]] virtual Words operands() const { return {"-"}; }

  // The files that it reads, but not as arrays.
  [[nodiscard]] virtual Words rawInputs() const { return {}; }

  // The files that it writes besides its result.
  [[nodiscard]] virtual Words sideOutputs() const { return {}; }

  // Set when the files after its -i are its operands instead, and so make one job.
  [[nodiscard]] virtual bool gathersInputs() const { return false; }

  // The inputs of a batch, where they are given without -i.
  [[nodiscard]] virtual Words files() const { return {}; }

  // Unset when headers are all that it looks at.
  [[nodiscard]] virtual bool readsSamples() const { return true; }

  // Unset when it runs no kernel, so that no device need be started for it.
  [[nodiscard]] virtual bool computes() const { return readsSamples(); }

  [[nodiscard]] virtual bool isTeems() const { return false; }

  // Set when it has a reduction over all the jobs of a batch.
  [[nodiscard]] virtual bool spansBatch() const { return false; }

  // Called for a dry run, and again if that needed samples. Throws Error when the arrays do not
  // suit the command.
  virtual Outcome build(Graph& graph, Arrays inputs) = 0;

  // For Role::Tool, in place of any job. Returns the text to print.
  virtual std::string runTool(const std::string& /*device*/) { return {}; }

  virtual void noteFailure(const std::string& /*file*/, const std::string& /*message*/) {}

  // After all jobs, even failed ones.
  virtual Closing close(bool succeeded) { return {succeeded ? 0 : 1}; }

  // Set for an operand that only lends its header.
  [[nodiscard]] virtual bool ignoresSamplesOf(size_t /*operand*/) const { return false; }

  [[nodiscard]] virtual PaletteUse paletteUse(size_t /*operand*/) const {
    return PaletteUse::Colours;
  }

  // Before each `build`: this job's names for the rawInputs, which may be patterns.
  virtual void nameRawInputs(const Words& /*files*/) {}

  // For Role::Gather, before the jobs that share a result: the name of each, and room for what
  // waits. Each job's `report` or `noteFailure` follows. A last `build`, of no inputs, makes the
  // result.
  virtual void beginGathering(const Words& /*names*/, const std::shared_ptr<SpillFile>& /*file*/) {}

  // Known before its Usage is asked for.
  Setting setting;
};

// A verb that passes the bytes of its array on as they are.
class HeaderCommand : public Command {
 public:
  [[nodiscard]] bool computes() const override { return false; }
};

// One of each of gput's own verbs that work on arrays, in the order in which the manual lists them.
std::vector<std::unique_ptr<Command>> makeArrayCommands();

}  // namespace gput::cmds
