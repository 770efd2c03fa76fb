#pragma once

#include "io/teem/teem_file.h"

// Rows of numbers, with blanks or commas between them, and # before a comment.
namespace gput::io {

bool startsLikeTextTable(BufferedSource& input);

// Leaves out what Teem stumbles on: a byte order mark, blank lines and late comments. Throws Error
// for what Teem would pass over in silence: words that are no numbers, and longer rows.
void copyTextTable(BufferedSource& input, const TeemFile& copy);

}  // namespace gput::io
