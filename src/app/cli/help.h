#pragma once

#include <string>
#include <vector>

#include "app/commands.h"

namespace gput::app {

// A command's Usage, with the common options that it takes.
struct Page {
  cmds::Usage usage;
  std::vector<cmds::Option> common;
  bool isTeems = false;
};

// These are for reading: the options' `set` must not be called.
std::vector<Page> commandPages();
Page overviewPage();

// What follows the command's name: its required options and its operands.
std::string synopsis(const Page& page);

bool hasOwnOption(const std::string& command, const std::string& name);

std::string overviewHelp();
std::string commandHelp(const std::string& name);

}  // namespace gput::app
