#pragma once

#include "base/text.h"

namespace gput::app {

// Replaces each @FILE by the words in it, unless a file has the @ in its name. In there, double
// quotes keep blanks in a word, and # begins a comment. Throws Error.
Words expandWordFiles(const Words& words);

}  // namespace gput::app
