#include <fstream>
#include <iostream>
#include <utility>

#include "describe.hpp"

/// Writes into the working folder, under the names that `man` and each shell look for.
int main() {
  using namespace oddsworth::describe;
  for (const auto& [name, text] :
       {std::pair{"oddsworth.1", manPage()}, std::pair{"oddsworth.bash", bashCompletion()},
        std::pair{"_oddsworth", zshCompletion()}, std::pair{"oddsworth.fish", fishCompletion()}}) {
    if (std::ofstream(name) << text << std::flush) continue;
    std::cerr << "could not write " << name << '\n';
    return 1;
  }
}
