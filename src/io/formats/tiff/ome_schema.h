#pragma once

#include <pugixml.hpp>

#include "io/formats/tiff/stack.h"

// What the reader and the writer of OME-XML share. The schema is that of 2016-06.
namespace gput::io {

inline constexpr std::string_view kOmeSource = "the OME-XML";
inline constexpr const char* kModuloNamespace = "openmicroscopy.org/omero/dimension/modulo";

// The attributes of a Channel and of the first Plane that are carried as they are.
inline constexpr std::array kOmeChannelAttributes{"Fluor",
                                                  "ExcitationWavelength",
                                                  "ExcitationWavelengthUnit",
                                                  "EmissionWavelength",
                                                  "EmissionWavelengthUnit",
                                                  "IlluminationType",
                                                  "AcquisitionMode",
                                                  "ContrastMethod",
                                                  "PinholeSize",
                                                  "PinholeSizeUnit"};
inline constexpr std::array kOmePositionAttributes{
    "PositionX", "PositionXUnit", "PositionY", "PositionYUnit", "PositionZ", "PositionZUnit"};

// Returns the child elements with this name, whatever their namespace prefix.
std::vector<pugi::xml_node> childrenNamed(pugi::xml_node parent, std::string_view name);

// Returns the first of those, or a null node.
pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name);

std::string_view attributeOf(pugi::xml_node node, const std::string& name);

// Returns `otherwise` if the attribute is absent. Throws Error unless it is a valid count.
int64_t wholeAttribute(pugi::xml_node node, const std::string& name, int64_t otherwise);

// Converts a length or a time from one of OME's units to one that gput's commands know.
Scale scaleInOmeUnit(double step, std::string_view symbol);

// Returns OME's symbol for a unit of length or time, or no text if it has none.
std::string omeSymbolOf(const std::string& unit, bool isTime);

// Adds what the XML says of an image besides where its planes are: the spacings, the channels, the
// Modulo axes and the stage position.
void readOmeMetadata(pugi::xml_node pixels, std::vector<Dimension> outer, Stack& stack);

// OME has only the position of the stage. So where axis X, Y or Z starts, in voxels, goes on a line
// of the image's description under this name.
inline std::string startMarkOf(char letter) { return std::string("gput_start_") + letter; }

}  // namespace gput::io
