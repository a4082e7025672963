// Lists, hands and decks that are kept as only what the play can tell apart, and near misses that must not
// be.

#include <gtest/gtest.h>

#include "families.hpp"

namespace oddsworth::testing {
namespace {

const Forms goOn{1,
                 {"chance(50%)", "true", "choose([false, true], by: 1, default: true)",
                  "choose([false, true], by: 1, default: t < 2)"}};

TEST(TellingApart, ListsThatAreOnlyRead) {
  const Grammar grammar{
      {'s', {3, {"[d2]", "[2, 1]", "[d2 for i in 1..2]", "2d2.ranked()"}}},
      {'a',
       {2,
        {"h.add(d3)", "h = h + [d2, t]", "if $r > 1 { h.add(d2) }", "h = [d2]", "old = h; h.add(d2)",
         "h = if d2 == 1 { h } else { old }", "h = [d2] + h", "h.add($r)", "$a; t += $r"}}},
      {'b',
       {6,
        {"1 in h", "h.any(> 2)", "h.all(< 3)", "h.size() == 2", "h.size() > 2", "k in h", "t in h",
         "2 < h.size()", "has(h, 2)", "h.size() <= 2", "3 <= h.size()", "h == old"}}},
      {'r',
       {14,
        {"h.sum()",
         "h.count(2)",
         "h.max()",
         "h.min()",
         "h.last()",
         "h.first()",
         "h.size()",
         "h[1]",
         "h.sorted()[1]",
         "h.index_of(2)",
         "h.filter(> 1).size()",
         "h.distinct().size()",
         "streak(h)",
         "old.sum()",
         "(if $b { 1 } else { 0 })",
         "(if $b { 2 } else { 0 })",
         "min(3, h.size())",
         "(if h.size() > 1 { h[h.size() - 1] + h[2] } else { 0 })",
         "h[h.size() - (k + 9) // 11]",
         "h.map(x => x * k).sum()",
         "h.map(x => [5, 6, 7, 8][min(x, 4 + k // 2)]).sum()",
         "h.count(> t)",
         "(if h.all(< 3) { h.map(x => [5, 6][x]).sum() } else { 0 })",
         "h.map(x => [1: 4, 2: 5].get(x, default: 0)).sum()",
         "(if t > 1 { h[3] } else { 0 })",
         "(if t > 1 { h[h.size() - 2] } else { 0 })",
         "$r + $r"}}},
      {'c', goOn}};
  expectAgreementOn({grammar,
                     R"(
    fn has(xs, y) { for x in xs { if x == y { return true } }; false }
    fn streak(xs) { var run = 0; for x in xs { if x == 3 { break }; run = if x == 1 { run + 1 } else { 0 } }; run }
    let k = d2
    var t = 0
    var h = $s
    var old = [1]
    while t < 2 and $c { t += 1; $a }
    maximize $r
    output $r as "x"
  )",
                     {"is kept up to date"},
                     25});
}

TEST(TellingApart, PoolsThatAreOnlyRead) {
  const Grammar grammar{
      {'s', {3, {"2d2", "pool(1, 3)", "bag.draw(2)"}}},
      {'a',
       {3,
        {"h.add(d3)", "h.add(bag.draw())", "h = h.plus(2d2)", "if $r > 1 { h.add(d2) }", "h = 2d2",
         "if 1 in h { h.remove(1) }; h.add(d2)", "h.add(d2); t += $r"}}},
      {'l',
       {3,
        {"n += x", "n = max(n, x)", "if x > 1 { n += x }", "n = 2 * n + x", "n = x", "n = x - n",
         "if x == 2 { n = 7; break }", "if x < 3 { n = x; break }", "if x == 2 { break }; n += 1",
         "if x > n { n = x }", "if x == 1 { n = 4 }", "if x > 1 { n = 4 } else { n = 5 }", "$l; $l"}}},
      {'g',
       {2, {"n += c * x", "n += 1", "n = max(n, c)", "n += c * c", "if x > 1 { n += c }", "n += c + x"}}},
      {'r',
       {9,
        {"h.sum()", "h.count(2)", "h.max()", "h.min()", "h.size()", "h.largest_set()", "h.highest(1).sum()",
         "(if 1 in h { 1 } else { 0 })", "(if h.all(> 1) { 1 } else { 0 })", "groups(h).size()",
         "first(h, 1)", "first(h, 2) % 2", "(if h.all(< 3) { h.map(x => [5, 6][x]).sum() } else { 0 })",
         "{ var n = 0; for x in h { $l }; n }", "{ var n = 1; for x in h { $l }; n }",
         "{ var n = 0; for (x, c) in groups(h) { $g }; n }", "$r + $r"}}},
      {'c', goOn}};
  expectAgreementOn({grammar,
                     R"(
    fn first(xs, y) { for x in xs { if x <= y { return if y == 1 { 7 } else { x } } }; 0 }
    var bag = pool(1, 1, 2, 3, 3)
    var t = 0
    var h = $s
    while t < 2 and $c { t += 1; $a }
    maximize $r
    output $r as "x"
  )",
                     {"is kept up to date"},
                     25});
}

TEST(TellingApart, AlikeCards) {
  const Grammar grammar{
      {'s', {2, {"pool(cards)", "deck(cards)"}}},
      {'a',
       {2,
        {"h.add(d.draw())", "t += d.draw().rank % 2", "let c = d.draw(); if $t { h.add(c) }",
         "let c = d.draw(); if $c { t += c.rank }", "let c = d.draw(); if $t { t += c.rank }",
         "top = d.draw()", "d.put_on_top(d.draw()); if d.size() > 1 and $c { h.add(d.draw()) }",
         "t += d.peek().rank % 2", "d.put_on_bottom(d.draw(2)); h.add(d.draw_bottom())", "row.add(d.draw())",
         "h = h.plus(d.draw(1))", "h.add(top)", "let c = d.draw(); if c in h { t += 1 }",
         "h = h.filter(c => $t); h.add(d.draw())"}}},
      {'t',
       {3,
        {"c.rank > 1", "c.rank != 2", "c.suit == 1", "c.rank == 1 and c.suit == 2", "c == cards[2]",
         "c.name == \"a\"", "c.rank == t"}}},
      {'r',
       {3,
        {"h.size()",
         "top.rank",
         "t",
         "h.count(c => $t)",
         "h.count(c => $t)",
         "row.count(c => $t)",
         "(if h.any(c => $t) { 1 } else { 0 })",
         "h.map(c => c.rank).largest_set()",
         "h.largest_set()",
         "h.max().suit",
         "h.min().rank",
         "h.ranked()[1].rank % 2",
         "h.distinct().size()",
         "h.count(cards[1])",
         "h.highest(1).count(c => $t)",
         "h.filter(c => $t).size()",
         "{ var n = 0; for c in h { n = 2 * n + (if $t { 1 } else { 0 }) }; n }",
         "{ var n = 0; for c in h { if $t { n += 1 } }; n }",
         "row.sorted().index_of(c => $t)",
         "$r + 3 * $r"}}},
      {'c', goOn}};
  expectAgreementOn({grammar,
                     R"(
    struct Card { rank: Int, suit: Int, name: Text }
    let cards = [Card(rank: r, suit: s, name: if r == s { "a" } else { "b" }) for r in 1..3 for s in 1..2]
    var d = $s
    var t = 0
    var top = cards[1]
    var row: [Card] = []
    var h = d.draw(1)
    for turn in 1..2 { if $c { $a } }
    maximize $r
    output $r as "x"
  )",
                     {"of card apart"},
                     20});
}

TEST(TellingApart, LikePlaces) {
  const Grammar grammar{
      {'s', {3, {"[0, 0, 0]", "[2, 0, 1]", "[1, 2, 1]"}}},
      {'i',
       {5,
        {"d3", "d(xs.size())", "d2", "d(xs.indices())", "1 + d2", "d{1, 1, 2, 3}", "d{1, 3}", "2",
         "if chance(25%) { 1 } else { 1 + d2 }", "d([j for j in xs.indices() if xs[j] < 3])",
         "d([j for j in xs.indices() if j != 2])", "max(d2, 2) + d2 - 1", "k"}}},
      {'u',
       {3,
        {"xs[i] += 1", "xs[i] = 2", "t += xs[i]; xs[i] = 0", "xs[i] += 1; t += i",
         "xs[i] += 1; if i == 1 { t += 1 }", "if xs[i] > 0 { xs[i] -= 1 }", "xs[i] += d2; $u",
         "if $c { xs[i] += 1 }", "xs[i] += 1; if $r > 2 { xs[i] = 0 }", "old = xs; xs[i] += 1",
         "xs[i] += old[i]", "for n in 1..xs[i] { xs[i] += n }", "xs.remove_at(i); xs.add(1)"}}},
      {'a', {1, {"let i = $i; $u", "let i = $i; $u", "let i = $i; $u; $w", "$w"}}},
      {'w',
       {2,
        {"for j in xs.indices() { xs[j] += xs[j] % 2 }", "xs = xs.map(x => x + 1)",
         "for j in xs.indices() { xs[j] += j }", "for j in xs.indices() { xs[j] += xs.sum() }", "t += $r"}}},
      {'r',
       {7,
        {"xs.max()", "xs.count(> 1)", "xs.min()", "(if xs.all(> 0) { 1 } else { 0 })", "xs.sorted()[2]", "t",
         "xs.map(x => x * x).sum()", "xs[1]", "xs.index_of(1)", "xs.filter(> 0).first(default: 0)",
         "old.max()", "{ var n = 0; for x in xs { n = 2 * n + x }; n }", "xs[d3]", "$r + 3 * $r"}}},
      {'c', goOn}};
  expectAgreementOn({grammar,
                     R"(
    let k = d2
    var t = 0
    var xs = $s
    var old = xs
    var turn = 0
    while turn < 2 and $c { turn += 1; $a }
    maximize $r
    output $r as "x"
  )",
                     {"treat its places alike"},
                     35});
}

TEST(TellingApart, LikeValues) {
  const Grammar grammar{
      {'s', {3, {"[3]", "pool(2)", "[d2]", "pool(1, 3, 3)"}}},
      {'i', {4, {"d3", "d4", "d{1, 1, 2, 3}", "if chance(25%) { d2 } else { 2 + d2 }", "k", "2d2.sum()"}}},
      {'u',
       {3,
        {"if x not in seen { seen.add(x) }", "if x in seen { t += 1 }; seen.add(x)",
         "seen.add(x); t += seen.count(x)", "if x in seen { t += x }; seen.add(x)",
         "if x in seen and x > 1 { t += 1 }; seen.add(x)", "if seen.any(> x) { t += 1 }; seen.add(x)",
         "if x not in seen and $c { seen.add(x) }", "if x in seen { seen.remove(x) } else { seen.add(x) }",
         "if x in old { t += 1 }; old = seen; $u",
         "if x in seen { t += 1 }; seen.add(x); let kinds = seen.distinct(); if $c { t += kinds.size() }",
         "seen.add(x); if 1 in seen and $c and 2 in seen { t += 1 }"}}},
      {'r',
       {6,
        {"seen.size()", "t", "seen.size() + t", "seen.distinct().size()", "seen.count(> 2)", "seen.count(1)",
         "seen.sum()", "pool(seen).largest_set()", "seen.count(k)", "seen.count(d3 + 0)", "$r + 3 * $r"}}},
      {'c', goOn}};
  expectAgreementOn({grammar,
                     R"(
    let k = d2
    var t = 0
    var seen = $s
    var old = seen
    var turn = 0
    while turn < 3 and $c { turn += 1; let x = $i; $u }
    maximize $r
    output $r as "x"
  )",
                     {"forgets which values"},
                     25});
}

TEST(TellingApart, LargeDiceAsKeys) {
  const Grammar grammar{
      {'u',
       {3,
        {"xs[i] += 1", "if i in seen { t += 1 }; seen.add(i)", "if i not in bag { bag.add(i); t += 1 }",
         "if i > 4 { t += 1 }; $u", "t += i % 2; $u",
         "if turn == 2 { let j = d12; let was = xs[j]; xs[i] += 1; xs[j] += 1 + was }"}}},
      {'r',
       {5,
        {"xs.max()", "t", "seen.distinct().size()", "bag.size()", "xs[3]", "seen.count(5)", "bag.count(2)",
         "t + 3 * $r"}}}};
  expectAgreementOn({grammar,
                     R"(
    var t = 0
    var xs = repeated(0, 10) + [1, 0]
    var seen = [2, 2, 13]
    var bag = pool(3)
    var turn = 0
    while turn < 2 { turn += 1; let i = d12; $u }
    output $r as "x"
  )",
                     {"alike"},
                     15});
}

TEST(TellingApart, ADieInALoopIsANewKeyInEachTurn) {
  Coverage coverage;
  for (const char* rules : {
           R"(var h = repeated(0, 12); h[d12] = 1; let old = h
              for i in 1..d2 { let k = d12; h[k] += old[k] + 1 }
              output h.max() == 1)",
           R"(var seen = []; for i in 1..d1 { seen.add(d12) }; let old = seen; var repeats = 0
              for i in 1..d2 { let k = d12; if k in seen and k not in old { repeats += 1 }; seen.add(k) }
              output repeats > 0)"}) {
    EXPECT_EQ(disagreement(rules, coverage, 10'000), "") << rules;
  }
  EXPECT_EQ(coverage.models, 2U);
}

TEST(TellingApart, LateShuffles) {
  const Grammar grammar{
      {'s', {3, {"shuffled(1..4)", "shuffled([1, 1, 2, 3])", "shuffled([d2, 3, 4])", "shuffled(3d2)"}}},
      {'p', {3, {"s.remove_at(1)", "s.remove_at(s.size())", "s.remove_at(2)", "s[1]", "old.remove_at(1)"}}},
      {'a',
       {4,
        {"t = 2 * t + $p", "if t < 3 { t += $p }", "t += s[2]",
         "for c in s { t = 2 * t + c; if c == 1 { break } }", "while t < 4 and s.size() > 0 { t += 1 + $p }",
         "for i in 1..2 { t = t * s[i] + s[i + 1] }", "for i in 2..t + 3 { t += s[i] * i }",
         "t += s[1..2].sum() + s.size()", "old = s", "s = $s",
         "let c = s[1]; if c > 1 { s.remove_at(1) }; t += c", "for n in 1..t + 2 { t += s[1] }",
         "while t < 3 { var copy = s; t += copy.remove_at(1) }", "if d2 == 1 { $a }"}}}};
  expectAgreementOn({grammar,
                     R"(
    var t = 0
    var s = $s
    var old = s
    $a
    if t > 1 { $a }
    output t
  )",
                     {"is dealt only as far"},
                     25});
}

}  // namespace
}  // namespace oddsworth::testing
