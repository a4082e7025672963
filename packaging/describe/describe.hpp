#pragma once

// The man page and the completions, made from the tables that the program's own parser reads.

#include <string>

namespace oddsworth::describe {

std::string manPage();

std::string bashCompletion();
std::string zshCompletion();
std::string fishCompletion();

}  // namespace oddsworth::describe
