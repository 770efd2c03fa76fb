#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/stage.h"

namespace gput::cmds {

using Words = std::vector<std::string>;

// One option or operand. The parser, --help, the man page and completion all come from it.
struct Option {
  // "-s,--size" or "-min". Empty for an operand.
  std::string names;

  // A word for each value, as "W H". "FILE..." takes one or more. Empty for a flag.
  std::string values;

  std::string help;

  // Takes the values of each use. Throws UsageError.
  std::function<void(const Words&)> set;

  Words choices;
  bool required = false;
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
};

// How a command uses the options that all share.
enum class Role {
  Transform,  // writes its result
  Report,     // prints what it finds
  Compare,    // prints what it finds, and writes a result when -o is given
  Tool,       // takes no array
};

// A subcommand. Its Usage sets its members; then it builds a stage for each job.
class Command : public Step {
 public:
  virtual Usage usage() = 0;

  // After parsing: throws UsageError when options contradict each other.
  virtual void check() {}

  [[nodiscard]] virtual Role role() const { return Role::Transform; }

  // Inputs that are given as operands, not with -i.
  [[nodiscard]] virtual Words files() const { return {}; }

  // Set when the command needs no executor unless it is in a chain. runAlone then does its work,
  // and returns whether it succeeded.
  [[nodiscard]] virtual bool runsAlone() const { return false; }
  virtual bool runAlone(const Words& /*files*/, const std::string& /*device*/) { return false; }

  // After all jobs, even failed ones: prints what is left, and returns the exit status.
  virtual int finish(bool succeeded) { return succeeded ? 0 : 1; }

  // Set before any job, so that a report can name its file.
  bool isBatch = false;
};

// A command that takes no array.
class Tool : public Command {
 public:
  [[nodiscard]] Role role() const final { return Role::Tool; }
  [[nodiscard]] bool runsAlone() const final { return true; }
  [[nodiscard]] std::unique_ptr<Stage> build(std::span<const Header>) const final { return {}; }
};

// One of each, in the order in which the manual lists them.
std::vector<std::unique_ptr<Command>> makeCommands();

// Throws a UsageError that suggests the nearest name.
std::unique_ptr<Command> makeCommand(const std::string& name);

}  // namespace gput::cmds
