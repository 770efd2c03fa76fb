// What OME-XML says of an image besides where its planes are.

#include <algorithm>
#include <cmath>

#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "base/words.h"
#include "io/formats/tiff/ome_schema.h"
#include "io/messages.h"

namespace gput::io {
namespace {

Scale scaleOfAttribute(pugi::xml_node node, const std::string& name, std::string_view usualUnit) {
  const std::string_view unit = attributeOf(node, name + "Unit");
  return scaleInOmeUnit(toNumber(attributeOf(node, name)).value_or(kUnset),
                        unit.empty() ? usualUnit : unit);
}

// gput's marks are lines of the description, as NAME=VALUE.
std::string markOf(pugi::xml_node image, std::string_view name) {
  for (const std::string& line : split(childNamed(image, "Description").child_value(), '\n')) {
    const Words parts = split(trimmed(line), '=');
    if (parts.size() == 2 && parts[0] == name) return parts[1];
  }
  return "";
}

// The first plane of each time point, by its number.
std::map<int64_t, pugi::xml_node> firstPlanesOf(pugi::xml_node pixels) {
  std::map<int64_t, pugi::xml_node> planes;
  for (const pugi::xml_node plane : childrenNamed(pixels, "Plane")) {
    if (attributeOf(plane, "TheZ") != "0" || attributeOf(plane, "TheC") != "0") continue;
    planes.emplace(toInteger(attributeOf(plane, "TheT")).value_or(-1), plane);
  }
  return planes;
}

// Returns the time step, if the planes' times are evenly spaced to within a twentieth of it.
Scale intervalOfPlanes(const std::map<int64_t, pugi::xml_node>& planes, int64_t count) {
  if (count < 2 || std::ssize(planes) != count) return {};
  const Scale first = scaleOfAttribute(planes.begin()->second, "DeltaT", "s");
  const Scale last = scaleOfAttribute(planes.rbegin()->second, "DeltaT", "s");
  const double step = (last.step - first.step) / static_cast<double>(count - 1);
  for (const auto& [number, plane] : planes) {
    const Scale time = scaleOfAttribute(plane, "DeltaT", "s");
    const double error = time.step - first.step - step * static_cast<double>(number);
    if (time.unit != first.unit || !(std::abs(error) <= step / 20)) return {};
  }
  return {step, first.unit};
}

Channel channelOfElement(pugi::xml_node element) {
  Channel channel;
  channel.setName(std::string(attributeOf(element, "Name")));
  // RGBA in a signed number. Older schemas had the least such number as their default.
  const int64_t colour = toInteger(attributeOf(element, "Color")).value_or(INT32_MIN);
  if (colour != INT32_MIN) {
    const auto byte = [&](int shift) { return static_cast<int>(colour >> shift & 255); };
    channel.setColour(TableColour::ofBytes(byte(24), byte(16), byte(8)));
  }
  for (const char* const name : kOmeChannelAttributes) {
    if (!attributeOf(element, name).empty()) channel.properties[name] = attributeOf(element, name);
  }
  return channel;
}

// Returns the image's Modulo annotation, or a null node.
pugi::xml_node moduloOf(pugi::xml_node image) {
  std::vector<pugi::xml_node> references = childrenNamed(image, "AnnotationRef");
  std::ranges::copy(childrenNamed(childNamed(image, "Pixels"), "AnnotationRef"),
                    std::back_inserter(references));
  if (references.empty()) return {};
  const pugi::xml_node annotations = childNamed(image.parent(), "StructuredAnnotations");
  for (const pugi::xml_node annotation : childrenNamed(annotations, "XMLAnnotation")) {
    const auto isOfIt = [&](pugi::xml_node reference) {
      return attributeOf(reference, "ID") == attributeOf(annotation, "ID");
    };
    if (attributeOf(annotation, "Namespace") == kModuloNamespace &&
        std::ranges::any_of(references, isOfIt)) {
      return childNamed(childNamed(annotation, "Value"), "Modulo");
    }
  }
  return {};
}

// Takes the faster axis that `along` describes out of `parent`.
Dimension splitModulo(pugi::xml_node along, Dimension& parent, Stack& stack) {
  const auto number = [&](const char* name) { return toNumber(attributeOf(along, name)); };
  const double start = number("Start").value_or(0);
  const double step = number("Step").value_or(1);
  const auto labels = static_cast<double>(childrenNamed(along, "Label").size());
  const double count =
      labels > 0 ? labels : std::floor((number("End").value_or(start) - start) / step + 1e-6) + 1;
  if (!(count >= 1 && std::fmod(static_cast<double>(parent.size), count) == 0)) {
    throw Error("{} has a Modulo axis of {} positions along {}, which has {}", kOmeSource, count,
                parent.letter, parent.size);
  }
  const char letter = moduloLetterOf(attributeOf(along, "Type"));
  const Dimension modulo{letter != 0 ? letter : kModuloLetters.back(), static_cast<int64_t>(count)};
  parent.size /= modulo.size;
  const std::string unit(attributeOf(along, "Unit"));
  if (labels == 0 && step > 0 && (start != 0 || step != 1 || !unit.empty())) {
    stack.scales[modulo.letter] = {step, unit, start - step / 2};
  }
  return modulo;
}

}  // namespace

void readOmeMetadata(pugi::xml_node pixels, std::vector<Dimension> outer, Stack& stack) {
  const pugi::xml_node image = pixels.parent();
  const pugi::xml_node modulo = moduloOf(image);
  std::vector<Dimension> split;
  for (Dimension& dimension : outer) {
    const pugi::xml_node along = childNamed(modulo, fmt::format("ModuloAlong{}", dimension.letter));
    if (!along.empty()) split.push_back(splitModulo(along, dimension, stack));
    split.push_back(dimension);
  }
  stack.dimensions = dimensionsOfPages(stack.pages[0].format, split);

  for (const char letter : {'X', 'Y', 'Z'}) {
    Scale scale = scaleOfAttribute(pixels, fmt::format("PhysicalSize{}", letter), "um");
    scale.start = toNumber(markOf(image, startMarkOf(letter))).value_or(kUnset) * scale.step;
    if (scale.step > 0) stack.scales[letter] = scale;
  }
  const std::map<int64_t, pugi::xml_node> planes = firstPlanesOf(pixels);
  const Scale interval = scaleOfAttribute(pixels, "TimeIncrement", "s");
  stack.scales['T'] = interval.step > 0 ? interval : intervalOfPlanes(planes, stack.sizeOf('T'));
  for (const char* const name : kOmePositionAttributes) {
    const std::string_view value = planes.contains(0) ? attributeOf(planes.at(0), name) : "";
    if (!value.empty()) stack.keyValues[fmt::format("{}{}", kOmeKeyPrefix, name)] = value;
  }

  // A channel with a Modulo axis may have an element for each position of that.
  const std::vector<pugi::xml_node> channels = childrenNamed(pixels, "Channel");
  const auto count = static_cast<size_t>(stack.sizeOf('C'));
  for (size_t i = 0; i < count && !channels.empty() && channels.size() % count == 0; ++i) {
    stack.channels.push_back(channelOfElement(channels[i * (channels.size() / count)]));
  }
  stack.isOme = true;
  stack.mark = markOf(image, kValueKindKey);
  for (const char* const key : kTiffFlagKeys) {
    if (!markOf(image, key).empty()) stack.keyValues[key] = "true";
  }
  stack.name = attributeOf(image, "Name");
  // tifffile calls an image so when it is given no name.
  if (!stack.name.empty() && !matchesPattern(stack.name, "Image[0-9]")) {
    stack.keyValues[kImageNameKey] = stack.name;
  }
}

}  // namespace gput::io
