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

// Limits a child's memory, by default to this process's limit. Call it before any thread starts.
void limitTeemMemory(int64_t bytes);

// Throws Error if arrays of this size exceed a child's memory limit.
void checkTeemCanHold(int64_t bytes);

struct TeemOutcome {
  TeemFile printed;
  Words warnings;
};

// Runs `words`, a verb and its arguments, which may name the open `files`. The child inherits
// standard input. Throws a one-line Error, or UsageError for arguments that Teem refuses.
TeemOutcome runTeem(const Words& words, const std::vector<int>& files);

}  // namespace gput::io
