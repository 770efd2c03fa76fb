#include "unu/policies.h"

namespace gput::unu {

cmds::Policies commandPolicies() {
  cmds::Policies policies;
  policies.castsTruncate = true;
  policies.keepsIntegerType = true;
  policies.pairsByPosition = true;
  policies.ignoresMeaning = true;
  policies.propagatesNan = true;
  policies.parsesLoosely = true;
  policies.percentsCountFromTop = true;
  policies.keepsFileOrder = true;
  policies.resamplesAxisByAxis = true;
  policies.addsSignedOffset = true;
  policies.guessesFields = true;
  policies.printsForScripts = true;
  policies.overwritesRawInput = true;
  return policies;
}

io::Policies filePolicies() {
  return {.interpretsPictures = false,
          .anonymizesPictures = false,
          .keepsTextExact = false,
          .unitesSegmentExtents = false,
          .fallsBackToNrrd = true};
}

}  // namespace gput::unu
