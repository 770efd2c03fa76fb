#include "base/error.h"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <string>

namespace gput {
namespace {

std::atomic<bool> areNotesSilent = false;

void replaceStatus(std::string text) {
  static std::mutex mutex;
  static bool statusShown = false;
  const std::scoped_lock lock(mutex);
  const bool isStatus = !text.empty() && text.back() != '\n';
  if (statusShown) text.insert(0, "\r\033[K");
  statusShown = isStatus;
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

void silenceNotes() { areNotesSilent = true; }

void printNote(std::string_view message) {
  if (!areNotesSilent) printMessage(message);
}

void printMessage(std::string_view message) { replaceStatus(fmt::format("gput: {}\n", message)); }

void printWarning(std::string_view message) { printMessage(fmt::format("warning: {}", message)); }

void printStatus(std::string_view text) { replaceStatus(std::string(text)); }

}  // namespace gput
