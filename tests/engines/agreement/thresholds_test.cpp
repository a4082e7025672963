#include <gtest/gtest.h>

#include "families.hpp"

namespace oddsworth::testing {
namespace {

// Numbers that rise, fall or do both, and are compared, shown or used in sums, with and without a guard.
TEST(Thresholds, CountsAgreeWithBruteForce) {
  const Grammar grammar{
      {'k', {4, {"0", "1", "2", "3", "-1"}}},
      {'v', {2, {"up", "unit.hp"}}},
      {'g',
       {3,
        {"1", "2", "d2", "d3 - 1", "2 - d3", "max(0, d3 - 2)", "2d2.count(2)", "[1, 2][d2]", "[-1, 2][d2]"}}},
      {'c',
       {5,
        {"up < $k", "up >= $k", "unit.hp > $k", "unit.hp <= $k", "$v == $k", "$v != $k", "$c and $c",
         "$c or $c", "not ($c)", "up > unit.hp", "up + $k > d2", "$k - $v < 0", "min(up, unit.hp) < $k",
         "max($v, $k) == 2", "$v % 2 == 0", "up - unit.hp > $k"}}},
      {'s',
       {3,
        {"up += $g", "unit.hp -= $g", "if $c { up += 1 }", "if $c { $s }", "if $c { $s } else { $s }",
         "if unit.hp > 0 { unit.hp += $g }", "if up < $k { up -= 1 }", "if $c { break }",
         "if $c { continue }", "$v = $k", "$v = min($v, $k)", "$v = 2 - $v", "if $v < $k { $v = $k }",
         "if $c { output $v }", "output $c", "$s; $s"}}},
      {'l', {2, {"for turn in 1..d2 + 2", "for turn in d2..4"}}},
      {'o', {1, {"$c", "$c", "$c", "max(unit.hp, $k)", "min(up, $k)", "$v", "if $c { $v } else { 9 }"}}},
  };
  expectAgreementOn(
      {grammar,
       "struct Unit { hp: Int }\nvar unit = Unit(hp: 2)\nvar up = 0\n"
       "$l {\n  if $c or d2 == 1 { up += 1; unit.hp -= 1 }\n  $s\n  $s\n}\noutput $o\noutput $c\n",
       {"or more in `up` as one value", "or less in `unit.hp` as one value"},
       30});
}

TEST(Thresholds, ShortListsAgreeWithBruteForce) {
  const Grammar grammar{
      {'k', {3, {"0", "1", "2"}}},
      {'i',
       {4, {"1", "3", "d3", "d2 + 1", "max(1, xs.index_of(> 0))", "1 + turn % 3", "min(3, turn)", "turn"}}},
      {'c',
       {4,
        {"xs[$i] > $k", "xs.any(> $k)", "xs.all(<= $k)", "team[$i].hp > 0", "xs.min() < $k", "xs.max() > $k",
         "xs.sum() > 2", "xs.count(> 0) == 2", "xs == [0, 0, 1]", "xs.sorted()[1] > 0"}}},
      {'s',
       {3,
        {"xs[$i] -= 1", "team[$i].hp -= d2", "xs[$i] += 1", "if $c { $s }", "if $c { $s } else { $s }",
         "if $c { break }", "xs = [xs[2], xs[3], xs[1]]", "xs.add(1)", "if $c { xs = [2, 2, 2] }",
         "let old = xs; $s; xs[1] = old[2]", "team[$i].name = \"z\"", "team[1] = team[$i]", "output xs",
         "bag[\"b\"] += xs[1]", "bag[\"c\"] = 1", "bag[[\"a\", \"b\", \"c\"][$i]] = 2"}}},
      {'o',
       {3,
        {"xs", "xs.count(> 0)", "team.count(h => h.hp > 0)", "team[d3].name", "xs.min() > 0", "xs[d3]",
         "bag.size()", "bag"}}},
  };
  expectAgreementOn(
      {grammar,
       "struct Hero { name: Text, hp: Int }\nvar xs = [1, 2, d2]\nvar bag = [\"a\": 0, \"b\": 1]\n"
       "var team = [Hero(name: \"a\", hp: 1), Hero(name: \"b\", hp: 2), Hero(name: \"c\", hp: 1)]\n"
       "for turn in 1..d2 + 1 {\n  xs[d2] -= 1\n  bag[\"a\"] += xs[2]\n  team[2].hp -= xs[1]\n  $s\n  "
       "$s\n}\noutput $o\noutput "
       "bag[\"a\"] > 1\noutput xs[1] > 0 and xs[2] < 1\n",
       {"keeps each item of `xs`", "keeps each item of `team`", "keeps each item of `bag`",
        "or less in `xs` as one value"},
       16});
}

}  // namespace
}  // namespace oddsworth::testing
