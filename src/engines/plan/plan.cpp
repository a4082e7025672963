#include "engines/plan/plan.hpp"

#include "engines/plan/list_walks.hpp"
#include "engines/plan/telling_apart.hpp"
#include "ir/passes/simplify.hpp"

namespace oddsworth::plan {
namespace {

constexpr int mostGatherings = 6;

Program tidied(const Program& program) { return simplify(program, {}, RollOrder::Free); }

void gatherAll(Program& program) {
  for (int round = 0; round < mostGatherings && gatherReaders(program); ++round) program = tidied(program);
}

void keepOnlyReadings(Program& program, Tactics tactics, Plan& plan) {
  // The solver does not try again after a fault, and a loop that is watched must be one that the play is in.
  const Folding folding{.mayFail = !tactics.forSolver && !tactics.watchLoops};
  for (int round = 0; round < mostReadingRounds; ++round) {
    const Kept kept = keepReadings(program, folding, plan.techniques);
    if (kept == Kept::Nothing) return;
    plan.readsAhead = true;
    program = tidied(program);
    if (kept != Kept::MoreLists) return;
  }
}

void takePoolsApart(Program& program, Tactics tactics, Techniques& techniques) {
  if (holdsAny(program, {Op::PoolAdd, Op::Get}) && reformPools(program)) program = tidied(program);
  if (holdsAny(program, {Op::Rolls, Op::Draw, Op::Normal, Op::Uniform})) gatherAll(program);
  if (expandPoolSums(program)) program = tidied(program);
  if (!holdsAny(program, {Op::Rolls, Op::Draw})) return;
  const auto keepCounts = [&](const ListFacts& facts, Edits& edits) {
    keepNearbyCounts(facts, edits, techniques);
  };
  for (int round = 0; round < mostGatherings && editLists(program, keepCounts); ++round)
    program = tidied(program);
  readPoolsByGroups(program);
  expandPoolSums(program);
  program = tidied(program);
  gatherAll(program);
  if (expandPoolSums(program)) program = tidied(program);
  rollFaceByFace(program, tactics, techniques);
  program = tidied(program);
}

void landFirst(Node& loop) { insertNodes(loop.regions[0].nodes, 0, {stopNode(StopKind::Land, loop.span)}); }

void watchLoops(Program& program) {
  visitProgram(program, [](Node& node) {
    if (node.op == Op::Loop) landFirst(node);
  });
}

void stopAtChance(Program& program) {
  for (Function& function : program.functions) {
    const auto stops = [](const Node& node) {
      return isOneOf(node.op, {Op::Die, Op::Pick, Op::Chance, Op::Decide, Op::DrawOne});
    };
    expandNodes(function, function.body, stops, [](Builder& build, const Node& node) {
      const auto stop = [&](StopKind kind, const Ids& results, std::size_t mark = 0) {
        build.add(stopNode(kind, node.span, node.arguments, results, mark));
      };
      if (node.op == Op::Die) return stop(StopKind::Die, node.results);
      if (node.op == Op::Pick) return stop(StopKind::Pick, node.results);
      if (node.op == Op::Chance) return stop(StopKind::Chance, node.results);
      if (node.op == Op::Decide) return stop(StopKind::Decide, node.results, node.mark());
      const Ids face = part(node.results, 1);
      stop(StopKind::DrawOne, face);
      build.add(
          {Op::PoolAdd, node.span, joined({node.arguments[0], build.whole(-1)}, face), {node.results[0]}});
    });
  }
}

// Whether no turn of the loop can go by without a stop.
bool alwaysStops(const Nodes& nodes, Label loop) {
  for (const Node& node : nodes) {
    if (node.op == Op::Stop) return true;
    if (node.has(PlanRole::MaySummarise) && alwaysStops(node.regions[0].nodes, loop)) return true;
    if (anyNode(node, [&](const Node& inner) { return inner.op == Op::Again && inner.label == loop; })) break;
  }
  return false;
}

// Makes every turn of a loop meet a stop. Its states then advance a turn at a time and merge, and every cycle
// is seen.
void landInLoops(Program& program) {
  for (Function& function : program.functions) {
    visitRegionsInsideOut(function.body, [](Region& region) {
      for (Node& node : region.nodes) {
        if (isLoop(node) && hasStop(node) && !alwaysStops(node.regions[0].nodes, node.label)) landFirst(node);
      }
    });
  }
}

// Adds a stop after each open loop, so that its exits merge before the rest of the play is run.
void landAfterOpenLoops(Region& region) {
  for (std::size_t i = 0; i + 1 < region.nodes.size(); ++i) {
    const bool isOpen =
        anyNode(region.nodes[i], [](const Node& node) { return node.op == Op::Loop && hasStop(node); });
    if (isOpen) insertNodes(region.nodes, i + 1, {stopNode(StopKind::Land, region.nodes[i].span)});
  }
}

void numberStops(Region& region, std::vector<StopSite>& stops, std::vector<Stage>& stages) {
  for (Node& node : region.nodes) {
    const auto first = static_cast<std::uint32_t>(stops.size());
    if (node.op == Op::Stop) {
      siteOf(node).number = first;
      stops.push_back({siteOf(node), node.layout});
      stages.push_back({Stage::Kind::Stop, first, first + 1, {}, node.span});
    } else if (!isLoop(node)) {
      for (Region& inner : node.regions) numberStops(inner, stops, stages);
    } else {
      Stage loop{node.op == Op::Loop ? Stage::Kind::Open : Stage::Kind::Counted, first, first, {}, node.span};
      numberStops(node.regions[0], stops, loop.inside);
      loop.end = static_cast<std::uint32_t>(stops.size());
      if (loop.end != first) stages.push_back(std::move(loop));
    }
  }
}

void addCounter(Function& function, Node& loop, Builder& build) {
  const Ids group = part(loop.regions[0].parameters, 0, firstCarriedParameter(loop));
  Id list = loop.arguments[0];
  if (loop.pools() > 1) {
    const Id empty = build.op(Op::MakeList, {}, Kind::List, {}, Layout::of(kindsOf(function, group)));
    Node merge = build.open(Op::Groups, joined(part(loop.arguments, 0, firstCarriedArgument(loop)), {empty}),
                            build.values({Kind::List}));
    merge.attribute = loop.attribute;
    const Ids item = build.valuesLike(group);
    const Id soFar = function.newValue(Kind::List);
    merge.regions[0].parameters = joined(item, {soFar});
    Builder inside = build.into(merge.regions[0]);
    inside.jump(Op::Again, merge.label, {inside.op(Op::Append, joined({soFar}, item), Kind::List)});
    list = merge.results[0];
    build.add(std::move(merge));
  }
  const Id counter = function.newValue(Kind::Int);
  Region& body = loop.regions[0];
  body.parameters = joined({counter}, part(body.parameters, group.size()));
  Nodes reads;
  for (std::size_t i = 0; i < group.size(); ++i) {
    reads.push_back({Op::Item, loop.span, {list, counter}, {group[i]}, {}, 0, ItemSlot(i)});
  }
  insertNodes(body.nodes, 0, std::move(reads));
  loop.arguments = joined({build.whole(1), build.op(Op::Length, {list})},
                          part(loop.arguments, firstCarriedArgument(loop)));
  loop.op = Op::For;
  loop.attribute = {};
  build.add(std::move(loop));
}

}  // namespace

void countThroughGroups(Function& function, Region& outer, Op held) {
  const auto needsCounter = [&](const Node& node) { return node.op == Op::Groups && holds(node, held); };
  expandNodes(function, outer, needsCounter,
              [&](Builder& build, Node& loop) { addCounter(function, loop, build); });
}

Plan makePlan(const ir::Program& program, Tactics tactics) {
  Plan plan{program};
  Program& made = plan.program;
  Techniques& techniques = plan.techniques;
  const auto step = [&](std::string_view name, auto pass, auto&&... given) {
    pass(made, given...);
    afterPass(name, made);
  };
  if (dealShufflesLate(made, techniques)) made = tidied(made);
  step("mergeAlikeCards", mergeAlikeCards, techniques, nullptr);
  step("takeListsApart", takeListsApart, techniques);
  if (tactics.readsAhead) step("keepOnlyReadings", keepOnlyReadings, tactics, plan);
  // Sorting a list of runners would mix them up with each other.
  const bool isApart = isOneOf(tactics.keeping, {Keeping::Apart, Keeping::ApartInTurn});
  if (!isApart) step("arrangeLikePlaces", arrangeLikeItems, Arranging::Changed, techniques, nullptr);
  if (!tactics.forSolver) step("splitShortLists", splitShortLists, techniques);
  // A roll must not be put off past a choice that may depend on it.
  plan.addsCurves = !tactics.forSolver && tactics.readsAhead && addBellCurves(made, techniques);
  if (plan.addsCurves) made = tidied(made);
  step("takePoolsApart", takePoolsApart, tactics, techniques);
  if (!isApart) step("arrangeLikeItems", arrangeLikeItems, Arranging::All, techniques, nullptr);
  if (tactics.watchLoops) step("watchLoops", watchLoops);
  step("roundContinuousRolls", roundContinuousRolls, techniques);
  const CallGraph calls(made);
  step("stopAtThresholds", stopAtThresholds, tactics, techniques);
  step("splitOffChanges", splitOffChanges);
  step("groupRolls", groupRolls);
  step("compareEarly", compareEarly);
  if (tactics.totals) step("multiplyRolls", multiplyRolls, techniques);
  plan.keeping = tactics.keeping;
  plan.mayHaveParts = mayHaveParts(made);
  if (isApart) step("keepPartsInSight", keepPartsInSight, techniques);
  step("summarise", summarise, tactics, techniques);
  if (tactics.keeping == Keeping::InTwoSides) step("findExchanges", findExchanges, plan);
  step("stopAtChance", stopAtChance);
  step("landInLoops", landInLoops);
  if (!tactics.forSolver) landAfterOpenLoops(made.functions[0].body);
  const bool playKeepsTotals = !tactics.forSolver && !isApart && plan.exchanges.empty();
  if (tactics.totals) step("keepTotalsAside", keepTotalsAside, playKeepsTotals ? 0 : 1, techniques);
  if (isApart) step("addShortcuts", addShortcuts, plan);
  for (Function& function : made.functions) countThroughGroups(function, function.body, Op::Stop);
  afterPass("countThroughGroups", made);

  for (std::size_t f = 0; f < made.functions.size(); ++f) {
    Routine& routine = plan.routines.emplace_back();
    routine.first = static_cast<std::uint32_t>(plan.stops.size());
    numberStops(made.functions[f].body, plan.stops, routine.stages);
    routine.end = static_cast<std::uint32_t>(plan.stops.size());
    routine.recursive = calls.isRecursive(f);
  }
  return plan;
}

}  // namespace oddsworth::plan
