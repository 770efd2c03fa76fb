#pragma once

#include "cmds/command.h"

namespace gput::app {

// Everything that --help, a man page or shell completion says about one command. The options'
// setters must not be called.
struct Page {
  std::shared_ptr<cmds::Command> command;
  cmds::Usage usage;
  cmds::Options common;  // the shared options that it takes, such as -i and --memory
};

Page pageOf(const cmds::Verb& verb);

// Returns the page about gput as a whole.
Page overviewPage();

// Explains batches and the patterns in file names, before the list of common options.
const Words& commonOptionNotes();

// The sentence that points from a command's page to the other common options.
inline constexpr const char* kMoreOptions = "`gput help options` explains all the common options.";

// Returns what follows the command's name in a usage line: its operands and required options.
std::string synopsis(const Page& page);

// Returns the text to print if the words ask for help, or else nothing. Throws UsageError.
std::optional<std::string> helpFor(const Words& words);

}  // namespace gput::app
