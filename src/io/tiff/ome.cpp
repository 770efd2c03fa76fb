// OME-XML, which may lie in another file than its planes, and they in several.

#include <algorithm>
#include <filesystem>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "core/value_kind.h"
#include "core/words.h"
#include "io/limits.h"
#include "io/messages.h"
#include "io/tiff/descriptions.h"
#include "io/tiff/tiff.h"

namespace gput::io {
namespace {

constexpr std::string_view kOmeSource = "the OME-XML";

// Whatever their namespace's prefix.
std::vector<pugi::xml_node> childrenNamed(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view own = child.name();
    if (own.substr(own.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

// Null when there is none.
pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> found = childrenNamed(parent, name);
  return found.empty() ? pugi::xml_node() : found[0];
}

std::string_view attributeOf(pugi::xml_node node, const std::string& name) {
  return trimmed(node.attribute(name.c_str()).value());
}

int64_t wholeAttribute(pugi::xml_node node, const std::string& name, int64_t otherwise) {
  const std::string_view text = attributeOf(node, name);
  if (text.empty()) return otherwise;
  const int64_t value = toInteger(text).value_or(-1);
  if (value < 0 || value > kMaxTiffSide) {
    throw Error("{} has {} for {}", kOmeSource, excerpt(text), name);
  }
  return value;
}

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

Scale scaleOfAttribute(pugi::xml_node pixels, const std::string& name, std::string_view usualUnit) {
  std::string_view unit = attributeOf(pixels, name + "Unit");
  if (unit.empty()) unit = usualUnit;
  if (unit == "\xb5m") unit = "um";
  if (unit == "pixel" || unit == "reference frame") unit = "";
  return {toNumber(attributeOf(pixels, name)).value_or(kUnset), std::string(unit)};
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

  // Empty for the user's file, whatever it has been renamed to.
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

  TiffBytes open(const std::string& name) {
    if (name.find_first_of("/\\") != kNowhere) throw Error("a set must lie in one folder");
    return TiffBytes::at(others_.emplace_back(path_.parent_path() / ("./" + name)));
  }

  std::string readMetadata() {
    const TiffBytes bytes = open(metadataName_);
    if (InputFile file(others_.back()); startsLikeTiff(file))
      return listPages(bytes).tags.description;
    if (bytes.size > static_cast<int64_t>(kMaxTiffDescriptionBytes)) {
      throw Error("it is over the limit of {}", formatByteSize(kMaxTiffDescriptionBytes));
    }
    std::string text(bytes.size, '\0');
    bytes.file->read(0, std::as_writable_bytes(std::span(text)));
    return text;
  }

  std::filesystem::path path_;
  pugi::xml_document stub_, metadata_;
  pugi::xml_node root_;
  std::string ownUuid_;
  std::string metadataName_;
  Words others_;
  std::map<std::string, std::vector<Page>> pages_;
};

// A plate or a run with several positions has an image for each, in one file or in many.
pugi::xml_node pixelsOfOwnImage(OmeSet& set) {
  const std::vector<pugi::xml_node> images = childrenNamed(set.root(), "Image");
  if (images.size() == 1) return childNamed(images[0], "Pixels");
  const std::vector<Page>& pages = set.pagesOf("");
  const auto namesOwnPage = [&](pugi::xml_node data) {
    const int64_t page = wholeAttribute(data, "IFD", 0);
    return set.nameOf(data).empty() && (page >= std::ssize(pages) || !pages[page].isAside);
  };
  std::vector<pugi::xml_node> own;
  for (const pugi::xml_node image : images) {
    const pugi::xml_node pixels = childNamed(image, "Pixels");
    if (std::ranges::any_of(childrenNamed(pixels, "TiffData"), namesOwnPage)) own.push_back(pixels);
  }
  if (own.size() == 1) return own[0];
  throw Error(
      "{} describes {}, of which {} are in this file, and gput reads one; Bio-Formats' `bfconvert "
      "-series N` takes one out",
      kOmeSource, counted(std::ssize(images), "image"), own.size());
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

// Nothing for a place outside the image, as is left when ImageJ has cropped it.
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

// The description of a mask or a label map is gput's mark, as NAME=VALUE.
std::string markOf(pugi::xml_node image) {
  const Words parts = split(trimmed(childNamed(image, "Description").child_value()), '=');
  return parts.size() == 2 && parts[0] == kValueKindKey ? parts[1] : "";
}

bool usesEveryPage(const Stack& stack, const PageList& list) {
  std::set<uint64_t> used;
  for (const Page& page : stack.pages) {
    if (page.file == 0) used.insert(page.directory);
  }
  return std::ranges::all_of(
      list.pages, [&](const Page& page) { return page.isAside || used.contains(page.directory); });
}

}  // namespace

std::optional<Stack> readOmeStack(const PageList& list, const std::string& path) {
  if (!looksLikeOme(list.tags.description)) return std::nullopt;
  OmeSet set(list, path);
  const pugi::xml_node pixels = pixelsOfOwnImage(set);
  Stack stack = plainStack(list);
  const PixelFormat format = stack.pages[0].format;
  // A program that crops or scales a file may copy its description.
  if (wholeAttribute(pixels, "SizeX", 0) != format.width ||
      wholeAttribute(pixels, "SizeY", 0) != format.height) {
    return plainStackDespite(kOmeSource, list);
  }
  const std::vector<Dimension> outer = outerDimensionsOf(pixels, format);
  stack.pages = gatherPlanes(set, pixels, outer);
  stack.otherFiles = set.otherFiles();
  if (!usesEveryPage(stack, list)) {
    if (stack.otherFiles.empty()) return plainStackDespite(kOmeSource, list);
    throw Error("this is part of an OME set in several files, but has pages that {} leaves out",
                kOmeSource);
  }
  stack.dimensions = dimensionsOfPages(format, outer);
  for (const char letter : {'X', 'Y', 'Z'}) {
    const Scale scale = scaleOfAttribute(pixels, fmt::format("PhysicalSize{}", letter), "um");
    if (scale.step > 0) stack.scales[letter] = scale;
  }
  stack.scales['T'] = scaleOfAttribute(pixels, "TimeIncrement", "s");
  stack.mark = markOf(pixels.parent());
  return stack;
}

std::string formatOmeDescription(const Arrangement& arrangement, SampleType type,
                                 std::endian byteOrder) {
  constexpr std::array<std::string_view, kSampleTypes.size()> kPixelTypes{
      "int8", "uint8", "int16", "uint16", "int32", "uint32", "", "", "float", "double"};
  const std::string_view pixelType = kPixelTypes.at(static_cast<size_t>(type));
  if (pixelType.empty())
    throw Error("OME-TIFF has no 64-bit integers; name it .tif, or use `copy -t`");

  pugi::xml_document document;
  pugi::xml_node node = document.append_child("OME");
  const auto add = [&](const std::string& name, const auto& value) {
    node.append_attribute(name.c_str()) = fmt::format("{}", value).c_str();
  };
  add("xmlns", "http://www.openmicroscopy.org/Schemas/OME/2016-06");
  node = node.append_child("Image");
  add("ID", "Image:0");
  if (!arrangement.mark.empty()) {
    node.append_child("Description").text() =
        fmt::format("{}={}", kValueKindKey, arrangement.mark).c_str();
  }
  pugi::xml_node pixels = node = node.append_child("Pixels");
  add("ID", "Pixels:0");
  add("DimensionOrder", "XYCZT");
  add("Type", pixelType);
  add("BigEndian", byteOrder == std::endian::big);
  const int64_t samples = arrangement.sizeOf('S');
  add("Interleaved", samples > 1);
  for (const char letter : std::string_view("XYCZT")) {
    add(fmt::format("Size{}", letter), arrangement.sizeOf(letter) * (letter == 'C' ? samples : 1));
  }
  for (const auto& [letter, scale] : arrangement.scales) {
    const Words units =
        letter == 'T' ? Words{"s", "ms", "min", "h"} : Words{"um", "nm", "mm", "cm", "m"};
    const bool isKnown = std::ranges::count(units, scale.unit) > 0;
    if (letter == 'T' && !isKnown) continue;
    const std::string name =
        letter == 'T' ? "TimeIncrement" : fmt::format("PhysicalSize{}", letter);
    add(name, scale.step);
    // The first is the default, which spares an ASCII tag the letter mu.
    if (scale.unit != units[0]) add(name + "Unit", isKnown ? scale.unit : "reference frame");
  }
  for (int64_t channel = 0; channel < arrangement.sizeOf('C'); ++channel) {
    node = pixels.append_child("Channel");
    add("ID", fmt::format("Channel:0:{}", channel));
    add("SamplesPerPixel", samples);
  }
  pixels.append_child("TiffData");
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

}  // namespace gput::io
