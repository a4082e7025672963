// Lists of rolls, and pools that are read inside their own readings.

#include <gtest/gtest.h>

#include "families.hpp"

namespace oddsworth::testing {
namespace {

// clang-format off
// `a` and `b` are lists of Ints. Some readings ignore the order, some need it, and some may go out of range.
const Grammar listsOfRolls{
    {'k', {3, {"1", "2", "3"}}},
    {'D', {2, {"d3", "d2", "d3 - 2", "2d2kh1.sum()", "d{1, 1, 4}", "d2 * d2", "6 // d3"}}},
    {'M', {1, {"[d3 for i in 1..4]", "[$D for i in 1..3]", "[$D for i in 0..3]", "[$D for i in 1..d4]",
      "[d3 + i for i in 1..3]", "[d(i) for i in 2..4]", "[d3 for i in 1..5 if i != 2]", "[d2, d2, d3, d3]",
      "[x for x in 4d3]", "[x for x in 4d3 if x != 2]", "4d3.ranked()", "(d3)d3.ranked()", "3d3.plus(1d2).ranked()",
      "made(3)", "kept(4)", "walked(4)", "stopped(4)", "[n for (face, n) in groups(4d3)]",
      "if d2 == 1 { made(2) } else { made(3) }", "best_of(2)", "counted(3)", "filled(3)", "made(2) + [d2 for i in 1..2]", "topped(2)", "[d3 for i in 1..4].sorted()"}}},
    {'N', {1, {"[d2 for i in 1..3]", "[d2 for i in 1..4]", "3d2.ranked()", "[d2 for i in 1..3].sorted()", "[2, 1, 3]"}}},
    {'L', {2, {"a", "a", "a", "b", "$L.sorted()", "$L.sorted()", "$L.reversed()", "$L.sorted().reversed()",
      "$L.map(x => x % 2)", "$L.map(x => 5 - x)", "$L.filter(> $k - 1)", "$L[..min(2, a.size())]", "$L[2..]",
      "pool($L).ranked()", "$L.distinct()", "$L.sorted_by(x => x % 2)", "$L.sorted_by(x => -x)"}}},
    {'I', {2, {"$L.sum()", "$L.count(>= $k)", "$L.max(default: 0)", "$L.min(default: 0)", "$L.size()", "$L[1]", "$L[$k]",
      "$L.first(default: 0)", "$L.last(default: 0)", "$L.any(== $k)", "$L.all(> 1)", "($k in $L)", "$L.index_of($k)",
      "$L[1..2].sum()", "pool($L).largest_set()", "a.count(a.max(default: 0))", "a.any(x => a.count(x) >= 2)",
      "a.any(x => (x + 1) in a)", "a.count(x => x > a.min(default: 0))", "streak($L)", "digits($L)", "rises($L)",
      "twins($L)", "guarded($L)", "has_two($L)", "wins($L, $L)", "wins(a.sorted(), b.sorted())",
      "zip($L, $L).count((x, y) => x > y)", "zip(a, b).map((x, y) => x - y).max(default: 0)",
      "zip(pool(a).ranked(), pool(b).ranked()).count((x, y) => x >= y)", "windows($L)", "$L.count(x => d2 == x)",
      "$L.map(x => 6 // (x + 2)).sum()", "$I + $I", "$I * 10 + $I", "if $I > 1 { $I } else { 0 }"}}},
    {'S', {1, {"output $I", "output $I", "output ($I, $I)", "output $L", "if $I > 1 { output $I as \"some\" }",
      "for x in $L { output x as \"each\" }", "for turn in 1..2 { output $I + turn as \"turn {turn}\" }",
      "let limit = d2; output $L.count(> limit)", "var sum = 0; for x in $L { sum += x; if sum > 4 { break } }; output sum",
      "maximize $I * choose([1, -1], by: 1, default: 1)",
      "let seen = $I; maximize if choose([false, true], by: 1, default: true) { seen } else { $I }"}}},
};

constexpr std::string_view storyOfLists = R"(
fn made(n) { var l = []; for i in 1..n { l.add(d3) }; l }
fn kept(n) { var l = []; for i in 1..n { let r = d3; if r > 1 { l.add(r) } }; l }
fn walked(n) { var l = []; var at = 0; for i in 1..n { at += d2; l.add(at % 3) }; l }
fn stopped(n) { var l = []; for i in 1..n { let r = d3; l.add(r); if r == 1 { break } }; l }
fn counted(n) { var l = []; var i = 1; while i <= n { l.add(d3); i += 1 }; l.add(i); l }
fn filled(n) { var l = []; while l.size() < n { l.add(d3) }; l }
fn topped(n) { var l = made(n); if d2 == 1 { l.add(d4) }; l }
fn best_of(n) { var l = [1]; for i in 1..n { let t = made(2); if t.sum() > l.sum() { l = t } }; l }
fn streak(l) { var run = 0; var best = 0; for x in l { run = if x > 1 { run + 1 } else { 0 }; best = max(best, run) }; best }
fn digits(l) { var n = 0; for x in l { n = n * 10 + x }; n }
fn rises(l) { var n = 0; for i in 2..l.size() { if l[i] > l[i - 1] { n += i } }; n }
fn twins(l) { var n = 0; for i in 1..l.size() - 1 { if l[i] == l[i + 1] { n += 1 } }; n }
fn guarded(l) {
  var n = 0
  for i in l.indices() { if i > 1 and l[i - 1] == 1 { n += l[i] }; if i + 2 <= l.size() and l[i + 2] == 3 { n += 10 } }
  n
}
fn windows(l) { (1..2).count(i => i + 1 <= l.size() and l[i..i + 1].all(> 1)) }
fn has_two(l) { for x in l { if x == 2 { return 1 } }; 0 }
fn wins(p, q) { var n = 0; for i in 1..min(p.size(), q.size()) { if p[i] > q[i] { n += i } else if q[i] == p[i] { n += 10 } }; n }
let a = $M
let b = $N
$S
)";

// `x` is the face at hand, in the reading of `p` or `q`.
const Grammar poolsInReadings{
    {'k', {3, {"1", "2", "3"}}},
    {'P', {1, {"4d4", "4d3", "3d5", "4d{1, 2, 4, 7}", "(d3)d4", "4d4kh3", "pool(1, 1, 2, 3, 5, 5).highest(5)", "dealt(3)"}}},
    {'p', {2, {"p", "p", "p", "q"}}},
    {'x', {2, {"x", "x + 1", "x - 1", "x + 2", "x - 2", "1 + x", "5 - x", "2 * x"}}},
    {'T', {2, {"$p.count($x) >= $k", "($x) in $p", "$p.count($x) == $k", "$p.count($x) < $k", "$p.count($x) != 1",
      "$p.count($x) > $p.count($x)", "$p.count(y => y == $x) > 1", "$p.count(> x) == 1", "x > 1", "$T and $T", "$T or $T",
      "not ($T)", "(0..1).all(k => (x + k) in $p)", "(0..2).any(k => $p.count(x - k + 1) == 2)"}}},
    {'V', {1, {"$p.count($x)", "x * $p.count($x)", "if $T { x } else { 0 }", "$V - $V"}}},
    {'I', {1, {"$p.any(x => $T)", "$p.all(x => $T)", "$p.count(x => $T)", "$p.filter(x => $T).sum()",
      "$p.map(x => $V).sum()", "$p.map(x => $V).max()", "$p.max_by(x => $V)", "(1..4).count(x => $T)", "(0..5).any(x => $T)",
      "(1..4).index_of(x => $T)", "[$V for x in 1..4].max()", "{ var n = 0; for x in 1..4 { n = n * 3 + ($V) }; n }",
      "{ var n = 0; for (x, c) in groups($p) { n = n * 3 + c + ($V); if $T { break } }; n }",
      "{ var n = 0; for (x, c, e) in groups(p, q) { if $T { n = n * 2 + c - e } }; n }",
      "{ var n = 0; for x in $p { if $T { n += x } }; n }", "$I + $I", "$I + p.sum()", "$I + p.max()"}}},
    {'S', {1, {"output $I", "output $I", "output $I", "output [$V for x in 1..3]", "if $I > 0 { output $I as \"some\" }",
      "output [n for (x, n) in groups($p)].sorted()", "output [n for (x, n) in groups(p)].sorted().reversed()[1]",
      "output ([n for (x, n) in groups(p)].sorted(), p.largest_set())", "output [n + x for (x, n) in groups(p)].sorted()",
      "output [n for (x, n) in groups((d5 - 1)d4)].sorted()", "output (d4 - 2) * $I * d{1, 1000000}",
      "output d3 * d4 * d{$k, 3000000}", "output d{-7, 0, $k} * d2 * d{1, 9000000}",
      "output (d4 - 2) * (d3 - d3) * 2d2kh1", "output d3 * d{-4000000, 0, 7}", "output d2 * d{1, 5000000000000000000}",
      "let cups = [2d2 for i in 1..2]; output [cups.map(cup => $C).sum() for x in 1..2].max()",
      "output $W", "output $W", "maximize $I * choose([1, -1], by: 1, default: 1)"}}},
    {'C', {1, {"cup.count(x)", "cup.sum()", "cup.count(x) + 1", "cup.max()", "cup.count(cup.max())", "$C + $C", "$C - $C"}}},
    // With an unknown number of dice, the counts that a reader cannot tell apart are rolled as one.
    {'w', {1, {"(d2 + 2)d3", "(d3)d3"}}},
    {'W', {1, {"$w.highest($k - 1).sum()", "$w.at([1, $k]).sum()", "$w.ranked()[1]", "$w.highest($k).sum() + q.count(>= $k)",
      "$w.minus(q).count($k)", "$w.highest(2).count(2..3) + q.max()"}}},
};

constexpr std::string_view storyOfPools = R"(
fn dealt(n) { var cards = pool(1, 1, 2, 3, 3, 4, 6); cards.draw(n) }
let p = $P
let q = 1d4
$S
)";
// clang-format on

TEST(Agreement, OnListsOfRolls) {
  expectAgreementOn(
      {listsOfRolls, storyOfLists, {"is taken as a pool", "is rolled as it is read"}, 40, 6000});
}

TEST(Agreement, OnPoolsInTheirOwnReadings) {
  expectAgreementOn({poolsInReadings,
                     storyOfPools,
                     {"from the last few faces", "by the sizes of its sets", "is multiplied out"},
                     40,
                     6000});
}

}  // namespace
}  // namespace oddsworth::testing
