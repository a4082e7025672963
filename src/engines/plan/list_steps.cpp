// The order of the rewrites of rolled lists. One often makes work for another, as when the reader of one list
// builds the next, so they take turns until none applies.

#include "engines/plan/list_walks.hpp"
#include "ir/passes/simplify.hpp"

namespace oddsworth::plan {
namespace {

constexpr int mostListRewrites = 40;

// Makes the first that applies.
bool rewriteLists(Program& program, Techniques& techniques) {
  const auto tried = [&](auto rewrite, auto&&... given) {
    return editLists(program, [&](const ListFacts& facts, Edits& edits) { rewrite(facts, edits, given...); });
  };
  if (tried(simplifyListReads) || tried(poolUnorderedLists, false, techniques) || tried(rollLikeDiceTogether))
    return true;
  delayRolledLists(program);
  return tried(joinHands, techniques) || tried(zipRolledLists) || tried(rollAsRead, techniques) ||
         tried(walkRankedLists) || tried(rollSetsOnly, techniques) ||
         tried(poolUnorderedLists, true, techniques) || tried(keepNearbyCounts, techniques) ||
         tried(walkCountedFaces);
}

// Whether there is anything for the rewrites to look at. Most rules have plain pools at most.
bool hasRolledLists(const Program& program, bool& keptLoops) {
  const EffectTable effects(program);
  bool found = false;
  for (const Function& function : program.functions) {
    const RolledLists rolled(function, effects);
    keptLoops = keptLoops || !rolled.loops.empty();
    found = found || !rolled.values.empty();
  }
  return found;
}

}  // namespace

void takeListsApart(Program& program, Techniques& techniques) {
  if (countWhileLoops(program)) program = simplify(program, {}, RollOrder::Free);
  bool keptLoops = false;
  if (!hasRolledLists(program, keptLoops)) return;
  const auto settle = [&] {
    for (int round = 0; round < mostListRewrites && rewriteLists(program, techniques); ++round)
      program = simplify(program, {}, RollOrder::Free);
  };
  settle();
  if (!keptLoops) return;
  program = simplify(program, {.unroll = true}, RollOrder::Free);
  settle();
}

}  // namespace oddsworth::plan
