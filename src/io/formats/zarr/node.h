#pragma once

#include <filesystem>
#include <optional>

#include "io/formats/zarr/json.h"

namespace gput::io::zarr {

// A folder of a Zarr store, with its metadata: an array, or a group of other nodes.
struct StoreNode {
  // Returns nothing for a folder without Zarr's metadata. Throws Error if that is damaged.
  static std::optional<StoreNode> open(const std::filesystem::path& folder);

  // Returns the folder of a path in this node's metadata. Throws Error if it leads outside.
  [[nodiscard]] std::filesystem::path below(const std::string& path) const;

  // Returns one of OME's attributes, whether or not it is nested under "ome" as in 0.5.
  [[nodiscard]] const Json& ome(const char* key) const;

  std::filesystem::path folder;
  int version = 3;  // of Zarr
  bool isArray = false;
  Json metadata;  // all of zarr.json or .zarray
  Json attributes;
};

// True if the folder has one of Zarr's files of metadata.
bool isStoreNode(const std::filesystem::path& folder);
bool isMetadataFile(const std::string& name);

// Returns the folders above this one that belong to its store, the nearest first.
std::vector<std::filesystem::path> groupsAbove(const std::filesystem::path& folder);

}  // namespace gput::io::zarr
