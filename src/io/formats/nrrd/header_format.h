#pragma once

#include "array/description.h"
#include "io/formats/nrrd/header_lines.h"

// Converts between the lines of a NRRD header and an array's header.
namespace gput::io {

// Returns a header with only the type and the sizes.
Header parseShape(const HeaderLines& lines);

// Adds the other fields that describe the array, and the comments and key/values.
Header parseDescription(const HeaderLines& lines, Header shape);

// Throws Error unless the word is an integer from `least` to `most`.
int64_t parseFieldInteger(std::string_view word, int64_t least, int64_t most);

// Returns the fields, comments and key/values in file order, without storage fields like encoding.
std::vector<Field> describeFields(const Header& header);

std::string formatLine(const Field& field);                 // without a line end
std::string formatLines(const std::vector<Field>& fields);  // each with a line end

// formatHeader stores the spaces right-up and right-down in a key/value. This undoes that.
void restoreSpaceName(Header& header);

// Returns a whole header, with the given storage fields in their places and no final blank line.
std::string formatHeader(Header header, const std::vector<Field>& storage);

}  // namespace gput::io
