#pragma once

#include <string>
#include <vector>

#include "array/description.h"

namespace gput::io {

// The fields, comments and key/values, in file order. Storage fields are left out.
std::vector<Field> describeFields(const Header& header);

// One line of a header, without its end.
std::string formatLine(const Field& field);

// Takes back the name of a space that formatHeader moved to a key/value.
void restoreSpaceName(Header& header);

// The magic and every line, with the given storage fields in their places. No blank line follows.
std::string formatHeader(Header header, const std::vector<Field>& storage);

}  // namespace gput::io
