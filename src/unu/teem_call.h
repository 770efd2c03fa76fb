#pragma once

#include <variant>

#include "base/text.h"
#include "engine/graph.h"
#include "io/formats/teem/teem_file.h"

namespace gput::unu {

// One run of one of Teem's verbs.
struct TeemCall {
  // Among the words, the nth Input stands for the nth of `inputs`, and each Output for a new file.
  enum class Placeholder { Input, Output };
  std::vector<std::variant<std::string, Placeholder>> words;  // the verb, then its arguments
  std::vector<Array> inputs;
  bool makesArray = true;  // false if what it prints is text

  // These say what to do with key/values: see cmds::TeemTraits.
  bool movesSamples = false;
  std::optional<Derivation> derivation;
};

struct TeemResult {
  Array array;                            // null unless the call makesArray
  std::vector<Array> outputs;             // one for each Placeholder::Output
  std::shared_ptr<io::TeemFile> printed;  // the child's standard output
  std::string inputPath;                  // the name under which the child saw the first input
  Words warnings;
};

// Writes the inputs to temporary files, runs the verb in a child process, and adds its results to
// the graph. Throws Error if they do not fit in memory or Teem fails, UsageError for bad arguments.
TeemResult runTeem(Graph& graph, const TeemCall& call);

}  // namespace gput::unu
