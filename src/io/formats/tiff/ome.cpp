// OME-XML, which may lie in another file than its planes, and they in several.

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/words.h"
#include "io/formats/tiff/descriptions.h"
#include "io/formats/tiff/ome_schema.h"
#include "io/formats/tiff/tiff.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

bool looksLikeOme(std::string_view text) {
  text = trimmed(withoutByteOrderMark(text));
  return text.starts_with('<') &&
         (text.ends_with("OME>") || text.find("openmicroscopy.org/Schemas/OME") != kNowhere);
}

pugi::xml_node parseOme(std::string_view text, pugi::xml_document& document) {
  const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size());
  if (!result) throw Error("{} is damaged: {}", kOmeSource, result.description());
  return childNamed(document, "OME");
}

// The files of a set, each listed when it is first needed. The one that the user named is number 0.
class OmeSet {
 public:
  OmeSet(const PageList& own, const std::string& path) : path_(path), pages_{{"", own.pages}} {
    root_ = parseOme(own.tags.description, stub_);
    ownUuid_ = attributeOf(root_, "UUID");
    const pugi::xml_node pointer = childNamed(root_, "BinaryOnly");
    if (!pointer) return;
    metadataName_ = attributeOf(pointer, "MetadataFile");
    root_ =
        inContext(contextOf(metadataName_), [&] { return parseOme(readMetadata(), metadata_); });
  }

  [[nodiscard]] pugi::xml_node root() const { return root_; }
  [[nodiscard]] const Words& otherFiles() const { return others_; }

  // Returns the file that a TiffData names: empty for the user's own, even if that was renamed.
  [[nodiscard]] std::string nameOf(pugi::xml_node tiffData) const {
    const pugi::xml_node uuid = childNamed(tiffData, "UUID");
    if (!uuid) return metadataName_;
    const std::string_view name = attributeOf(uuid, "FileName");
    if (!ownUuid_.empty() && trimmed(uuid.child_value()) == ownUuid_) return {};
    return name == path_.filename().native() ? "" : std::string(name);
  }

  [[nodiscard]] bool knowsOwnUuid() const { return !ownUuid_.empty(); }

  const std::vector<Page>& pagesOf(const std::string& name) {
    if (pages_.contains(name)) return pages_.at(name);
    std::vector<Page> pages =
        inContext(contextOf(name), [&] { return listPages(open(name)).pages; });
    for (Page& page : pages) page.file = others_.size();
    return pages_[name] = std::move(pages);
  }

 private:
  static std::string contextOf(const std::string& name) {
    return fmt::format("this is part of an OME set in several files, and needs {}", excerpt(name));
  }

  FileBytes open(const std::string& name) {
    if (name.find_first_of("/\\") != kNowhere) throw Error("a set must lie in one folder");
    return FileBytes::at(others_.emplace_back(path_.parent_path() / ("./" + name)));
  }

  std::string readMetadata() {
    const FileBytes bytes = open(metadataName_);
    InputFile file(others_.back());
    if (startsLikeTiff(file)) return listPages(bytes).tags.description;
    if (bytes.size > static_cast<int64_t>(kMaxTiffDescriptionBytes)) {
      throw Error("it is over the limit of {}", formatByteSize(kMaxTiffDescriptionBytes));
    }
    return file.readText();
  }

  std::filesystem::path path_;
  pugi::xml_document stub_, metadata_;
  pugi::xml_node root_;
  std::string ownUuid_;
  std::string metadataName_;
  Words others_;
  std::map<std::string, std::vector<Page>> pages_;
};

// An image that has planes in the user's file.
struct OwnImage {
  pugi::xml_node pixels;
  size_t firstPage = 0;
};

// A plate or a run with several positions has an image for each, in one file or in many.
std::vector<OwnImage> ownImagesOf(OmeSet& set) {
  const std::vector<pugi::xml_node> images = childrenNamed(set.root(), "Image");
  const std::vector<Page>& pages = set.pagesOf("");
  const size_t firstFull = std::ranges::find(pages, false, &Page::isAside) - pages.begin();
  if (images.size() == 1) return {{childNamed(images[0], "Pixels"), firstFull}};
  std::vector<OwnImage> own;
  for (const pugi::xml_node image : images) {
    const pugi::xml_node pixels = childNamed(image, "Pixels");
    for (const pugi::xml_node data : childrenNamed(pixels, "TiffData")) {
      const auto page = static_cast<size_t>(wholeAttribute(data, "IFD", 0));
      if (!set.nameOf(data).empty() || (page < pages.size() && pages[page].isAside)) continue;
      own.push_back({pixels, page < pages.size() ? page : firstFull});
      break;
    }
  }
  if (!own.empty()) return own;
  throw Error("{} describes {}, but puts none in this file", kOmeSource,
              counted(std::ssize(images), "image"));
}

std::vector<Dimension> outerDimensionsOf(pugi::xml_node pixels, const PixelFormat& format) {
  const std::string_view order = attributeOf(pixels, "DimensionOrder");
  if (!order.starts_with("XY") || !std::ranges::is_permutation(order, std::string_view("XYZCT"))) {
    throw Error("{} has {} for DimensionOrder", kOmeSource, excerpt(order));
  }
  std::vector<Dimension> outer;
  for (const char letter : order.substr(2)) {
    int64_t size = wholeAttribute(pixels, fmt::format("Size{}", letter), 1);
    if (letter == 'C' && size % format.samples == 0) size /= format.samples;
    outer.push_back({letter, size});
  }
  return outer;
}

// Returns nothing for a plane outside the image, which cropping in ImageJ can leave behind.
std::optional<int64_t> firstPlaneOf(pugi::xml_node data, const std::vector<Dimension>& outer) {
  int64_t plane = 0;
  int64_t stride = 1;
  for (const auto& [letter, size] : outer) {
    const int64_t position = wholeAttribute(data, fmt::format("First{}", letter), 0);
    if (position >= size) return std::nullopt;
    plane += position * stride;
    stride *= size;
  }
  return plane;
}

std::vector<Page> gatherPlanes(OmeSet& set, pugi::xml_node pixels,
                               const std::vector<Dimension>& outer) {
  std::vector<pugi::xml_node> entries = childrenNamed(pixels, "TiffData");
  if (entries.empty()) entries.emplace_back();
  // A lone file with no UUID of its own may have been renamed too.
  const std::string firstName = set.nameOf(entries[0]);
  const bool isLone = !set.knowsOwnUuid() && std::ranges::all_of(entries, [&](pugi::xml_node data) {
    return set.nameOf(data) == firstName;
  });
  std::vector<const Page*> planes(countPages(outer, kOmeSource));
  int64_t placed = 0;
  for (const pugi::xml_node data : entries) {
    const std::optional<int64_t> first = firstPlaneOf(data, outer);
    if (!first) continue;
    const std::vector<Page>& pages = set.pagesOf(isLone ? "" : set.nameOf(data));
    const int64_t page = wholeAttribute(data, "IFD", 0);
    const int64_t usualCount = data.attribute("IFD").empty() ? std::ssize(pages) : 1;
    const int64_t stated =
        wholeAttribute(data, "PlaneCount", wholeAttribute(data, "NumPlanes", usualCount));
    const int64_t count = std::min(
        {stated > 0 ? stated : usualCount, std::ssize(pages) - page, std::ssize(planes) - *first});
    for (int64_t i = 0; i < count; ++i, ++placed) planes[*first + i] = &pages[page + i];
    if (placed > 2 * kMaxTiffPages) throw Error("{} lists its planes over and over", kOmeSource);
  }
  if (const int64_t missing = std::ranges::count(planes, nullptr); missing > 0) {
    throw Error("{} has {}, but {} of them are in no file; the image is incomplete", kOmeSource,
                counted(std::ssize(planes), "plane"), missing);
  }
  std::vector<Page> pages;
  pages.reserve(planes.size());
  for (const Page* const plane : planes) pages.push_back(*plane);
  return pages;
}

bool usesEveryPage(const Stack& stack, const PageList& list) {
  std::set<uint64_t> used;
  for (const Page& page : stack.pages) {
    if (page.file == 0) used.insert(page.directory);
  }
  return std::ranges::all_of(
      list.pages, [&](const Page& page) { return page.isAside || used.contains(page.directory); });
}

Stack stackOfOmeImage(OmeSet& set, const OwnImage& image, const PageList& list, bool isOnlyImage) {
  Stack stack = plainStack(list.part({list.pages[image.firstPage]}));
  const PixelFormat format = stack.pages[0].format;
  // A program that crops or scales a file may copy its description.
  if (wholeAttribute(image.pixels, "SizeX", 0) != format.width ||
      wholeAttribute(image.pixels, "SizeY", 0) != format.height) {
    if (isOnlyImage) return plainStackDespite(kOmeSource, list);
    throw Error("{} gives this image another size than its pages have", kOmeSource);
  }
  const std::vector<Dimension> outer = outerDimensionsOf(image.pixels, format);
  stack.pages = gatherPlanes(set, image.pixels, outer);
  stack.otherFiles = set.otherFiles();
  if (isOnlyImage && !usesEveryPage(stack, list)) {
    if (stack.otherFiles.empty()) return plainStackDespite(kOmeSource, list);
    throw Error("this is part of an OME set in several files, but has pages that {} leaves out",
                kOmeSource);
  }
  readOmeMetadata(image.pixels, outer, stack);
  return stack;
}

}  // namespace

std::optional<Stacks> readOmeStacks(const PageList& list, const std::string& path) {
  if (!looksLikeOme(list.tags.description)) return std::nullopt;
  const auto set = std::make_shared<OmeSet>(list, path);
  const std::vector<OwnImage> images = ownImagesOf(*set);
  return Stacks{std::ssize(images), [set, images, &list](int64_t number) {
                  return stackOfOmeImage(*set, images[number], list, images.size() == 1);
                }};
}

}  // namespace gput::io
