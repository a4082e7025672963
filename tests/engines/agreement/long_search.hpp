#pragma once

// Tries random models in turn, and shrinks any that shows a fault. MODELS=100000 searches for longer, from
// FIRST_SEED.

#include "harness/grammar.hpp"

namespace oddsworth::testing {

struct LongSearch {
  const Grammar& grammar;
  std::function<Phrase(std::uint64_t seed)> phraseAt;
  /// What is wrong with a model, if anything. It is told whether to count the model as one that was compared.
  std::function<std::string(const std::string& text, bool counts)> complaintOf;
  /// What is printed for a phrase that shows a fault.
  std::function<std::string(const std::string& text)> inFull = [](const std::string& text) { return text; };

  /// Goes on until `compared`, which `complaintOf` raises, is `wanted`. The test fails if it never is.
  void run(std::uint64_t wanted, const std::uint64_t& compared) const;
};

}  // namespace oddsworth::testing
