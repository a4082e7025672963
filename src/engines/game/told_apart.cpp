#include "engines/game/told_apart.hpp"

#include "engines/plan/telling_apart.hpp"
#include "ir/passes/simplify.hpp"

namespace oddsworth::game {
namespace {

std::set<Id> heldAtChoices(const Function& play, const Liveness& liveness) {
  std::set<Id> held;
  visitNodes(play.body, [&](const Node& node) {
    if (node.op != Op::Choose && node.op != Op::Decide) return;
    for (const Id id : liveness.before(node)) held.insert(id);
  });
  return held;
}

}  // namespace

void keepReadingsAtChoices(Program& program, const RewriteOptions& options,
                           const std::set<std::string>& spared) {
  // With secrets, a player is told of their hand as it is.
  if (holdsAny(program, {Op::See}) || !holdsAny(program, {Op::Choose})) return;
  for (int round = 0;
       round < plan::mostReadingRounds && holdsAny(program, {Op::Append, Op::PoolAdd, Op::Concat}); ++round) {
    const Program forGoal = forTheGoal(program);
    const Function& play = forGoal.functions[0];
    plan::Folding choices{false, &play, heldAtChoices(play, Liveness(play))};
    std::erase_if(choices.held,
                  [&](Id id) { return spared.contains(program.rules->names[play.values[id].name]); });
    plan::Techniques unused;
    const plan::Kept kept = plan::keepReadings(program, choices, unused);
    if (kept != plan::Kept::Nothing) program = simplify(program, options, RollOrder::Fixed);
    if (kept != plan::Kept::MoreLists) return;
  }
}

void findStandIns(Program& program, const Liveness& liveness, Outline& outline) {
  const auto isSight = [](const Mark& mark) { return mark.kind == Mark::Kind::Sight; };
  Tactics& tactics = outline.tactics;
  if (!tactics.usesStandIns || tactics.hasOwnGoals || tactics.keepsOutputs ||
      std::ranges::any_of(outline.marks, isSight))
    return;
  plan::StandIns standIns{heldAtChoices(program.functions[0], liveness)};
  plan::Techniques unused;
  plan::mergeAlikeCards(program, unused, &standIns);
  plan::arrangeLikeItems(program, plan::Arranging::All, unused, &standIns);
  outline.standIns = std::move(standIns.oracles);
  // The start of a subgame is a position too, and may hold a loose card, which has no stand-in.
  if (!outline.standIns.empty()) tactics.subgames = Subgames::None;
}

}  // namespace oddsworth::game
