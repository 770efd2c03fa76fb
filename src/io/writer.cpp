#include "io/writer.h"

#include <unistd.h>

#include <stdexcept>

#include "io/file/standard_output.h"
#include "io/messages.h"
#include "io/picture.h"

namespace gput::io {
namespace {

bool isText(const WriteOptions& options) {
  const Encoding encoding = options.compression.encoding;
  return options.format->isText || (options.format->name != "png" &&
                                    (encoding == Encoding::Ascii || encoding == Encoding::Hex));
}

void checkWritable(const Header& header, const WriteOptions& options) {
  const Format& format = *options.format;
  const Adaptation needs = format.adapt(header, options.policies);
  if (!needs.refusal.empty()) throw Error("{}", needs.refusal);
  if (!format.encodings.empty() &&
      std::ranges::count(format.encodings, options.compression.encoding) == 0) {
    Words names;
    for (const Encoding encoding : format.encodings) names.emplace_back(encodingName(encoding));
    throw UsageError("the {} format takes only -e {}", format.name, join(names, " or -e "));
  }
  if (!needs.holds(header.type)) {
    throw Error("{} cannot hold {} samples; quantize them first", uppercase(format.name),
                shortName(header.type));
  }
}

}  // namespace

bool Adaptation::reorders(const Header& header) const {
  std::vector<size_t> order = axisOrder;
  std::erase_if(order, [&](size_t axis) { return header.axes[axis].size == 1; });
  return !std::ranges::is_sorted(order);
}

Writer::Writer(const std::string& path, const Header& header, const WriteOptions& options)
    : name_(path == "-" ? kStandardOutput : path), unwrittenBytes_(header.byteCount()) {
  if (path == "-" && !isText(options) && isatty(STDOUT_FILENO) == 1) {
    throw UsageError(
        "standard output is a terminal, and the result is binary; add -o FILE, pipe it to another "
        "command, or add -e ascii");
  }
  inContext(name_, [&] {
    checkWritable(header, options);
    destination_ = {path, std::make_shared<OutputFile>(path)};
    const Format& format = *options.format;
    encoder_ = format.encode(destination_,
                             format.isPicture ? headerOfPicture(header, options.policies) : header,
                             options);
  });
}

void Writer::write(ConstBytes samples) {
  unwrittenBytes_ -= std::ssize(samples);
  if (unwrittenBytes_ < 0) throw std::logic_error("write beyond the last sample");
  inContext(name_, [&] { encoder_->write(samples); });
}

PendingOutputs Writer::complete() {
  if (unwrittenBytes_ != 0) throw std::logic_error("complete before the last sample");
  std::vector<std::shared_ptr<OutputFile>> files = destination_.sideFiles;
  files.push_back(destination_.file);
  inContext(name_, [&] {
    encoder_->finish();
    for (const auto& file : files) file->complete();
  });
  return {files.begin(), files.end()};
}

std::shared_ptr<OutputFolder> openStoreFolder(const std::string& path, const Header& header,
                                              const WriteOptions& options) {
  if (path == "-") throw UsageError("a store is a folder, so -o must name it, as -o out.ome.zarr");
  return inContext(path, [&] {
    checkWritable(header, options);
    return std::make_shared<OutputFolder>(path, options.format->checkReplaceable);
  });
}

Words filesWritten(const std::string& path, const WriteOptions& options) {
  if (path == "-") return {};
  const auto list = options.format != nullptr ? options.format->dataFilesWritten : nullptr;
  Words files = list != nullptr ? list(path, options) : Words();
  files.insert(files.begin(), path);
  return files;
}

}  // namespace gput::io
