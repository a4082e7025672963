#include "oddsworth/oddsworth.hpp"

#include "language/compiler/modules.hpp"
#include "language/syntax/characters.hpp"
#include "support/base/suggest.hpp"

namespace oddsworth {

std::string_view version() { return ODDSWORTH_VERSION; }

std::optional<std::string_view> moduleText(std::string_view name) { return compiler::moduleText(name); }

std::vector<Example::File> moduleTables(std::string_view name) { return compiler::moduleTables(name); }

std::string spellingHint(std::string_view written, const std::vector<std::string>& known) {
  return didYouMean(written, known);
}

std::string asTyped(std::string_view pasted) { return syntax::decode(pasted); }

}  // namespace oddsworth
