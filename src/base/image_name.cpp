#include "base/image_name.h"

#include <filesystem>

#include "base/text.h"
#include "base/words.h"

namespace gput {

ImageName::ImageName(const std::string& name) : path(name) {
  const size_t mark = name.find_last_not_of("0123456789");
  if (mark == kNowhere || mark == 0 || name[mark] != '#') return;
  std::error_code absent;
  if (std::filesystem::exists(std::filesystem::symlink_status(name, absent))) return;
  image = toInteger(name.substr(mark + 1));
  if (image) path.resize(mark);
}

}  // namespace gput
