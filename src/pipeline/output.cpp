#include "pipeline/output.h"

#include <cmath>
#include <cstring>
#include <filesystem>

#include "core/error.h"
#include "core/time_log.h"
#include "pipeline/frames.h"

namespace gput::pipeline {

Output::Output(Header array, OutputName name, const io::WriteOptions& options)
    : name_(std::move(name)),
      options_(options),
      array_(std::move(array)),
      files_(name_.hasFrames() ? array_.axes.back().size : 1),
      looksBlack_(options.format == io::Format::Png && array_.type == SampleType::UShort &&
                  std::isnan(array_.oldMax)) {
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
  if (looksBlack_ && brightest_ > 0) {
    printNote(fmt::format(
        "{}: the samples reach only {} of 65535, so the PNG looks nearly black; to view it, add "
        "`then quantize`",
        name_.path() == "-" ? "standard output" : name_.path(0, files_), brightest_));
  }
}

void Output::watchBrightness(std::span<const std::byte> bytes) {
  constexpr uint16_t kVisible = 8192;
  for (size_t at = 0; at < bytes.size() && brightest_ < kVisible; at += sizeof(uint16_t)) {
    uint16_t sample = 0;
    std::memcpy(&sample, &bytes[at], sizeof sample);
    brightest_ = std::max(brightest_, sample);
  }
  looksBlack_ = brightest_ < kVisible;
}

void Output::open() {
  const auto frame = name_.hasFrames() ? std::optional(opened_) : std::nullopt;
  const Header header = headerOfFile(array_, frame, options_.format == io::Format::Png).header;
  const std::filesystem::path path = name_.path(opened_++, files_);
  if (name_.isPattern()) {
    // If this fails, so does the writer, with the better message.
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
  }
  writer_ = io::openWriter(path, header, options_);
  room_ = header.byteCount();
}

void Output::write(std::span<const std::byte> bytes) {
  const Timed timed("write");
  if (looksBlack_) watchBrightness(bytes);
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
