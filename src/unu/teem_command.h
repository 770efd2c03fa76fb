#pragma once

#include "cmds/command.h"

namespace gput::cmds {

// The type for the result of an input and the verb's words, where Teem's default would lose
// fractions or counts.
using TypeChoice =
    std::function<std::optional<SampleType>(const Header& input, const Words& words)>;

// What gput must know of a verb to have Teem run it. Its options need no `set`.
struct TeemVerb {
  enum class Takes { Incoming, OwnFiles };

  Usage usage;
  Role role = Role::Transform;

  // Incoming goes after -i. Otherwise the verb's options name all that it reads.
  Takes takes = Takes::Incoming;

  bool movesSamples = false;

  // Where it moves them to, from the input and the verb's words. It may be null, or give nothing.
  std::function<std::optional<Derivation>(const Header& input, const Words& words)> derive;

  // Set when it mixes neighbours, and so would make labels that are not there.
  bool blends = false;

  // Set when it takes every axis for space.
  bool isSpatial = false;

  // Set when Teem casts its values to the type of -t as in C.
  bool castsResult = false;
  TypeChoice typeFor;

  // What it takes for an output that is not wanted.
  std::string noOutput;

  // Those that it needs besides the user's.
  Words lastWords;
};

std::unique_ptr<Command> makeTeemCommand(TeemVerb verb);

// The verbs that are Teem's whatever their options.
std::vector<std::unique_ptr<Command>> makeTeemCommands();

// Thrown while one of gput's own verbs is parsed, for a use that it has no kernel for. The words
// are then parsed again, for Teem.
struct LeftToTeem : std::exception {
  explicit LeftToTeem(bool moves = false, std::vector<Option> more = {}, TypeChoice type = {})
      : movesSamples(moves), moreOptions(std::move(more)), typeFor(std::move(type)) {}

  bool movesSamples;

  // Those that Teem's verb has beyond the Usage.
  std::vector<Option> moreOptions;

  // Set for a verb that casts its result.
  TypeChoice typeFor;
};

// A command with the same options, for Teem to run.
std::unique_ptr<Command> leaveToTeem(Command& own, const LeftToTeem& left);

// An option that leaves the whole command to Teem.
Option teemOption(Option option, bool movesSamples = false);

// These name arrays that Teem reads, or writes besides its result.
Option teemInput(std::string names, std::string help, std::string values = "FILE");
Option teemOutput(std::string names, std::string help, std::string values = "FILE");

}  // namespace gput::cmds
