#pragma once

#include "io/codec/widening.h"
#include "io/file/input_file.h"
#include "io/reader.h"
#include "io/writer.h"

// Files in which the samples are one block after a header, as in NIfTI and .npy.
namespace gput::io {

struct SampleBlock {
  Header header;
  Widening widening;
  std::endian byteOrder = std::endian::native;
  Encoding encoding = Encoding::Raw;
  int64_t offset = 0;  // counted after decompression
  bool isTransposed = false;
  std::optional<ComponentMap> components;  // as in Description
  Words dataFiles;
  Words warnings;  // for a reader to print
};

// `name` is for warnings.
std::unique_ptr<Reader> openBlockReader(std::unique_ptr<InputFile> file, SampleBlock block,
                                        const std::string& name);

Description describeBlock(const SampleBlock& block);

std::unique_ptr<Writer> openBlockWriter(const std::string& path, ConstBytes prefix,
                                        const Header& header, const WriteOptions& options);

}  // namespace gput::io
