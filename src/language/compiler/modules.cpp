#include "language/compiler/modules.hpp"

#include <algorithm>

namespace oddsworth::compiler {
namespace {

using namespace std::string_view_literals;

struct Module {
  std::string_view name;
  std::string_view text;
  std::vector<Example::File> tables;
};

const std::vector<Module>& modules() {
  static const std::vector<Module> all{
#include "library.inc"
  };
  return all;
}

const Module* findModule(std::string_view name) {
  const auto found = std::ranges::find(modules(), name, &Module::name);
  return found != modules().end() ? &*found : nullptr;
}

}  // namespace

std::string_view preludeText() { return findModule("prelude")->text; }

std::optional<std::string_view> moduleText(std::string_view name) {
  const Module* module = name != "prelude" ? findModule(name) : nullptr;
  return module != nullptr ? std::optional(module->text) : std::nullopt;
}

std::vector<Example::File> moduleTables(std::string_view name) {
  const Module* module = findModule(name);
  return module != nullptr ? module->tables : std::vector<Example::File>();
}

std::vector<std::string_view> moduleNames() {
  std::vector<std::string_view> names;
  for (const Module& module : modules()) {
    if (moduleText(module.name)) names.push_back(module.name);
  }
  return names;
}

}  // namespace oddsworth::compiler
