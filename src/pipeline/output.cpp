#include "pipeline/output.h"

#include <filesystem>

#include "core/error.h"
#include "core/time_log.h"

namespace gput::pipeline {

Header headerOfFile(const Header& array, const OutputName& name) {
  if (!name.hasFrames()) return array;
  if (array.axes.size() < 3 || (array.axes.size() == 3 && array.axes[0].kind.ends_with("color"))) {
    throw Error("{{frame}} needs a series of pictures, as mip --turntable makes, not one of {}",
                array.shapeText());
  }
  Header frame = array;
  frame.dropAxis(array.axes.size() - 1);
  frame.origin.clear();
  return frame;
}

Output::Output(const Header& array, OutputName name, const io::WriteOptions& options)
    : name_(std::move(name)),
      options_(options),
      header_(headerOfFile(array, name_)),
      files_(array.sampleCount() / header_.sampleCount()) {
  open();
  thread_ = std::thread([this] {
    try {
      while (const auto slab = slabs_.pop()) (*slab)([this](auto bytes) { write(bytes); });
    } catch (...) {
      slabs_.close(std::current_exception());
    }
  });
}

Output::~Output() {
  slabs_.close();
  if (thread_.joinable()) thread_.join();
}

void Output::add(gpu::Download slab) { slabs_.push(std::move(slab)); }

void Output::commit() {
  slabs_.close();
  thread_.join();
  slabs_.pop();  // throws if the thread failed
  const Timed timed("write");
  writer_->commit();
}

void Output::open() {
  const std::filesystem::path path = name_.path(opened_++, files_);
  if (name_.isPattern()) {
    // If this fails, so does the writer, with the better message.
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
  }
  writer_ = io::openWriter(path, header_, options_);
  room_ = header_.byteCount();
}

void Output::write(std::span<const std::byte> bytes) {
  const Timed timed("write");
  while (!bytes.empty()) {
    if (room_ == 0) {
      writer_->commit();
      open();
    }
    const int64_t count = std::min<int64_t>(room_, std::ssize(bytes));
    writer_->write(bytes.first(count));
    bytes = bytes.subspan(count);
    room_ -= count;
  }
}

}  // namespace gput::pipeline
