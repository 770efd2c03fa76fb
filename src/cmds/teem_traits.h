#pragma once

#include <functional>
#include <optional>

#include "array/derivation.h"
#include "base/text.h"

namespace gput::cmds {

// What gput must know about a verb to have the Teem library run it in a child process. In the
// callbacks, `words` are the verb's name and arguments.
struct TeemTraits {
  bool movesSamples = false;  // the result holds the input's values, at other positions
  bool blends = false;        // it mixes neighbouring values, so label maps are refused
  bool isSpatial = false;     // it treats every axis as spatial, so channels are refused
  bool castsResult = false;   // it truncates to the type of -t, so gput asks for doubles and rounds
  bool readsStoredFile = false;   // it must see its input file as stored, not decoded
  bool writesOutputList = false;  // it writes one file for each value of -o

  // Returns a result type where Teem's default would lose fractions or counts. May be null.
  std::function<std::optional<SampleType>(const Header& input, const Words& words)> typeFor;

  // Returns where the samples move to, if that is known, so key/values can follow. May be null.
  std::function<std::optional<Derivation>(const Header& input, const Words& words)> derive;

  std::string textFlag;  // an option that makes the result text instead of an array
  std::string noOutput;  // the word that Teem takes for an output that is not wanted
  Words lastWords;       // arguments to add after the user's
};

}  // namespace gput::cmds
