#pragma once

#include <filesystem>

#include "io/file/descriptor.h"

namespace gput::io {

// Gives a new file the owner, mode and access lists of the one that it replaces. Where it cannot,
// access becomes narrower, never wider.
void copyAccess(const std::filesystem::path& older, const Descriptor& newer);

}  // namespace gput::io
