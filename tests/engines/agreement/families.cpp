#include "families.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "disagreement.hpp"
#include "long_search.hpp"

namespace oddsworth::testing {

void expectAgreementOn(const Family& family) {
  const std::uint64_t wanted = setting("MODELS", family.models);
  Coverage coverage;
  const auto phraseAt = [&](std::uint64_t seed) {
    std::mt19937_64 random(seed);
    return grow(family.grammar, family.story, random);
  };
  const auto complaintOf = [&](const std::string& text, bool counts) {
    Coverage unused;
    return disagreement(text, counts ? coverage : unused, family.mostPaths);
  };
  LongSearch{family.grammar, phraseAt, complaintOf}.run(wanted, coverage.models);
  EXPECT_LT(coverage.faulty, wanted / 4);
  for (const std::string_view words : family.techniques) {
    const auto reached = static_cast<std::uint64_t>(std::ranges::count_if(
        coverage.explained, [&](const std::string& said) { return said.find(words) != std::string::npos; }));
    fmt::print("{} of {} models reach \"{}\"\n", reached, coverage.models, words);
    EXPECT_GE(reached * 20, wanted) << words;
  }
}

}  // namespace oddsworth::testing
