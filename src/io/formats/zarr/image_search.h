#pragma once

#include "io/formats/zarr/multiscale.h"

// Finds what a path in a store names. Failures throw Error.
namespace gput::io::zarr {

// An array, with the image of which it is a level, if any.
struct FoundArray {
  StoreNode array;
  std::optional<Multiscale> image;
  size_t level = 0;
};

// Returns the folders of the images or arrays that a node holds: itself, the fields of a plate or
// a well, or else whatever lies below it.
std::vector<std::filesystem::path> listImages(const StoreNode& node);

// Opens one of those. An image gives its finest level.
FoundArray findArray(const std::filesystem::path& folder);

// Returns the folder that a name stands for, if it is a file of metadata, or STORE/N where level N
// has another path.
std::optional<std::string> findFolder(const std::string& name);

}  // namespace gput::io::zarr
