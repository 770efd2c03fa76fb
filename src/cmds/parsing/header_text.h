#pragma once

#include "cmds/command.h"

// Parsers for header fields that are typed as option values. Each throws UsageError.
namespace gput::cmds {

// For "none" or "???", these return the empty kind and Centering::Unknown.
std::string parseKind(const std::string& word);
Centering parseCentering(const std::string& word);

// Parses "(1,0,0)". For "none" it returns an empty vector.
std::vector<double> parseVector(const std::string& word);

// Throws Error unless the vector is empty, or has as many components as the header's space.
void checkInSpace(const std::vector<double>& vector, const Header& header);

}  // namespace gput::cmds
