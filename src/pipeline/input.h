#pragma once

#include <memory>
#include <string>

#include "core/bytes.h"
#include "core/header.h"
#include "core/range.h"
#include "io/mapped_file.h"
#include "pipeline/handoff.h"

namespace gput::pipeline {

// An open file. One that cannot be mapped is a stream, which a thread of its own reads ahead.
class Input {
 public:
  // `allowance` is the memory that reading ahead may take.
  Input(const std::string& path, int64_t allowance);
  ~Input();
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& dataFiles() const { return dataFiles_; }
  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] bool isStream() const { return !mapped_; }

  // Starts to bring a mapped file into the page cache.
  void prefetch() const;

  // Copies a stream to a temporary file, which can then be mapped.
  void spool();

  // A mapped file gives just these samples. A stream gives the next chunk that holds the first of
  // them, and changes `samples` to say so.
  SharedBytes fetch(Range& samples);

  // Throws Error when samples that a mapped file gave were not its own. Any thread may call it.
  void verify() const;

  // Reads a stream to its end, so that its checksum is verified and its producer is not cut off.
  void finish();

 private:
  std::string path_;
  std::string name_;
  std::vector<std::string> dataFiles_;
  Header header_;
  int64_t allowance_;
  std::shared_ptr<io::MappedFile> mapped_;
  std::shared_ptr<Handoff<SharedBytes>> chunks_;
  int64_t streamed_ = 0;
};

}  // namespace gput::pipeline
