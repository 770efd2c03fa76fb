#pragma once

#include "base/text.h"

namespace gput::app {

// Replaces each argument @FILE by the words in FILE, unless a file named @FILE exists. In the file,
// double quotes keep spaces inside a word, and # begins a comment. Throws Error.
Words expandWordFiles(const Words& words);

}  // namespace gput::app
