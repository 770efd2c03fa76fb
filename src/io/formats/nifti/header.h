#pragma once

#include "array/geometry/geometry.h"
#include "io/block_file.h"
#include "io/formats/nifti/fields.h"

// Converts between a NIfTI header and an array's header.
namespace gput::io {

// Throws Error for a file that is not a volume of real numbers.
SampleBlock blockOfNifti(const NiftiStart& start);

// The array must have a shape that NIfTI holds.
NiftiFields niftiFieldsOf(const Header& header);

// Puts the axes in NIfTI's order: 8-bit colours, space, a series, channels, and any more series.
Adaptation adaptToNifti(const Header& header, const Policies& policies);

// geometry.cpp: the sform, the qform, the spacings and their unit, as nibabel interprets them.
// Reading returns warnings. For writing, `fields` must already have its sizes.
Words readNiftiGeometry(const NiftiStart& start, std::span<Axis> spatial, Header& header);
void writeNiftiGeometry(const Geometry& grid, NiftiFields& fields);

// key_fields.cpp: fields that NRRD lacks are carried as key/values, unless they have their default.
// For writing, `fields` must already have its sizes, geometry and units.
void readNiftiKeys(const NiftiFields& fields, bool hasSeries, Header& header);
void writeNiftiKeys(const Header& header, bool hasSeries, NiftiFields& fields);

// extensions.cpp: a label table or a measurement frame is interpreted, and any other extension is
// carried as a key/value.
void readNiftiExtensions(const std::vector<NiftiExtension>& extensions, Header& header,
                         Words& warnings);
std::vector<NiftiExtension> extensionsOf(const Header& header);

// label_table.cpp: label names and colours in Caret's XML, as Connectome Workbench and
// TotalSegmentator write it. Reading returns false if the extension has no table, and throws Error
// for a damaged one. Formatting returns no text if the array names no label.
bool readLabelTables(std::string_view extension, Header& header);
std::string formatLabelTables(const Header& header);

}  // namespace gput::io
