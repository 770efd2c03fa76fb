// Any text as the description of a TIFF whose pages the first byte chooses: it is refused with an
// Error, or gives a valid header for one of several images, or for at least all those pages.

#include <unistd.h>

#include <filesystem>
#include <stdexcept>

#include "array/teem_names.h"
#include "base/error.h"
#include "io/file/descriptor.h"
#include "io/file/output_file.h"
#include "io/formats/tiff/descriptions.h"
#include "io/writer.h"

namespace gput::io {
namespace {

// It holds the one other file that a set can name.
class SetFolder {
 public:
  SetFolder() : path_(fmt::format("{}/gput-fuzz-{}", temporaryFolder(), getpid())) {
    std::filesystem::create_directory(path_);
    const Header header = makeHeader(SampleType::UChar, {5, 4, 2});
    Writer writer(path_ / "b.ome.tif", header, {.format = parseFormat("tiff")});
    writer.write(std::vector<std::byte>(header.byteCount()));
    publish(writer.complete());
  }
  ~SetFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string ownFile() const { return path_ / "a.ome.tif"; }

 private:
  std::filesystem::path path_;
};

PageList pagesChosenBy(uint8_t choice) {
  const PixelFormat format{.width = 5,
                           .height = 4,
                           .samples = static_cast<uint16_t>((choice & 8) != 0 ? 3 : 1),
                           .bits = static_cast<uint16_t>((choice & 32) != 0 ? 16 : 8),
                           .isPlanar = (choice & 24) == 24};
  PageList list{.bytes = {.size = 4096}};
  if ((choice & 64) != 0) list.tags = {.resolution = {3, 4}, .resolutionUnit = "cm"};
  for (int page = 0; page <= (choice & 7); ++page) {
    list.pages.push_back({.format = format, .directory = 8U + page, .rawStart = 100});
  }
  return list;
}

void tryDescription(uint8_t choice, std::string_view text) {
  static const SetFolder folder;
  PageList list = pagesChosenBy(choice);
  list.tags.description = text;
  const Stacks stacks = findStacks(list, folder.ownFile());
  const Stack stack = stacks.at(stacks.count - 1);
  const Header header = headerOfStack(stack, list.tags);
  const PixelFormat& format = stack.pages[0].format;
  const int64_t samples = std::ssize(stack.pages) * format.width * format.height * format.samples;
  if (header.sampleCount() != samples ||
      (stacks.count == 1 && stack.pages.size() < list.pages.size())) {
    throw std::logic_error("the header does not cover the pages");
  }
  try {
    teem::checkConsistency(header);
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

}  // namespace
}  // namespace gput::io

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    if (size > 0) gput::io::tryDescription(static_cast<uint8_t>(data[0]), {data + 1, size - 1});
  } catch (const gput::Error&) {
    // A refusal is a right result.
  }
  return 0;
}
