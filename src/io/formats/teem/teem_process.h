#pragma once

#include "base/text.h"
#include "io/formats/teem/teem_file.h"

// unu's verbs, run by libteem in a child process, so that its aborts and leaks stay there.
namespace gput::io {

// The child is this program, run under this name. Its first argument is its memory limit in bytes.
inline constexpr std::string_view kTeemChildName = "gput-teem";

// The child's exit statuses beyond Teem's own 0 and 1.
inline constexpr int kTeemOutOfMemory = 70;
inline constexpr int kTeemOutOfRoom = 71;

// Declares that this program's main() can act as the child. Call it before any thread starts.
void enableTeem();

// What a child may take. Call it before any thread starts. Default: all that this process may use.
void limitTeemMemory(int64_t bytes);

// Throws Error when arrays of this size are more than that.
void checkTeemCanHold(int64_t bytes);

struct TeemOutcome {
  TeemFile printed;
  Words warnings;
};

// `words` are a verb and its arguments, and may name the open `files`. The child has this process's
// standard input. Throws Error, or UsageError for arguments that Teem refuses, with a cause of one
// line.
TeemOutcome runTeem(const Words& words, const std::vector<int>& files);

}  // namespace gput::io
