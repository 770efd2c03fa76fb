#pragma once

#include <functional>
#include <optional>

#include "base/text.h"
#include "engine/graph.h"

namespace gput::cmds {

// What a command does with a file. From this alone the application opens it, fills in {stem}, {dir}
// and {index}, protects inputs from being overwritten, and publishes outputs with the main one.
enum class FileKind {
  Array,           // read as an array; a PNG with a palette becomes RGB
  ArrayOrNumber,   // the same, unless the word is a number
  Labels,          // read as an array; palette indices become a label map
  PaletteIndices,  // read as an array; the command itself decides whether to apply a palette
  Verbatim,        // read as an array; a palette stays if the output's format can hold it
  UnevenSlices,    // read as an array, even if its slices are unevenly spaced
  HeaderOnly,      // only its header is read, as for the grid of --like
  Batch,           // a main input, as if given after -i
  Raw,             // read by the command itself, as a transform is
  ArrayOutput,     // an extra output, written by JobIo::save()
  TextOutput,      // an extra output, written by JobIo::saveText()
};

// The name that stands for the main input until the whole command line is known.
inline constexpr const char* kMainInput = "-i";

struct NamedFile {
  FileKind kind;
  std::string name;  // a path, a pattern, or "-" for the main input or standard output
  Words options;     // the first name of each option that gave it, as "--mask"

  // For an output: true if the command saves one file for each frame, which {frame} names.
  bool takesFrames = false;
};

// The files that one command on the command line reads and writes, apart from -o.
struct CommandFiles {
  // Adds a file to the list for its kind. If `reuses`, an array that is listed already is shared.
  void add(FileKind kind, const std::string& name, const std::string& option = {},
           bool reuses = false);

  // Returns the position in `arrays` of the option's file, or nothing if it was not given.
  [[nodiscard]] std::optional<size_t> find(const std::string& option) const;

  // Returns the file of an output option, or null if it was not given. A command's check() may set
  // its `takesFrames`, and choose its `kind` by its name.
  [[nodiscard]] NamedFile* output(const std::string& option);

  // Returns how to read an array. Positions past the end are the files of --files-from.
  [[nodiscard]] FileKind kindOfArray(size_t position) const {
    return position < arrays.size() ? arrays[position].kind : FileKind::Array;
  }

  std::vector<NamedFile> arrays{{FileKind::Array, kMainInput}};
  std::vector<NamedFile> outputs;
  Words rawInputs;
  Words batch;
};

// The contents of an extra output file: an array, or text if the array is null.
struct SideOutput {
  Array array;
  std::string text;
};

// Where a command's result goes, which tells a figure whether it may be a series.
enum class Destination {
  Anything,
  StillPicture,  // a file that holds one picture
  SheetCell,     // a sheet of several inputs, which gives one cell to each
};

// One command's inputs and extra outputs in one job.
struct JobIo {
  // Returns the array of a file option, or null if the option was not given.
  [[nodiscard]] Array array(const std::string& option) const;

  // Returns the arrays of an option that takes several files.
  [[nodiscard]] std::vector<Array> arraysOf(const std::string& option) const;

  // Each supplies the contents of the option's next output file, which appears only if the whole
  // job succeeds. A command must fill every output option; if one was not given, nothing happens.
  void save(const std::string& option, Array contents) {
    saveFrames(option, {{std::move(contents)}});
  }
  void saveText(const std::string& option, std::string text) {
    saveFrames(option, {{nullptr, std::move(text)}});
  }

  // The same with one file for each frame. It calls expectFrames.
  void saveFrames(const std::string& option, std::vector<SideOutput> frames);

  // Says how many frames an option will get. Throws Error if there are several, and its name has no
  // {frame}. Call it before any work: the files are then checked, and the job perhaps skipped,
  // first.
  void expectFrames(const std::string& option, int64_t count) const;

  const CommandFiles& files;
  std::vector<Array> arrays;                     // one for each of files.arrays
  Array input;                                   // the first of them, or null
  Words rawPaths;                                // files.rawInputs, with patterns filled in
  std::vector<std::vector<SideOutput>> outputs;  // the frames of each of files.outputs
  std::span<int64_t> frameCounts;                // what expectFrames was told for each of them
  bool writesArray = true;                       // false if the chain ends in a report with no -o
  Destination destination = Destination::Anything;
  std::vector<double> slicePositions;  // of an input of kind UnevenSlices, as in Description
  Words warnings;                      // printed if the job succeeds
};

}  // namespace gput::cmds
