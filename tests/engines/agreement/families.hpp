#pragma once

// A family is a small grammar of models that one rewrite of the exact engine applies to, or nearly applies
// to.

#include "comparison.hpp"
#include "harness/grammar.hpp"

namespace oddsworth::testing {

struct Family {
  Grammar grammar;
  /// A whole model, with a `$` for each part that varies. Any `choose` in it is written as `searched` asks.
  std::string_view story;
  /// Words that `--explain` must say of at least one model in twenty, to show that the rewrite was reached.
  std::vector<std::string_view> techniques;
  std::uint64_t models = 60;
  std::uint64_t mostPaths = usualPaths;
};

/// Holds every engine against brute force, on random models of the family.
void expectAgreementOn(const Family& family);

}  // namespace oddsworth::testing
