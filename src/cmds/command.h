#pragma once

#include <memory>

#include "array/description.h"
#include "base/error.h"
#include "cmds/policies.h"
#include "cmds/teem_traits.h"
#include "cmds/usage.h"
#include "cmds/verb.h"
#include "ops/rearrange/series.h"

namespace gput::cmds {

// What -o means for a command.
enum class OutputUse {
  Array,      // the file for its result; the default is standard output
  Prefix,     // the start of the names of many files
  Optional,   // a picture of what it found; the real result is the exit status
  Documents,  // files in a format that the command writes itself
  None,       // it writes no array
};

// One use of a verb on a command line. The parser calls describe(), then the options' setters, then
// check(). A verb derives from one of the six interfaces below, usually ArrayCommand.
class Command {
 public:
  explicit Command(OutputUse use) : outputUse(use) {}
  virtual ~Command() = default;

  Usage usage() {
    Usage usage;
    describe(usage);
    return usage;
  }

  // Throws UsageError if options contradict each other. It may also change the members below.
  virtual void check() {}

  // Returns this command as one of the interfaces, or null if it is another kind.
  template <class Interface>
  Interface* as() {
    return dynamic_cast<Interface*>(this);
  }

  std::string verbName;  // set before describe() is called
  Policies policies;     // set before describe() is called
  OutputUse outputUse;
  CommandFiles files;
  bool readsSamples = true;  // false if it looks only at headers
  bool runsKernels = true;   // false if no device need be started for it
  bool spansBatch = false;   // true if it has a reduction over all the jobs of a batch
  bool makesViews = false;   // true for a turntable, none of whose pictures a figure may leave out

  // Set this, in a setter or in check(), for a use that gput has no kernel for. Teem then runs the
  // verb with the same arguments, and no further method of this object is called.
  std::optional<TeemTraits> leftToTeem;

 protected:
  // Fills in the help, and adds the options, whose setters store into this object.
  virtual void describe(Usage& usage) = 0;

  // Returns the option, changed so that using it leaves the command to Teem.
  Option teemOption(Option option, const TeemTraits& traits = {}) {
    option.help +=
        " With this option, Teem runs the command: on one core, with whole arrays in memory.";
    option.set = [this, traits](const Words&) { leftToTeem = traits; };
    return option;
  }
};

// A command that makes one array, which is written to -o or passed on by `then`.
class ArrayCommand : public Command {
 public:
  ArrayCommand() : Command(OutputUse::Array) {}

  // Adds one job's operations to the graph. Throws Error if the arrays do not suit the command. It
  // is called for a dry run, and again if that needed samples, so it must have no side effects.
  virtual Array build(Graph& graph, JobIo& job) = 0;
};

// An ArrayCommand that changes only the header, and so starts no device.
class HeaderCommand : public ArrayCommand {
 public:
  HeaderCommand() { runsKernels = false; }
};

// An array to write, as one file or as one file for each position on its last axis.
struct OutputArray {
  Array array;

  // For many files: callbacks that give each file's header, and the end of its name.
  decltype(ops::Series::describe) describeFile;
  std::function<std::string(int64_t file)> ending;
  bool endingHasSuffix = false;  // if false, a suffix that suits the samples is added
};

// A command that writes its result as many files, as `dice` does.
class SplitCommand : public Command {
 public:
  SplitCommand() : Command(OutputUse::Prefix) {}
  virtual OutputArray split(Graph& graph, JobIo& job) = 0;
};

using Printer = std::function<void(std::string_view)>;

// What a report is told about its job.
struct ReportContext {
  std::string file;  // the main input, or empty if there is none
  bool isBatch;
  std::function<Description(Array)> describe;  // returns the header as `head` shows it
  Printer print;                               // for text that is too long to return whole
};

// One job's result from a ReportCommand. Any member may be null.
struct Report {
  // Returns the text for standard output. It is called only after the job has succeeded.
  std::function<std::string(const ReportContext&)> text;

  Array picture;                                 // written to -o, if that is given
  std::function<void(const Printer&)> document;  // bytes for -o, or else for standard output
};

enum class ReportFormat { Text, Csv, Json };

// A command that prints what it finds, as `stats` does. It must end its chain.
class ReportCommand : public Command {
 public:
  ReportCommand() : Command(OutputUse::None) {}
  virtual Report measure(Graph& graph, JobIo& job) = 0;

  // Called for each job that fails, in place of its report.
  virtual void noteFailure(const std::string& /*file*/, const std::string& /*message*/) {}

  // Returns the text that ends the report. Any later job begins a new report, for another file.
  virtual std::string summary() { return {}; }

  // After all jobs, returns the program's exit status.
  virtual int exitStatus(bool succeeded) { return succeeded ? 0 : 1; }

  // Throws UsageError if another format is chosen already.
  void chooseFormat(ReportFormat chosen) {
    if (format != ReportFormat::Text && format != chosen) {
      throw UsageError("give --csv or --json, not both; -o chooses one by its suffix");
    }
    format = chosen;
  }

  ReportFormat format = ReportFormat::Text;
  bool makesTable = false;       // set this in describe() if -o may name a .csv or .json
  bool writesTableFile = false;  // true if it does; set before check() is called
};

// The fields in -o that an ExportCommand fills in.
inline constexpr std::string_view kFrameField = "{frame}";
inline constexpr std::string_view kLabelField = "{label}";
inline constexpr std::string_view kNameField = "{name}";
inline constexpr std::array kDocumentFields{kFrameField, kLabelField, kNameField};

struct Document {
  Words fields;  // the text for each of kDocumentFields
  std::function<void(const Printer&)> write;
};

// A command that writes files which are not arrays, as `mesh` does. It must end its chain.
class ExportCommand : public Command {
 public:
  ExportCommand() : Command(OutputUse::Documents) {}

  // The files must get different names. Writing them may run further passes.
  virtual std::vector<Document> documents(Graph& graph, JobIo& job) = 0;

  std::string outputPattern;  // the value of -o; set before check() is called
};

// A command that combines the arrays of many jobs into one result, as `sheet` does.
class CollectCommand : public Command {
 public:
  CollectCommand() : Command(OutputUse::Array) {}

  // Starts a result, given a name for each job and a temporary file to keep arrays in.
  virtual void begin(const Words& names, const std::shared_ptr<SpillFile>& file) = 0;

  // For each job in order: add() takes its input, unless the job has failed before that, and
  // endJob() says whether to keep it.
  virtual void add(Graph& graph, const JobIo& job) = 0;
  virtual void endJob(bool succeeded) = 0;

  virtual Array compose(Graph& graph) = 0;
};

// A command that reads no array, and works on the machine, as `devices` does.
class Tool : public Command {
 public:
  Tool() : Command(OutputUse::None) {}

  // Returns the text to print. `device` is the value of --device, or empty.
  virtual std::string run(const std::string& device) = 0;
};

}  // namespace gput::cmds
