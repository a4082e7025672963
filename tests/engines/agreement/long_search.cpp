#include "long_search.hpp"

#include <gtest/gtest.h>

#include "disagreement.hpp"

namespace oddsworth::testing {

void LongSearch::run(std::uint64_t wanted, const std::uint64_t& compared) const {
  constexpr int mostFailures = 10;
  const std::uint64_t first = setting("FIRST_SEED", 0);
  int failures = 0;
  for (auto seed = first; compared < wanted && seed < first + 3 * wanted && failures < mostFailures; ++seed) {
    const Phrase phrase = phraseAt(seed);
    const std::string complaint = complaintOf(phrase.text(), true);
    if (complaint.empty()) continue;
    ++failures;
    const Shrinker shrinker(grammar, [&](const std::string& text) {
      return kindOf(complaintOf(text, false)) == kindOf(complaint);
    });
    const std::string least = shrinker.shrink(phrase).text();
    ADD_FAILURE() << "seed " << seed << ": " << complaintOf(least, false) << '\n' << inFull(least);
  }
  EXPECT_EQ(compared, wanted) << "too many of the models are refused, or are too large for brute force";
}

}  // namespace oddsworth::testing
