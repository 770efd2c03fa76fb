#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include "base/error.h"
#include "io/bytes.h"
#include "io/file/output_file.h"
#include "io/reader.h"
#include "io/writer.h"

namespace gput::io {

// Runs each test in an empty folder.
class InEmptyFolder : public testing::Test {
 protected:
  void SetUp() override {
    folder_ = testing::TempDir() + "gput-XXXXXX";
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    std::filesystem::current_path(folder_);
  }
  void TearDown() override {
    std::filesystem::current_path(before_);
    std::filesystem::remove_all(folder_);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::string folder_;
};

// The standard distributions differ between libraries; the engine does not.
class Random {
 public:
  explicit Random(int seed) : engine_(seed) {}

  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(engine_() % static_cast<uint64_t>(most - least + 1));
  }
  template <class Items>
  auto pick(const Items& items) {
    return items[between(0, std::ssize(items) - 1)];
  }
  std::string bytes(int64_t count, int most = 255) {
    std::string result(count, '\0');
    for (char& byte : result) byte = static_cast<char>(between(0, most));
    return result;
  }

 private:
  std::mt19937_64 engine_;
};

inline void save(const std::string& path, std::string_view contents) {
  std::ofstream(path, std::ios::binary) << contents;
}

inline std::string load(const std::string& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

inline constexpr int64_t kAllAtOnce = int64_t{1} << 30;

inline void writeArray(const std::string& path, const Header& header, std::string_view samples,
                       const WriteOptions& options = {}, int64_t samplesAtOnce = kAllAtOnce) {
  Writer writer(path, header, options);
  const size_t step = samplesAtOnce * sizeOf(header.type);
  for (size_t i = 0; i < samples.size(); i += step) writer.write(bytesOf(samples.substr(i, step)));
  publish(writer.complete());
}

inline std::string readSamples(const std::string& path, int64_t samplesAtOnce = kAllAtOnce) {
  const auto reader = openReader(path);
  std::string samples(reader->header().byteCount(), '\0');
  const size_t step = samplesAtOnce * sizeOf(reader->header().type);
  for (size_t i = 0; i < samples.size(); i += step) {
    reader->read(
        std::as_writable_bytes(std::span(&samples[i], std::min(step, samples.size() - i))));
  }
  reader->finish();
  return samples;
}

// The message with which a file of these contents is refused. Empty when it is read.
inline std::string refusalOf(std::string_view contents) {
  save("refused", contents);
  try {
    readSamples("refused");
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

}  // namespace gput::io
