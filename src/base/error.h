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

// An Error from a pass over the samples. It names the file at fault itself, which need not be an
// input of the command that started the pass, so inContext() adds nothing to it.
class PassError : public Error {
 public:
  using Error::Error;
};

// The name that messages give to the input file "-".
inline constexpr const char* kStandardInputName = "standard input";

// Runs `action`. If it throws Error or UsageError, rethrows that with "context: " before its text.
template <class Action>
decltype(auto) inContext(std::string_view context, Action&& action) {
  try {
    return action();
  } catch (const PassError&) {
    throw;
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", context, error.what());
  } catch (const Error& error) {
    throw Error("{}: {}", context, error.what());
  }
}

// Each writes "gput: MESSAGE" as one line to standard error. Any thread may call them.
void printMessage(std::string_view message);
void printNote(std::string_view message);
void printWarning(std::string_view message);

// Makes printNote do nothing from now on, for --quiet.
void silenceNotes();

// Shows a progress line that the next message or status overwrites. Empty text clears it.
void printStatus(std::string_view text);

}  // namespace gput
