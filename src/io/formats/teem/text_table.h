#pragma once

#include "io/formats/teem/teem_file.h"

// Text tables: rows of numbers, with blanks or commas between them, and # before a comment.
namespace gput::io {

bool startsLikeTextTable(BufferedSource& input);

// Copies a table without what Teem cannot parse: a byte order mark, blank lines and late comments.
// Throws Error for what Teem would silently skip: words that are not numbers, and longer rows.
// Returns the type that the numbers need: float, unless that would change an integer or overflow.
SampleType copyTextTable(BufferedSource& input, const TeemFile& copy);

// Returns an ascii NRRD with this header and the numbers of such a copy.
TeemFile nrrdOfTable(const TeemFile& copy, const Header& header);

}  // namespace gput::io
