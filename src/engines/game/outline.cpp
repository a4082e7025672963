#include "engines/game/outline.hpp"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "engines/game/position_values.hpp"
#include "engines/game/readings.hpp"
#include "engines/game/told_apart.hpp"
#include "engines/plan/steps.hpp"
#include "ir/analysis/definitions.hpp"
#include "ir/passes/simplify.hpp"
#include "ir/passes/slicer.hpp"

namespace oddsworth::game {
namespace {

using IdSet = std::unordered_set<Id>;

// Finding a subgame takes time that grows with the cube of a region's length.
constexpr std::size_t mostSearched = 20'000'000;
constexpr std::size_t manyOptions = 6;

void addDefined(const Node& node, IdSet& defined) {
  visitNode(node, [&](const Node& inner) {
    defined.insert(inner.results.begin(), inner.results.end());
    for (const Region& region : inner.regions)
      defined.insert(region.parameters.begin(), region.parameters.end());
  });
}

void addSources(const Function& function, const Origins& origins, Id id, Ids& sources, int depth = 0) {
  constexpr int deepest = 12;
  const ir::ValueInfo& info = function.values[id];
  if (info.isConstant || info.kind != Kind::List) return;
  if (info.name != 0) {
    sources.push_back(id);
  } else if (origins[id].node != nullptr && !origins[id].isParameter && depth < deepest) {
    for (const Id source : freeValues(function, *origins[id].node))
      addSources(function, origins, source, sources, depth + 1);
  }
}

// Advice should name the hand, and not the list of its subsets, even where only that list is read again. So
// the variables that the options came from are kept alive until the choice.
Liveness::Needs sourcesOfOptions(const Function& function, const std::vector<Mark>& marks) {
  const Origins origins(function);
  Liveness::Needs needs;
  visitNodes(function.body, [&](const Node& node) {
    if (node.op == Op::Decide && marks[node.mark()].kind == Mark::Kind::Choice)
      addSources(function, origins, node.arguments[0], needs[&node]);
  });
  return needs;
}

// Some neighbouring nodes that might become a subgame.
struct Stretch {
  std::size_t end = 0;
  IdSet defined;
  /// Reads of an item that is the same throughout. The item is then the input, and not its whole list.
  std::vector<const Node*> lookUps;
  Ids inputs;
};

class Cutter {
 public:
  Cutter(const Program& program, Outline& outline)
      : program_(program),
        source_(program.functions[0]),
        effects_(program),
        liveness_(source_, sourcesOfOptions(source_, outline.marks)),
        outline_(outline) {}

  void run() {
    const Nodes& nodes = source_.body.nodes;
    outline_.parts.emplace_back();
    finish(0, copy(nodes, 0, nodes.size(), {}));
  }

 private:
  struct Scope {
    std::uint32_t part = 0;
    const Stretch* stretch = nullptr;
  };

  std::uint32_t addMark(Mark mark) {
    outline_.marks.push_back(std::move(mark));
    return static_cast<std::uint32_t>(outline_.marks.size() - 1);
  }

  static Node decide(std::uint32_t mark, Span span, Ids arguments, Ids results) {
    return {Op::Decide, span, std::move(arguments), std::move(results), {}, 0, MarkNumber(mark)};
  }

  void finish(std::uint32_t part, Nodes nodes) {
    Program made = program_;
    made.functions[0].body.nodes = std::move(nodes);
    outline_.parts[part].plan = plan::makePlan(
        simplify(made, {.unroll = true, .keepsRolledLists = true}, RollOrder::Free), outline_.tactics.plan);
  }

  static Ids madeIn(Scope scope, Ids ids) {
    if (scope.stretch != nullptr)
      std::erase_if(ids, [&](Id id) { return !scope.stretch->defined.contains(id); });
    return ids;
  }

  Nodes copy(const Nodes& nodes, std::size_t from, std::size_t end, Scope scope) {
    Nodes made;
    for (std::size_t i = from; i < end; ++i) {
      const Node& node = nodes[i];
      if (moved_.contains(&node)) continue;
      if (const auto stretch = subgameAt(nodes, i, end, scope)) {
        cut(nodes, i, end, *stretch, scope, made);
        i = stretch->end - 1;
      } else if (node.op == Op::Decide) {
        made.push_back(choice(node, scope));
      } else {
        made.push_back({node.op,
                        node.span,
                        node.arguments,
                        node.results,
                        {},
                        node.label,
                        node.attribute,
                        node.layout,
                        node.type});
        for (const Region& region : node.regions) {
          made.back().regions.push_back(
              {region.parameters, copy(region.nodes, 0, region.nodes.size(), scope)});
        }
      }
    }
    return made;
  }

  Node choice(const Node& node, Scope scope) {
    Mark& mark = outline_.marks[node.mark()];
    mark.part = scope.part;
    const bool onlyPasses = isOneOf(mark.kind, {Mark::Kind::Sight, Mark::Kind::Record}) && !mark.opensScope();
    if (!onlyPasses) mark.live = liveness_.before(node);
    mark.position = node.arguments;
    for (const Id id : madeIn(scope, mark.live)) {
      if (!contains(mark.position, id)) mark.position.push_back(id);
    }
    return decide(node.mark(), node.span, mark.position, node.results);
  }

  Stretch measure(const Nodes& nodes, std::size_t from, std::size_t end) {
    Stretch stretch{end};
    for (std::size_t i = from; i < end; ++i) addDefined(nodes[i], stretch.defined);
    searched_ += stretch.defined.size();
    const auto isOutside = [&](Id id) { return !stretch.defined.contains(id); };
    const auto read = [&](Id id) {
      if (!source_.isConstant(id) && !contains(stretch.inputs, id)) stretch.inputs.push_back(id);
    };
    for (std::size_t i = from; i < end; ++i) {
      visitNode(nodes[i], [&](const Node& node) {
        if (node.op == Op::Get && std::all_of(node.arguments.begin(), node.arguments.end(), isOutside)) {
          stretch.lookUps.push_back(&node);
          return read(node.results[0]);
        }
        for (const Id id : node.arguments) {
          if (isOutside(id)) read(id);
        }
      });
    }
    return stretch;
  }

  bool mayJoin(const Node& node, const Effects& effects) const {
    const auto isMoreThanAChoice = [&](const Node& inner) {
      return inner.op == Op::Earn ||
             (inner.op == Op::Decide && outline_.marks[inner.mark()].kind != Mark::Kind::Choice);
    };
    if (outline_.tactics.hasOwnGoals && anyNode(node, isMoreThanAChoice)) return false;
    const auto staysInPlace = [&](const Node& inner) {
      return inner.op == Op::Decide &&
             std::ranges::count(outline_.tactics.choicesInPlace, outline_.marks[inner.mark()].label) != 0;
    };
    if (!outline_.tactics.choicesInPlace.empty() && anyNode(node, staysInPlace)) return false;
    return !effects.leaves && (ir::traitsOf(node.op) & ir::Leaves) == 0 &&
           (outline_.tactics.subgames == Subgames::Any || !effects.endless);
  }

  bool hasManyFixedOptions(const Node& node) const {
    return node.op == Op::Decide && outline_.marks[node.mark()].kind == Mark::Kind::Choice &&
           !outline_.tactics.hasOwnGoals && source_.isConstant(node.arguments[0]) &&
           toList(source_.values[node.arguments[0]].constant)->length >= manyOptions;
  }

  // The first roll or choice in it.
  const Node* firstStop(const Node& start) const {
    const Node* first = nullptr;
    visitNode(start, [&](const Node& node) {
      if (first != nullptr || !node.regions.empty()) return;
      if (const Effects own = effects_.of(source_, node); own.random || own.chooses) first = &node;
    });
    return first;
  }

  // The longest stretch from here that rolls, chooses, and ignores something that the rest depends on.
  std::optional<Stretch> subgameAt(const Nodes& nodes, std::size_t from, std::size_t limit, Scope scope) {
    if (outline_.tactics.subgames == Subgames::None || searched_ > mostSearched) return std::nullopt;
    if (outline_.tactics.hasOwnGoals && scope.stretch != nullptr) return std::nullopt;
    Effects all;
    std::size_t shortest = 0;
    std::size_t end = from;
    for (; end < limit; ++end) {
      const Effects own = effects_.of(source_, nodes[end]);
      if (!mayJoin(nodes[end], own) || (end == from && !own.random && !own.chooses)) break;
      all |= own;
      if (shortest == 0 && all.random && all.chooses) shortest = end + 1;
    }
    const Node* first = shortest == 0 ? nullptr : firstStop(nodes[from]);
    // A subgame that started with a choice would have the options as an input, and need a copy for each list
    // of them. But where many options are always the same, and only numbers go in, it saves a node for each.
    const bool rollsFirst = first != nullptr && effects_.of(source_, *first).random;
    if (!rollsFirst && (first == nullptr || !hasManyFixedOptions(*first))) return std::nullopt;
    const auto isList = [&](Id id) { return source_.kind(id) == Kind::List; };
    Ids state = liveness_.before(nodes[from]);
    if (scope.stretch != nullptr) {
      std::erase_if(state, [&](Id id) {
        return !scope.stretch->defined.contains(id) && !contains(scope.stretch->inputs, id);
      });
    }
    for (; end >= shortest; --end) {
      Stretch stretch = measure(nodes, from, end);
      const bool ignoresSome =
          std::any_of(state.begin(), state.end(), [&](Id id) { return !contains(stretch.inputs, id); });
      if (ignoresSome && (rollsFirst || std::ranges::none_of(stretch.inputs, isList))) return stretch;
    }
    return std::nullopt;
  }

  void cut(const Nodes& nodes, std::size_t from, std::size_t limit, const Stretch& stretch, Scope scope,
           Nodes& out) {
    const Span span = nodes[from].span;
    Ids results = liveness_.before(nodes[stretch.end]);
    std::erase_if(results,
                  [&](Id id) { return !stretch.defined.contains(id) || contains(stretch.inputs, id); });
    const std::vector<const Node*> readings =
        takeReadings(source_, effects_, liveness_, nodes, stretch.end, limit, results);
    // A look-up that was never going to be reached may now fail. The solver then tries without subgames.
    for (const Node* lookUp : stretch.lookUps) {
      if (moved_.insert(lookUp).second) out.push_back(*lookUp);
    }
    const auto part = static_cast<std::uint32_t>(outline_.parts.size());
    const Ids position = madeIn(scope, liveness_.before(nodes[from]));
    const std::uint32_t mark = addMark({Mark::Kind::Subgame, scope.part, position, part});
    outline_.parts.push_back({{}, mark});
    out.push_back(decide(mark, span, joined(position, stretch.inputs), results));

    Nodes body = copy(nodes, from, stretch.end, {part, &stretch});
    for (const Node* reading : readings) {
      moved_.insert(reading);
      body.push_back(*reading);
    }
    body.insert(body.begin(), decide(addMark({Mark::Kind::Entry, part}), span, {}, stretch.inputs));
    body.push_back(decide(addMark({Mark::Kind::Result, part}), span, results, {}));
    body.push_back({Op::Exit, span});
    finish(part, std::move(body));
  }

  const Program& program_;
  const Function& source_;
  const EffectTable effects_;
  const Liveness liveness_;
  Outline& outline_;
  std::unordered_set<const Node*> moved_;
  std::size_t searched_ = 0;
};

void stopAtEvents(Function& play, Outline& outline) {
  visitNodes(play.body, [&](Node& node) {
    if (node.op == Op::See) {
      outline.marks.push_back({.kind = Mark::Kind::Sight,
                               .label = node.label,
                               .sight = sights::placeOf(node),
                               .seen = node.arguments.size()});
    } else if (node.op == Op::Output && outline.tactics.keepsOutputs) {
      outline.marks.push_back({.kind = Mark::Kind::Record, .site = node.site()});
    } else {
      return;
    }
    node = {Op::Decide, node.span, node.arguments, {}, {}, 0, MarkNumber(outline.marks.size() - 1)};
  });
}

}  // namespace

std::vector<std::uint32_t> Outline::pathTo(std::uint32_t mark) const {
  std::vector<std::uint32_t> path{mark};
  while (marks[path[0]].part != 0) path.insert(path.begin(), parts[marks[path[0]].part].mark);
  return path;
}

Ids Outline::inputsOf(std::uint32_t mark) const {
  Ids inputs;
  for (const std::uint32_t each : pathTo(mark)) inputs = joined(marks[each].position, inputs);
  return inputs;
}

std::uint32_t Outline::markAt(Label label) const {
  return static_cast<std::uint32_t>(std::ranges::find(marks, label, &Mark::label) - marks.begin());
}

Outline makeOutline(const Program& program, const AsWritten& asWritten, const Tactics& tactics) {
  Outline outline{tactics};
  Program made = program;
  Function& play = made.functions[0];
  Settling settling{asWritten, tactics.othersPlay};
  // A player who is held to the defaults is still an opponent, if only that player ever comes to a choice.
  settling.before = [&](Builder& build, const Node& choice) {
    const Id player = choice.arguments[1];
    for (const Slot seat : {1, 2}) {
      const bool isHeld = asWritten.holdsSite(choice.site()) || asWritten.holdsPlayer(seat);
      if (!isHeld || asWritten.players || (asWritten.first && asWritten.second) || play.isConstant(player) ||
          tactics.witnessed[seat == 1 ? 0 : 1])
        continue;
      const auto witness = [&](Builder& inside) {
        inside.add({Op::Decide, choice.span, {player}, {}, {}, 0, MarkNumber(outline.marks.size())});
        outline.marks.push_back({Mark::Kind::Witness});
        return Ids{};
      };
      build.when(build.op(Op::Equal, {player, build.whole(seat)}), witness, {});
    }
  };
  settleChoices(play, settling, [&](Builder& build, const Node& choice) {
    outline.marks.push_back({.label = choice.label, .site = choice.site()});
    return build.op(Op::Decide, choice.arguments, Kind::Int, MarkNumber(outline.marks.size() - 1));
  });
  stopAtEvents(play, outline);
  made = forTheGoal(std::move(made));
  plan::splitOffChanges(made);
  outline.early = earnEarly(made, tactics.earnsAcrossLoops, tactics.earnsInsideRolls);
  made = prune(std::move(made), DeadRolls::Dropped);
  if (holdsAny(made, {Op::Draw, Op::DrawOne, Op::Set, Op::Append, Op::PoolAdd, Op::RemoveAt}))
    findStandIns(made, Liveness(made.functions[0], sourcesOfOptions(made.functions[0], outline.marks)),
                 outline);
  Cutter(made, outline).run();
  return outline;
}

}  // namespace oddsworth::game
