#pragma once

#include "base/text.h"

namespace gput::cmds {

struct TextRow {
  int64_t line;  // from 1
  Words cells;
};

// A table of numbers and names, cut into cells.
struct TextRows {
  std::optional<TextRow> header;
  std::vector<TextRow> rows;
};

// Cuts UTF-8 text at tabs, semicolons, commas or blanks, whichever gives the most rows a
// whole number. Leaves out titles, comments and empty rows. Throws Error, which names the line.
TextRows splitIntoRows(std::string_view bytes);

// Parses a whole number of up to 64 bits, signed or not. It may be written as pandas and NumPy
// write a float, with ".0" or an exponent.
std::optional<long double> toLabel(std::string_view text);

// True for #rrggbb and #rrggbbaa.
bool isHexColour(std::string_view text);

}  // namespace gput::cmds
