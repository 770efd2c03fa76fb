#pragma once

#include "io/formats/teem/teem_file.h"
#include "io/writer.h"

// Rows of numbers, with blanks or commas between them, and # before a comment.
namespace gput::io {

bool startsLikeTextTable(BufferedSource& input);

// Leaves out what Teem stumbles on: a byte order mark, blank lines and late comments. Throws Error
// for what Teem would pass over in silence: words that are no numbers, and longer rows.
// Returns the type that its numbers need: float, unless that would change a whole number or has not
// the range.
SampleType copyTextTable(BufferedSource& input, const TeemFile& copy);

// The numbers of such a copy, as an array with this header.
std::unique_ptr<Reader> readCopiedTable(const TeemFile& copy, const Header& header);

// Floats get 8 digits, as in Teem, and other types all theirs.
std::unique_ptr<Writer> openTableWriter(const std::string& path, const Header& header);

}  // namespace gput::io
