#pragma once

#include "ops/policies.h"

namespace gput::cmds {

// The rules that commands follow, chosen once in main(). The defaults are gput's own, and
// src/unu/policies.cpp has the set for unu's scripts.
struct Policies : ops::Policies {
  // Command lines are read loosely: a repeated option replaces the earlier one, `--` is ignored,
  // and `dice --format` means -ff.
  bool parsesLoosely = false;

  // `-max 99%` clips the top 99% of the values, instead of meaning the 99th percentile.
  bool percentsCountFromTop = false;

  // `join` takes s1 s10 s2 in that order, instead of sorting them by number.
  bool keepsFileOrder = false;

  // `resample` finishes one axis at a time with no fused multiply-add, which fixes the last bits
  // of floating results. It leaves -off, -min, -max and -verbose to Teem.
  bool resamplesAxisByAxis = false;

  // `unquantize` adds a signed type's lowest value to each sample, instead of subtracting it.
  bool addsSignedOffset = false;

  // Header fields are kept or guessed even if that may be wrong: `crop` gives part of a vector a
  // kind, `join` records a permutation as its content, and `quantize` keeps a picture's free text.
  bool guessesFields = false;

  // Messages are for scripts to search: `diff` prints one line and exits with 0, a failed report
  // begins with "trouble with", and there are no notes.
  bool printsForScripts = false;

  // `make` may write over the raw file that it reads.
  bool overwritesRawInput = false;
};

}  // namespace gput::cmds
