#include "io/formats/tiff/descriptions.h"

#include <algorithm>

#include "base/error.h"

namespace gput::io {
namespace {

// As in tifffile, pages of one size, type and appearance make an image.
Stacks plainStacks(const PageList& list) {
  constexpr size_t kMostKinds = 4096;
  std::vector<std::vector<Page>> groups;
  for (const Page& page : list.pages) {
    if (page.isAside) continue;
    const auto group = std::ranges::find_if(groups, [&](const std::vector<Page>& pages) {
      return pages[0].format == page.format && pages[0].appearance == page.appearance;
    });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(page);
    if (groups.size() > kMostKinds) {
      throw Error("the pages are of over {} sizes and types, which is the limit", kMostKinds);
    }
  }
  const int64_t count = std::ssize(groups);
  return {count, [groups = std::move(groups), &list](int64_t number) {
            return plainStack(list.part(groups[number]));
          }};
}

}  // namespace

Stacks findStacks(const PageList& list, const std::string& path) {
  if (std::optional<Stacks> stacks = readOmeStacks(list, path)) return *std::move(stacks);
  if (std::optional<Stack> stack = readImageJStack(list)) return Stacks::of(*std::move(stack));
  if (std::optional<Stacks> stacks = readShapedStacks(list)) return *std::move(stacks);
  if (const int64_t planes = list.tags.metamorphPlanes; planes > 0) {
    std::optional<Stack> stack = stackOfPages(list, {{'Z', planes}}, "MetaMorph's tag");
    if (stack) return Stacks::of(*std::move(stack));
  }
  return plainStacks(list);
}

}  // namespace gput::io
