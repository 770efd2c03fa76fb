#include "io/formats/zarr/replacement.h"

#include <set>

#include "base/folder.h"
#include "io/file/file_identity.h"
#include "io/formats/zarr/multiscale.h"
#include "io/messages.h"

namespace gput::io::zarr {
namespace {

namespace fs = std::filesystem;

bool isExpendable(const fs::path& entry) {
  const std::string name = entry.filename();
  return isMetadataFile(name) || name == ".zmetadata" || name == ".DS_Store" ||
         name == "Thumbs.db" || name.starts_with("._");
}

bool isChunkName(const std::string& name) {
  return name.find_first_not_of("0123456789.", name.starts_with('c') ? 1 : 0) == std::string::npos;
}

// Returns the first thing in the folder that is no part of the arrays. An empty group is none.
std::optional<fs::path> findOther(const fs::path& folder, const std::set<fs::path>& arrays,
                                  bool holdsChunks) {
  holdsChunks |= arrays.contains(folder);
  std::vector<fs::path> entries = entriesOf(folder);
  std::ranges::sort(entries);
  for (const fs::path& entry : entries) {
    std::error_code absent;
    const bool isFolder = fs::is_directory(fs::symlink_status(entry, absent));
    if (!isFolder && isExpendable(entry)) continue;
    if (holdsChunks ? !isChunkName(entry.filename()) : !isFolder) return entry;
    if (!isFolder) continue;
    // An array that has only its fill value has no file but its metadata.
    const std::optional<StoreNode> node = holdsChunks ? std::nullopt : StoreNode::open(entry);
    if (node && !arrays.contains(entry) && (node->isArray || !Multiscale::allOf(*node).empty()))
      return entry;
    if (std::optional<fs::path> other = findOther(entry, arrays, holdsChunks)) return other;
  }
  return std::nullopt;
}

// Such as notes on the acquisition, which a new store would not have.
void refuseOtherAttributes(const StoreNode& node) {
  const Words replaced{"ome",         "multiscales",       "omero",
                       "image-label", "version",           "_creator",
                       "gput",        "_ARRAY_DIMENSIONS", "bioformats2raw.layout"};
  for (const auto& entry : node.attributes.items()) {
    if (std::ranges::count(replaced, entry.key()) == 0)
      throw Error("replacing this store would lose its attribute {}; give another -o",
                  excerpt(entry.key()));
  }
}

}  // namespace

void checkReplaceable(const fs::path& target) {
  std::error_code absent;
  // Its parent's metadata would not list it, and may be of another version.
  if (isStoreNode(folderOf(target)))
    throw Error("it would be a part of another store, which gput does not change; give another -o");
  if (!fs::exists(target, absent)) return;
  if (!fs::is_directory(target, absent))
    throw Error("a file has this name, and a store is a folder; give another -o");
  if (fs::is_empty(target, absent)) return;
  const std::optional<StoreNode> node = inContext("it is not replaced, since it cannot be read",
                                                  [&] { return StoreNode::open(target); });
  if (!node) throw Error("this folder is not a Zarr store, so it is not replaced; give another -o");
  refuseOtherAttributes(*node);
  std::set<fs::path> arrays;
  if (node->isArray) {
    arrays.insert(target);
  } else if (const std::vector<Multiscale> images = Multiscale::allOf(*node); !images.empty()) {
    for (size_t level = 0; level < images[0].levelCount(); ++level)
      arrays.insert(images[0].folderOf(level));
  }
  if (const std::optional<fs::path> other = findOther(target, arrays, false)) {
    throw Error("replacing this store would lose {} in it; give another -o, or move that away",
                excerpt(other->lexically_relative(target).string()));
  }
}

}  // namespace gput::io::zarr
