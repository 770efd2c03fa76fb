#include "io/images.h"

#include <algorithm>

#include "io/messages.h"

namespace gput::io {

int64_t ImageList::pick(const Location& location) const {
  constexpr int64_t kMostInMessage = 8;
  checkImageNumber(location.options, count);
  if (location.options.image || count == 1) return location.options.image.value_or(0);
  Words entries;
  for (const ImageSummary& image : summaries(kMostInMessage)) {
    entries.push_back(fmt::format(
        "#{} {}{}", entries.size(), image.name.empty() ? "" : excerpt(image.name) + " ",
        image.trouble.empty()
            ? fmt::format("is {} of {}", image.header.shapeText(), shortName(image.header.type))
            : "cannot be read"));
  }
  if (count > kMostInMessage) entries.emplace_back("and `head` lists the rest");
  throw Error("it holds {} images; name one, as {}#0: {}", count,
              location.path == "-" ? "/dev/stdin" : location.path, join(entries, ", "));
}

std::vector<ImageSummary> ImageList::summaries(int64_t most) const {
  std::vector<ImageSummary> all;
  for (int64_t image = 0; image < std::min(count, most); ++image) {
    try {
      all.push_back(summarize(image));
    } catch (const Error& error) {
      all.push_back({.trouble = error.what()});
    }
  }
  return all;
}

void checkImageNumber(const ReadOptions& options, int64_t count) {
  if (options.image.value_or(0) < count) return;
  throw Error("the file holds {}, {}", counted(count, "image"),
              count == 1 ? "which is #0" : fmt::format("from #0 to #{}", count - 1));
}

}  // namespace gput::io
