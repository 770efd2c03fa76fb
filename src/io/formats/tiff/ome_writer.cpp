#include <algorithm>
#include <cmath>
#include <sstream>

#include "array/axes/axes.h"
#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "io/codec/utf16.h"
#include "io/formats/tiff/descriptions.h"
#include "io/formats/tiff/ome_schema.h"

namespace gput::io {
namespace {

// XML holds no control characters.
template <class Value>
void addAttribute(pugi::xml_node node, const std::string& name, const Value& value) {
  std::u16string text = toUtf16(fmt::format("{}", value));
  std::ranges::replace_if(
      text, [](char16_t unit) { return unit < ' ' || unit >= 0xfffe; }, u' ');
  node.append_attribute(name.c_str()) = toUtf8(text).c_str();
}

// Adds an attribute from a key/value. Returns false if there is no such key.
bool addKey(pugi::xml_node node, const Arrangement& arrangement, const std::string& name) {
  const auto found = arrangement.keyValues.find(std::string(kOmeKeyPrefix) + name);
  if (found != arrangement.keyValues.end()) addAttribute(node, name, found->second);
  return found != arrangement.keyValues.end();
}

// Returns the Modulo axes, keyed by the letter of the axis that holds each.
std::map<char, Dimension> modulosOf(const Arrangement& arrangement) {
  std::map<char, Dimension> modulos;
  const std::vector<Dimension>& all = arrangement.dimensions;
  for (size_t i = 0; i + 1 < all.size(); ++i) {
    if (kModuloLetters.find(all[i].letter) != std::string_view::npos) {
      modulos.emplace(all[i + 1].letter, all[i]);
    }
  }
  return modulos;
}

std::string dimensionOrderOf(const Arrangement& arrangement) {
  const std::string usual = "CZT";
  std::string order;
  for (const Dimension& dimension : arrangement.dimensions) {
    if (usual.find(dimension.letter) != std::string::npos) order += dimension.letter;
  }
  if (std::ranges::is_sorted(order, {}, [&](char letter) { return usual.find(letter); }))
    order.clear();
  for (const char letter : usual) {
    if (order.find(letter) == std::string::npos) order += letter;
  }
  return "XY" + order;
}

void addScales(pugi::xml_node pixels, const Arrangement& arrangement) {
  for (const auto& [letter, scale] : arrangement.scales) {
    const bool isTime = letter == 'T';
    const std::string symbol = omeSymbolOf(scale.unit, isTime);
    if (isTime ? symbol.empty() : letter < 'X') continue;
    const std::string name = isTime ? "TimeIncrement" : fmt::format("PhysicalSize{}", letter);
    addAttribute(pixels, name, scale.step);
    // These are the defaults, which spares an ASCII tag the letter mu.
    if (scale.unit == "um" || symbol == "s") continue;
    addAttribute(pixels, name + "Unit", symbol.empty() ? "reference frame" : symbol);
  }
}

void describeChannel(pugi::xml_node element, const Channel& channel) {
  if (!channel.name().empty()) addAttribute(element, "Name", channel.name());
  if (const std::optional<TableColour> colour = channel.colour()) {
    uint32_t rgba = 0;
    for (size_t i = 0; i < 4; ++i) rgba = rgba << 8 | static_cast<uint32_t>(colour->byte(i));
    addAttribute(element, "Color", static_cast<int32_t>(rgba));
  }
  for (const char* const name : kOmeChannelAttributes) {
    if (channel.properties.contains(name)) addAttribute(element, name, channel.properties.at(name));
  }
}

void addStagePosition(pugi::xml_node pixels, const Arrangement& arrangement) {
  const pugi::xml_node plane = pixels.append_child("Plane");
  for (const char* const name : {"TheC", "TheZ", "TheT"}) addAttribute(plane, name, 0);
  bool hasAny = false;
  for (const char* const name : kOmePositionAttributes) hasAny |= addKey(plane, arrangement, name);
  if (!hasAny) pixels.remove_child(plane);
}

void addModulos(pugi::xml_node image, const Arrangement& arrangement) {
  const std::map<char, Dimension> modulos = modulosOf(arrangement);
  if (modulos.empty()) return;
  addAttribute(image.append_child("AnnotationRef"), "ID", "Annotation:0");
  pugi::xml_node node =
      image.parent().append_child("StructuredAnnotations").append_child("XMLAnnotation");
  addAttribute(node, "ID", "Annotation:0");
  addAttribute(node, "Namespace", kModuloNamespace);
  node = node.append_child("Value").append_child("Modulo");
  addAttribute(node, "namespace", "http://www.openmicroscopy.org/Schemas/Additions/2011-09");
  for (const char parent : {'Z', 'T', 'C'}) {
    if (!modulos.contains(parent)) continue;
    const auto [letter, size] = modulos.at(parent);
    const Scale scale =
        arrangement.scales.contains(letter) ? arrangement.scales.at(letter) : Scale{1};
    const double start = std::isnan(scale.start) ? 0 : scale.start + scale.step / 2;
    const pugi::xml_node along = node.append_child(fmt::format("ModuloAlong{}", parent).c_str());
    addAttribute(along, "Type", kSeriesLabels.at(kModuloLetters.find(letter)));
    if (!scale.unit.empty()) addAttribute(along, "Unit", scale.unit);
    addAttribute(along, "Start", fmt::format("{:.12g}", start));
    addAttribute(along, "Step", scale.step);
    addAttribute(along, "End",
                 fmt::format("{:.12g}", start + scale.step * static_cast<double>(size - 1)));
  }
}

}  // namespace

std::string formatOmeDescription(const Arrangement& arrangement, SampleType type,
                                 std::endian byteOrder) {
  constexpr std::array<std::string_view, kSampleTypes.size()> kPixelTypes{
      "int8", "uint8", "int16", "uint16", "int32", "uint32", "", "", "float", "double"};
  const std::string_view pixelType = kPixelTypes.at(static_cast<size_t>(type));
  if (pixelType.empty())
    throw Error("OME-TIFF has no 64-bit integers; name it .tif, or use `copy -t`");

  pugi::xml_document document;
  pugi::xml_node root = document.append_child("OME");
  addAttribute(root, "xmlns", "http://www.openmicroscopy.org/Schemas/OME/2016-06");
  pugi::xml_node image = root.append_child("Image");
  addAttribute(image, "ID", "Image:0");
  addKey(image, arrangement, "Name");
  Words marks;
  if (!arrangement.mark.empty())
    marks.push_back(fmt::format("{}={}", kValueKindKey, arrangement.mark));
  for (const char* const key : kTiffFlagKeys) {
    if (arrangement.keyValues.contains(key)) marks.push_back(fmt::format("{}=true", key));
  }
  for (const auto& [letter, scale] : arrangement.scales) {
    if (letter >= 'X' && !std::isnan(scale.start))
      marks.push_back(fmt::format("{}={}", startMarkOf(letter), scale.start / scale.step));
  }
  if (!marks.empty()) image.append_child("Description").text() = join(marks, "\n").c_str();
  pugi::xml_node pixels = image.append_child("Pixels");
  addAttribute(pixels, "ID", "Pixels:0");
  addAttribute(pixels, "DimensionOrder", dimensionOrderOf(arrangement));
  addAttribute(pixels, "Type", pixelType);
  addAttribute(pixels, "BigEndian", byteOrder == std::endian::big);
  const int64_t samples = arrangement.sizeOf('S');
  addAttribute(pixels, "Interleaved", samples > 1);
  const std::map<char, Dimension> modulos = modulosOf(arrangement);
  const auto innerSize = [&](char letter) {
    return modulos.contains(letter) ? modulos.at(letter).size : 1;
  };
  for (const char letter : std::string_view("XYCZT")) {
    addAttribute(pixels, fmt::format("Size{}", letter),
                 arrangement.sizeOf(letter) * innerSize(letter) * (letter == 'C' ? samples : 1));
  }
  addScales(pixels, arrangement);
  for (int64_t number = 0; number < arrangement.sizeOf('C') * innerSize('C'); ++number) {
    const pugi::xml_node element = pixels.append_child("Channel");
    addAttribute(element, "ID", fmt::format("Channel:0:{}", number));
    addAttribute(element, "SamplesPerPixel", samples);
    if (arrangement.channels.empty()) continue;
    describeChannel(element, arrangement.channels[number / innerSize('C')]);
  }
  pixels.append_child("TiffData");
  addStagePosition(pixels, arrangement);
  addModulos(image, arrangement);
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

}  // namespace gput::io
