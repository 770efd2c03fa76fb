#include "io/tiff/descriptions.h"

namespace gput::io {

Stack findStack(const PageList& list, const std::string& path) {
  std::optional<Stack> stack = readOmeStack(list, path);
  if (!stack) stack = readImageJStack(list);
  if (!stack) stack = readShapedStack(list);
  if (!stack && list.tags.metamorphPlanes > 0) {
    stack = stackOfPages(list, {{'Z', list.tags.metamorphPlanes}}, "MetaMorph's tag");
  }
  return stack ? *std::move(stack) : plainStack(list);
}

}  // namespace gput::io
