#include "io/formats/zarr/image_search.h"

#include "base/folder.h"
#include "io/file/file_identity.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io::zarr {
namespace {

namespace fs = std::filesystem;

// Returns the folders in a group, with numbers in their order. Links could lead outside.
std::vector<fs::path> foldersIn(const fs::path& group) {
  std::vector<fs::path> folders = entriesOf(group);
  std::erase_if(folders, [](const fs::path& entry) {
    std::error_code absent;
    return !fs::is_directory(fs::symlink_status(entry, absent)) || !isStoreNode(entry);
  });
  std::ranges::sort(folders, {}, [](const fs::path& folder) {
    return std::pair(toInteger(folder.filename().string()).value_or(INT64_MAX), folder.string());
  });
  return folders;
}

// A plate or a well is followed by its metadata, so that one with a missing part keeps its numbers.
std::vector<fs::path> membersOf(const StoreNode& group) {
  const Json::array_t& wells = listIn(group.ome("plate"), "wells");
  const Json::array_t& listed = wells.empty() ? listIn(group.ome("well"), "images") : wells;
  if (listed.empty()) return foldersIn(group.folder);
  std::vector<fs::path> members;
  for (const Json& entry : listed) members.push_back(group.below(textIn(entry, "path")));
  return members;
}

void addImages(const StoreNode& node, int depth, std::vector<fs::path>& images, size_t& visits) {
  if (node.isArray || (!node.ome("multiscales").is_null() && node.ome("plate").is_null()))
    return images.push_back(node.folder);
  if (depth == kMaxZarrDepth) return;
  for (const fs::path& folder : membersOf(node)) {
    if (++visits > kMaxZarrNodes)
      throw Error("it is over the limit of {} groups and arrays; name one", kMaxZarrNodes);
    const auto open = [&] { return StoreNode::open(folder); };
    const std::optional<StoreNode> member = inContext(folder.filename().string(), open);
    member ? addImages(*member, depth + 1, images, visits) : images.push_back(folder);
  }
}

StoreNode openListed(const fs::path& folder) {
  std::optional<StoreNode> node = StoreNode::open(folder);
  if (!node) {
    throw Error("its metadata lists {}, which is missing; the store is incomplete",
                excerpt(folder.filename().string()));
  }
  return *std::move(node);
}

void findImageAbove(FoundArray& found) {
  constexpr size_t kMostLevels = 256;
  const fs::path own = resolvedPath(found.array.folder);
  for (const fs::path& folder : groupsAbove(own)) {
    const auto imagesThere = [&] { return Multiscale::allOf(openListed(folder)); };
    for (const Multiscale& image : inContext(folder.string(), imagesThere)) {
      for (size_t level = 0; level < std::min(image.levelCount(), kMostLevels); ++level) {
        if (resolvedPath(image.folderOf(level)) != own) continue;
        found.image = image;
        found.level = level;
        return;
      }
    }
  }
}

}  // namespace

std::vector<fs::path> listImages(const StoreNode& node) {
  std::vector<fs::path> images;
  size_t visits = 0;
  addImages(node, 0, images, visits);
  if (images.empty()) throw Error("this Zarr group holds no image or array");
  return images;
}

FoundArray findArray(const fs::path& folder) {
  FoundArray found{openListed(folder)};
  if (found.array.isArray) {
    findImageAbove(found);
    return found;
  }
  const Multiscale image = Multiscale::allOf(found.array).at(0);
  found = {openListed(image.folderOf(0)), image};
  if (!found.array.isArray) throw Error("its first dataset is not an array");
  return found;
}

std::optional<std::string> findFolder(const std::string& name) {
  const fs::path path(name);
  std::string folder = folderOf(path);
  if (isMetadataFile(path.filename()) && isRegularFile(path)) return folder;
  const int64_t level = toInteger(path.filename().string()).value_or(-1);
  std::error_code absent;
  if (level < 0 || fs::exists(path, absent) || !isStoreNode(folder)) return std::nullopt;
  const std::vector<Multiscale> images = Multiscale::allOf(openListed(folder));
  if (images.empty()) return std::nullopt;
  const auto count = static_cast<int64_t>(images[0].levelCount());
  if (level >= count)
    throw Error("the store has {}, from 0 to {}", counted(count, "level"), count - 1);
  return openListed(images[0].folderOf(level)).folder;
}

}  // namespace gput::io::zarr
