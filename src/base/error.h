#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace gput {

// A failure that the user can act on. The message names the cause and any remedy. Exit status 1.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// A wrong command line. Exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

// What messages call "-".
inline constexpr const char* kStandardInputName = "standard input";

// Runs `action`, and puts "context: " before the message of any error, which keeps its kind.
template <class Action>
decltype(auto) inContext(std::string_view context, Action&& action) {
  try {
    return action();
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", context, error.what());
  } catch (const Error& error) {
    throw Error("{}: {}", context, error.what());
  }
}

// Each writes one line to standard error, from any thread.
void printMessage(std::string_view message);
void printNote(std::string_view message);
void printWarning(std::string_view message);

// For --quiet.
void silenceNotes();

// Shows a line that the next message or status replaces. Empty text clears it.
void printStatus(std::string_view text);

}  // namespace gput
