#include "app/job/output.h"

#include <cmath>
#include <cstring>

#include "array/values/value_kind.h"
#include "base/error.h"
#include "base/time_log.h"
#include "io/file/output_file.h"

namespace gput::app {

Output::Output(OutputFiles files, Files companions)
    : files_(std::make_unique<OutputFiles>(std::move(files))), complete_(std::move(companions)) {
  const Header& array = files_->array()->header();
  looksBlack_ = files_->options().format->isPicture && array.type == SampleType::UShort &&
                std::isnan(array.oldMax) && !isLabelMap(array);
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

void Output::commit(bool withGaps) {
  if (!files_) return io::publish(complete_, withGaps);
  slabs_.close();
  thread_.join();
  slabs_.pop();  // throws if the thread failed
  const Timed timed("write");
  completeFile();
  io::publish(complete_, withGaps);
  if (looksBlack_ && brightest_ > 0) {
    printNote(fmt::format(
        "{}: the samples reach only {} of 65535, so the PNG looks nearly black; to view it, add "
        "`then quantize`",
        files_->path(0) == "-" ? "standard output" : files_->path(0), brightest_));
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
  const Header header = files_->header(opened_);
  const std::string path = files_->path(opened_++);
  if (files_->makesFolders()) makeFolderFor(path);
  writer_ = std::make_unique<io::Writer>(path, header, files_->options());
  room_ = header.byteCount();
}

void Output::completeFile() {
  std::ranges::move(writer_->complete(), std::back_inserter(complete_));
}

void Output::write(std::span<const std::byte> bytes) {
  const Timed timed("write");
  if (looksBlack_) watchBrightness(bytes);
  while (!bytes.empty()) {
    if (room_ == 0) {
      completeFile();
      open();
    }
    const int64_t count = std::min<int64_t>(room_, std::ssize(bytes));
    writer_->write(bytes.first(count));
    bytes = bytes.subspan(count);
    room_ -= count;
  }
}

}  // namespace gput::app
