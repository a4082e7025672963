// Many lines in a row: deep groups share a block, additions keep a total, and later outputs share a part.

#include <gtest/gtest.h>

#include "families.hpp"

namespace oddsworth::testing {
namespace {

TEST(LongRuns, AgreeWithBruteForce) {
  // clang-format off
  const Grammar grammar{
    {'A', {9, {"x += d2", "x += d1", "x -= d1", "x = d1 + x", "x += d{0: 1, 5: 2}", "x += 1d1", "x += y", "x += d1 * 3",
      "if d1 == y { x += 2 }"}}},
    {'S', {14, {"$A", "$A", "$A", "$A", "$A", "$A", "$A", "$A", "y = d2", "x = max(x, d1)", "x = d1 - x",
      "output y as \"on the way\"", "if chance(1/3) { output x as \"early\"; return }",
      "for i in 1..y { x += d1 }"}}},
    {'O', {3, {"$A; output x as \"so far\"", "$S; output x > 3 as \"ahead\"", "y += d1; output y as \"other\""}}},
    {'R', {3, {"$A; $A; $A; $A; $A", "$S; $S; $S; $S; $S", "$O; $O; $O; $O; $O"}}},
  };
  // clang-format on
  expectAgreementOn({grammar,
                     "var x = d2\nvar y = 1\n$R\n$R\n$R\n$R\nif y > 1 { $R }\noutput x\n",
                     {"added up as rows"},
                     20});
}

}  // namespace
}  // namespace oddsworth::testing
