#include "oddsworth/example.hpp"

namespace oddsworth {
namespace {

using namespace std::string_view_literals;

struct Embedded {
  std::string_view name;
  std::string_view text;
  std::vector<Example::File> files;
};

}  // namespace

std::vector<Example> examples() {
  const std::vector<Embedded> embedded{
#include "examples.inc"
  };
  std::vector<Example> all;
  for (const auto& [name, text, files] : embedded) {
    // An example's first line is a comment that sums it up.
    const std::size_t start = text.find_first_not_of("# ");
    all.push_back({name, text.substr(start, text.find('\n') - start), text, files});
  }
  return all;
}

}  // namespace oddsworth
