#pragma once

#include "io/data_files.h"
#include "io/formats/metaimage/fields.h"

// ITK's MetaImage. Its channels are the fastest axis, and are not among its NDims axes. Of those,
// the first three are space, in LPS, and any others are a series.
namespace gput::io {

// Reading. The shape is a header with only the type and the sizes.
Header shapeOfMetaImage(const MetaFields& fields);
Header describeMetaImage(const MetaFields& fields, Words& warnings);
Storage storageOfMetaImage(const MetaFields& fields, const std::string& headerPath);

// The kind that the channels get when the file does not say.
std::string usualKindOfChannels(SampleType type, int64_t count);

// Writing. These fields are all but those that say how the samples are stored.
Adaptation adaptToMetaImage(const Header& header, const Policies& policies);
std::vector<Field> metaFieldsOf(const Header& header);
std::unique_ptr<Encoder> encodeMetaImage(Destination& to, const Header& header,
                                         const WriteOptions& options);

// Returns the path of the data file that is written with a .mhd, or none for any other name.
Words dataFilesOfMhd(const std::string& path, const WriteOptions& options);

}  // namespace gput::io
