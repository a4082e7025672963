#include "ir/passes/simplify.hpp"

#include "ir/passes/code_motion.hpp"
#include "ir/passes/copy_propagation.hpp"
#include "ir/passes/list_fusion.hpp"
#include "ir/passes/row_numbers.hpp"
#include "ir/passes/slicer.hpp"

namespace oddsworth::passes {
namespace {

constexpr int mostRounds = 8;
constexpr std::size_t nodesInLongRules = 2500;
// With this many, each round takes as long as a thousand plays. The later rounds would make those only a
// quarter faster, so they are left out.
constexpr std::size_t nodesInAWholeSystem = 15'000;
constexpr int roundsForAWholeSystem = 2;
constexpr std::size_t largestInlineInAWholeSystem = 150;

bool hasFixedLoop(const Program& program) {
  return std::ranges::any_of(program.functions, [](const Function& function) {
    return anyNode(function.body, [&](const Node& node) {
      return isCounted(node) && function.isConstant(node.arguments[0]) &&
             function.isConstant(node.arguments[firstCarriedArgument(node) - 1]);
    });
  });
}

// The end of each round, after `rewrite`. Returns whether another round may find more to do.
bool tidy(Program& made, RollOrder order) {
  bool changed = forwardCopies(made);
  afterPass("forwardCopies", made);
  made = prune(std::move(made), order == RollOrder::Fixed ? DeadRolls::Kept : DeadRolls::Dropped);
  changed |= fusePoolSums(made, order);
  afterPass("fusePoolSums", made);
  return changed;
}

Program settled(const Program& program, RewriteOptions options, RollOrder order, bool fusesFirst,
                int rounds = mostRounds) {
  afterPass("the pass before simplify", program);
  const bool unroll = options.unroll;
  // Much of a long rule set only reads its tables. That is run first, so that it need not be inlined.
  const bool isPrepared = options.preparer != nullptr && !options.inlinesLittle && isLong(program);
  Program made;
  if (isPrepared) {
    RewriteOptions first = options;
    first.unroll = false;
    first.inlinesLittle = true;
    made = prune(rewrite(program, first), DeadRolls::Kept);
  }
  std::size_t sizeBefore = 0;
  for (int round = 0; round < rounds; ++round) {
    // A loop's size is known only once its calls are inlined, and once unrolled it cannot be fused.
    options.unroll = unroll && round > 0 && !fusesFirst;
    made = rewrite(round == 0 && !isPrepared ? program : made, options);
    bool changed = tidy(made, order);
    fusesFirst = fusesFirst && round < mostRounds / 2 && fuseLists(made);
    const std::size_t size = sizeOf(made);
    changed |= fusesFirst || (unroll && (size != sizeBefore || !options.unroll) && hasFixedLoop(made));
    sizeBefore = size;
    if (!changed) break;
  }
  return made;
}

// Each round rewrites the whole program, which is most of the time to compile, so the passes share rounds.
Program forMachine(const Program& program, RewriteOptions options, bool numbersRows) {
  const bool isHuge = isWholeSystem(program);
  if (isHuge) options.largestSharedInline = largestInlineInAWholeSystem;
  Program made =
      settled(program, options, RollOrder::Fixed, true, isHuge ? roundsForAWholeSystem : mostRounds);
  bool changed = expandPoolSums(made);
  if (numbersRows && !isHuge) {
    if (changed) made = rewrite(made, options);
    // Once cards are numbered their names come from a table, so a list of those can be numbered in its turn.
    for (int round = 0; round < 2 && numberRows(made, round > 0); ++round) {
      made = rewrite(made, options);
      changed = true;
    }
    changed |= tabulateByRow(made);
  }
  for (int round = 0; round < (isHuge ? 1 : 2 * mostRounds); ++round) {
    changed |= simplifyLookUps(made);
    afterPass("simplifyLookUps", made);
    changed |= fuseLists(made);
    if (!changed) break;
    made = rewrite(made, options);
    changed = tidy(made, RollOrder::Fixed);
  }
  return made;
}

}  // namespace

Program lowerForMachine(const Program& program, RewriteOptions options) {
  options.inlinesLittle = true;
  Program made = prune(rewrite(program, options), DeadRolls::Kept);
  return expandPoolSums(made) ? rewrite(made, options) : made;
}

bool isWholeSystem(const Program& program) { return sizeOf(program) > nodesInAWholeSystem; }

bool isLong(const Program& program) { return sizeOf(program) > nodesInLongRules; }

Program simplify(const Program& program, RewriteOptions options, RollOrder order) {
  return settled(program, options, order, false);
}

Program simplifyForMachine(const Program& program, const RewriteOptions& options) {
  return forMachine(program, options, false);
}

Program forPlaying(const Program& program, const KnobValues& knobs, Events events, const RollPlaces* places,
                   Preparer* preparer) {
  // A trace shows its lists at every turn and plays only once, so numbering their rows would not pay.
  Program made =
      forMachine(program, {&knobs, events, true, false, places, preparer}, events == Events::Dropped);
  const auto onEach = [&](std::string_view name, auto pass) {
    for (Function& function : made.functions) pass(function);
    afterPass(name, made);
  };
  onEach("hoistFromLoops", [](Function& function) { hoistFromLoops(function, proveLookUps(function)); });
  onEach("storeOnlyChanges", storeOnlyChanges);
  made = prune(rewrite(made, {.events = events, .places = places, .runsConstants = false}), DeadRolls::Kept);
  const EffectTable effects(made);
  onEach("shareWithLoops", [&](Function& function) { shareWithLoops(function, effects); });
  onEach("skipIdleLoops", [&](Function& function) { skipIdleLoops(function, effects); });
  onEach("sinkToUses", [&](Function& function) { sinkToUses(function, effects); });
  return made;
}

}  // namespace oddsworth::passes
