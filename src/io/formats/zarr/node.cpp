#include "io/formats/zarr/node.h"

#include "base/folder.h"
#include "io/file/file_bytes.h"
#include "io/file/file_identity.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io::zarr {
namespace {

namespace fs = std::filesystem;

constexpr std::array kMetadataFiles{"zarr.json", ".zarray", ".zgroup", ".zattrs"};

// Returns null if there is no such file.
Json readJson(const fs::path& folder, const char* name) {
  std::error_code absent;
  if (!fs::exists(fs::symlink_status(folder / name, absent))) return {};
  return inContext(name, [&] {
    const FileBytes file = FileBytes::at(folder / name);
    if (file.size > kMaxZarrMetadataBytes)
      throw Error("it is over the limit of {}", formatByteSize(kMaxZarrMetadataBytes));
    Json value = parseJson(file.streamFrom(0)->readText());
    if (!value.is_object()) throw Error("it is not a JSON object");
    return value;
  });
}

}  // namespace

std::optional<StoreNode> StoreNode::open(const fs::path& folder) {
  if (!isStoreNode(folder)) return std::nullopt;
  StoreNode node{.folder = folder, .metadata = readJson(folder, "zarr.json")};
  if (node.metadata.is_null()) {
    node.version = 2;
    node.metadata = readJson(folder, ".zarray");
    node.isArray = !node.metadata.is_null();
    node.attributes = readJson(folder, ".zattrs");
  } else {
    node.isArray = textIn(node.metadata, "node_type") == "array";
    node.attributes = memberOf(node.metadata, "attributes");
  }
  const Json& stated = memberOf(node.metadata, "zarr_format");
  if (!node.metadata.is_null() && stated != node.version)
    throw Error("zarr_format is {}, where {} was expected", shown(stated), node.version);
  return node;
}

fs::path StoreNode::below(const std::string& path) const {
  const fs::path relative = fs::path(path).lexically_normal();
  const fs::path resolved =
      resolvedPath(folder / relative).lexically_relative(resolvedPath(folder));
  const auto leavesOrStays = [](const fs::path& each) {
    return each.empty() || each.is_absolute() || *each.begin() == ".." || each == ".";
  };
  if (path.find('\0') != std::string::npos || leavesOrStays(relative) || leavesOrStays(resolved))
    throw Error("the path {} in its metadata does not lie inside the store", excerpt(path));
  return folder / (relative.has_filename() ? relative : relative.parent_path());
}

const Json& StoreNode::ome(const char* key) const {
  const Json& nested = memberOf(memberOf(attributes, "ome"), key);
  return nested.is_null() ? memberOf(attributes, key) : nested;
}

bool isStoreNode(const fs::path& folder) {
  return std::ranges::any_of(kMetadataFiles,
                             [&](const char* name) { return isRegularFile(folder / name); });
}

bool isMetadataFile(const std::string& name) {
  return std::ranges::count(kMetadataFiles, name) > 0;
}

std::vector<fs::path> groupsAbove(const fs::path& folder) {
  // Some writers leave no metadata in the folders between a group and its nested arrays.
  constexpr int kMostPlainFolders = 2;
  std::vector<fs::path> groups;
  fs::path above = resolvedPath(folder);
  for (int plain = 0; plain <= kMostPlainFolders && above.has_relative_path(); ++plain) {
    above = above.parent_path();
    if (!isStoreNode(above)) continue;
    groups.push_back(above);
    plain = -1;
  }
  return groups;
}

}  // namespace gput::io::zarr
