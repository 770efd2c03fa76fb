#pragma once

#include "array/header.h"
#include "io/formats/dicom/frame.h"

// The technical attributes that an array keeps. Each is a number, or one of the standard's defined
// terms, so no name, ID, date, UID or other text of a file can pass through them.
namespace gput::io::dicom {

std::string_view modalityOf(const Dataset& attributes);

// The frame's file and rescale must be set.
Technique techniqueOf(const Dataset& attributes, const Frame& frame);

// Gives the header the units and key/values that all the frames share.
void addProperties(std::span<const Frame* const> frames, Header& header);

}  // namespace gput::io::dicom
