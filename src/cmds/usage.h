#pragma once

#include <functional>

#include "cmds/files.h"

namespace gput::cmds {

// Receives the values typed after an option, and stores them. Throws UsageError for a bad one.
using Setter = std::function<void(const Words&)>;

// One option or positional operand. The parser, --help, man pages and completion all read this.
struct Option {
  // "-s,--size" or "-min". Empty for a positional operand.
  std::string names;

  // A placeholder for each value, as "W H". "FILE..." takes one or more, and a last "[N]" may be
  // left out. Empty for a flag.
  std::string values;

  std::string help;
  Setter set;     // may be null
  Words choices;  // offered by shell completion
  bool required = false;
  bool mayRepeat = false;         // if false, giving the option twice is an error
  bool mayBeginWithDash = false;  // for an operand such as -x, which looks like an option

  // Set if the values are file names. They then go into Command::files without any setter.
  std::optional<FileKind> file;
};

// Returns an option, or with empty `names` an operand, whose values are files. JobIo knows it by
// its first name, or by the operand's placeholder.
inline Option fileOption(FileKind kind, std::string names, std::string help,
                         std::string values = "FILE") {
  return {.names = std::move(names),
          .values = std::move(values),
          .help = std::move(help),
          .file = kind};
}

using Options = std::vector<Option>;

inline Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct Example {
  std::string purpose;
  std::string line;  // the tests run it
};

// How a command's main input, which is the file of -i or the previous command's result, relates
// to its file options.
enum class MainInput {
  Separate,  // it is the first array; if an option names "-", then -i must name the main input
  Shared,  // it is the first array; "-" in an option is that same array, and no file is read twice
  List,    // -i and --files-from list all the arrays of one job, instead of making a batch
  None,    // the command's options name all its arrays, with "-" for the main input
};

// A command's help page and options.
struct Usage {
  // Each adds an option, and returns it so that its other members can be set.
  Option& add(Option option) { return options.emplace_back(std::move(option)); }
  Option& add(std::string names, std::string values, std::string help, Setter set = {},
              Words choices = {}) {
    return add(
        {std::move(names), std::move(values), std::move(help), std::move(set), std::move(choices)});
  }
  Option& addFile(FileKind kind, std::string names, std::string help, std::string values = "FILE") {
    return add(fileOption(kind, std::move(names), std::move(help), std::move(values)));
  }
  void add(const Options& more) { options = std::move(options) + more; }

  // The same for an option that must be given.
  Option& require(Option option) {
    option.required = true;
    return add(std::move(option));
  }
  Option& require(std::string names, std::string values, std::string help, Setter set = {},
                  Words choices = {}) {
    return require(
        {std::move(names), std::move(values), std::move(help), std::move(set), std::move(choices)});
  }

  void example(std::string purpose, std::string line) {
    examples.push_back({std::move(purpose), std::move(line)});
  }

  std::string summary;
  std::string keywords;  // what users may type instead of its name, as "smooth blur" for `filter`
  Words text;            // the paragraphs of its description
  Options options;
  std::vector<Example> examples;
  MainInput input = MainInput::Separate;
  bool takesWordFiles = false;   // @FILE on the command line expands to the words in that file
  bool takesOutputList = false;  // -o may name several files, for Teem to write
};

}  // namespace gput::cmds
