#pragma once

#include "cmds/command.h"

// Values of header fields, as they are typed. Each throws UsageError.
namespace gput::cmds {

// "none" and "???" are the unknown ones.
std::string parseKind(const std::string& word);
Centering parseCentering(const std::string& word);

// "(1,0,0)", or "none" for an empty one.
std::vector<double> parseVector(const std::string& word);

// Throws Error unless a vector suits the header's space.
void checkInSpace(const std::vector<double>& vector, const Header& header);

}  // namespace gput::cmds
