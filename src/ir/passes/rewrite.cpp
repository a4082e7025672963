#include "ir/passes/rewrite.hpp"

#include <algorithm>
#include <map>

#include "ir/analysis/effects.hpp"
#include "ir/analysis/rolled_lists.hpp"
#include "ir/analysis/shuffles.hpp"
#include "ir/passes/constant_folder.hpp"
#include "ir/passes/constants.hpp"
#include "ir/passes/roll_places.hpp"
#include "support/base/bounds.hpp"
#include "support/base/work.hpp"
#include "support/values/lists.hpp"
#include "support/values/pools.hpp"

namespace oddsworth::passes {
namespace {

// In nodes.
constexpr std::size_t largestLittleInline = 12;
constexpr std::size_t mostInlinedCopies = 50'000;
constexpr std::size_t largestInlinedChoice = 20'000;
constexpr Slot mostUnrolledTurns = 16;
constexpr std::size_t largestUnrolled = 300;
// A loop that records under changing labels is unrolled further, so that each label is worked out alone.
constexpr Slot mostUnrolledOutputs = 256;
constexpr std::size_t largestUnrolledOutputs = 40'000;
constexpr std::size_t largestFunctionToUnroll = 100'000;

std::vector<bool> chooseInlined(const Program& program, const EffectTable& effects,
                                const RewriteOptions& options) {
  const std::size_t count = program.functions.size();
  std::vector<std::size_t> calls(count);
  for (const Function& function : program.functions) {
    visitNodes(function.body, [&](const Node& node) {
      if (node.op == Op::Call) ++calls[node.callee()];
    });
  }
  std::vector<bool> inlined(count);
  std::vector<bool> mustBe(count);
  std::vector<std::size_t> sizes(count);
  const std::function<void(std::size_t)> measure = [&](std::size_t f) {
    if (sizes[f] != 0 || effects.isRecursive(f)) return;
    visitNodes(program.functions[f].body, [&](const Node& node) {
      const std::size_t callee = node.op == Op::Call ? node.callee() : 0;
      if (node.op == Op::Call) measure(callee);
      sizes[f] += node.op == Op::Call && inlined[callee] ? sizes[callee] : 1;
      if (isForTheSolver(node) || (node.op == Op::Call && mustBe[callee])) mustBe[f] = options.keepsChoices;
    });
    if (options.inlinesLittle) {
      const Effects found = effects.ofFunction(f);
      inlined[f] = sizes[f] <= largestLittleInline || (calls[f] == 1 && (found.random || found.isBarrier()));
      return;
    }
    inlined[f] = (mustBe[f] && sizes[f] <= largestInlinedChoice) || calls[f] == 1 ||
                 (sizes[f] <= options.largestSharedInline && sizes[f] * calls[f] <= mostInlinedCopies);
  };
  for (std::size_t f = 1; f < count; ++f) measure(f);
  return inlined;
}

struct Shared {
  const Program& source;
  const RewriteOptions& options;
  Interner& interner;
  EffectTable effects;
  std::vector<bool> inlined;
  std::vector<std::size_t> kept{0};  // The source's functions, in their new order.
  Heap heap{};
  Constants constants{source, options, heap, interner};
};

// Where jumps to one of the source's labels go.
struct Target {
  Label label = 0;
  Target* again = nullptr;  // In an unrolled loop, `Again` leaves the block of this turn.
  std::vector<Ids> exits;
};

// One function of the source, as it is being copied: at the top, or inlined at a call.
struct Frame {
  const Function& source;
  Ids values;
  std::vector<Target*> targets;
  Span call;
  std::int64_t place = 0;  // That of the call, for rolls with none of their own.

  Frame(const Function& function, Span callSpan)
      : source(function), values(function.values.size()), targets(function.labels), call(callSpan) {}
};

class Rewriter {
 public:
  Rewriter(Shared& shared, const Function& source)
      : shared_(shared),
        made_{source.name, {}, source.results},
        folder_(made_, shared.interner, shared.heap) {
    if (shared.options.unroll && shared.options.keepsRolledLists)
      keptLoops_ = RolledLists(source, shared.effects).loops;
    Frame frame(source, {});
    Target target;
    frame.targets[functionLabel] = &target;
    made_.body = copyRegion(frame, source.body);
  }

  Function take() { return std::move(made_); }

 private:
  using Outcome = std::optional<Ids>;  // A node's results, or nothing if it never finishes.

  Ids read(const Frame& frame, const Ids& ids) {
    Ids found;
    found.reserve(ids.size());
    for (const Id id : ids) {
      const ValueInfo& info = frame.source.values[id];
      found.push_back(info.isConstant ? folder_.constant(info.kind, info.constant) : frame.values[id]);
    }
    return found;
  }

  void bind(Frame& frame, Id id, Id value) {
    frame.values[id] = value;
    ValueInfo& info = made_.values[value];
    if (info.name == 0 && !info.isConstant) info.name = frame.source.values[id].name;
  }

  void bind(Frame& frame, const Ids& ids, const Ids& values) {
    for (std::size_t i = 0; i < ids.size(); ++i) bind(frame, ids[i], values[i]);
  }

  Ids fresh(const Frame& frame, const Ids& ids) {
    Ids found;
    found.reserve(ids.size());
    for (const Id id : ids)
      found.push_back(made_.newValue(frame.source.kind(id), frame.source.values[id].name));
    return found;
  }

  Region copyRegion(Frame& frame, const Region& source) {
    const std::size_t mark = folder_.mark();
    Region region{fresh(frame, source.parameters), {}};
    bind(frame, source.parameters, region.parameters);
    region.nodes.reserve(source.nodes.size());
    copyNodes(frame, source, region.nodes);
    folder_.forget(mark);
    return region;
  }

  // Always ends `out` with a node that leaves.
  void copyNodes(Frame& frame, const Region& source, Nodes& out) {
    // With a share for the other passes and the engines, which read all that this one writes.
    constexpr std::uint64_t workOfANode = 100;
    addToWork(workOfANode * source.nodes.size());
    for (const Node& node : source.nodes) {
      keepToBudget(made_.values.size() * sizeof(Node));
      if (isPrimitive(node.op)) {
        const Id result = node.results[0];
        bind(frame, result, folder_.add(headOf(frame, node), frame.source.kind(result), out));
        continue;
      }
      const Outcome results = copy(frame, node, out);
      if (!results) return;
      bind(frame, node.results, *results);
    }
  }

  std::int64_t placeOf(const Frame& frame, const Node& source) const {
    const RollPlaces* places = shared_.options.places;
    const std::int64_t own = places != nullptr ? places->numberOf(source.span) : 0;
    return own != 0 ? own : frame.place;
  }

  // With no results or regions yet.
  Node headOf(const Frame& frame, const Node& source) {
    const bool keepsSpan = frame.call.file == 0 || shared_.source.rules->sources.isUsers(source.span);
    const Span span = keepsSpan ? source.span : frame.call;
    return {source.op,     span,       read(frame, source.arguments), {}, {}, 0, source.attribute,
            source.layout, source.type};
  }

  Outcome copy(Frame& frame, const Node& source, Nodes& out) {
    Node node = headOf(frame, source);
    if (familyOf(node.op) == OpFamily::Chance && node.attribute == Attribute{}) {
      if (const std::int64_t place = placeOf(frame, source); place != 0) node.attribute = RollPlace(place);
    }
    switch (node.op) {
      case Op::Exit:
      case Op::Again: return jump(*frame.targets[source.label], std::move(node), out);
      case Op::Fail: out.push_back(std::move(node)); return std::nullopt;
      case Op::Knob: return constants(frame, source.results, (*shared_.options.knobs)[source.site()]);
      case Op::Scope: return Ids{};
      case Op::Goal:
        if (!shared_.options.keepsChoices) return Ids{};
        break;
      case Op::Call: return call(frame, source, std::move(node), out);
      case Op::Choose:
        if (shared_.options.keepsChoices) break;
        [[fallthrough]];
      case Op::Block: return block(frame, source, source.regions[0], node.span, out);
      case Op::If: return branch(frame, source, std::move(node), out);
      case Op::Show:
        if (shared_.options.events == Events::Dropped) return Ids{};
        break;
      case Op::Rolls:
      case Op::SumOf:
        if (const Outcome results = fewRolls(frame, source, node, out)) return results;
        break;
      case Op::For:
      case Op::Groups:
        if (const auto turns = turnsToUnroll(source, node)) return unroll(frame, source, node, *turns, out);
        break;
      default: break;
    }
    return keep(frame, source, std::move(node), out);
  }

  Ids constants(const Frame& frame, const Ids& results, const std::vector<Slot>& slots) {
    Ids found;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      found.push_back(folder_.constant(frame.source.kind(results[i]), slots[i]));
    }
    return found;
  }

  static Outcome jump(Target& named, Node node, Nodes& out) {
    const bool leavesTurn = node.op == Op::Again && named.again != nullptr;
    Target& target = leavesTurn ? *named.again : named;
    if (leavesTurn) node.op = Op::Exit;
    if (node.op == Op::Exit) target.exits.push_back(node.arguments);
    node.label = target.label;
    out.push_back(std::move(node));
    return std::nullopt;
  }

  Outcome neverFinishes(Span span, Nodes& out) {
    out.push_back(unreachable(made_, shared_.interner, span));
    return std::nullopt;
  }

  Outcome keep(Frame& frame, const Node& source, Node node, Nodes& out) {
    Target target;
    if (!source.regions.empty()) {
      target.label = node.label = made_.newLabel();
      frame.targets[source.label] = &target;
      node.regions.push_back(copyRegion(frame, source.regions[0]));
      frame.targets[source.label] = nullptr;
    }
    node.results = fresh(frame, source.results);
    if (!source.regions.empty() || node.op == Op::Call) {
      if (const std::optional<Outcome> known = workedOut(frame, source, node, out)) return *known;
    }
    folder_.notice(node);
    out.push_back(std::move(node));
    if (source.op == Op::Loop && target.exits.empty()) return neverFinishes(source.span, out);
    return out.back().results;
  }

  // What comes of a node that can be run now.
  std::optional<Outcome> workedOut(const Frame& frame, const Node& source, const Node& node, Nodes& out) {
    std::optional<PlacedFault> fault;
    if (const auto slots = shared_.constants.run(made_, node, shared_.effects, &fault))
      return constants(frame, source.results, *slots);
    if (!fault || !isPreparation(made_, node)) return std::nullopt;
    // It fails in the same way whenever a play gets here, so none of its code is needed.
    out.push_back({Op::Fail, fault->span, {text(fault->fault.message), text(fault->fault.hint.text())}});
    if (fault->fault.cause == Cause::Assertion) out.back().attribute = Failure::Assertion;
    return Outcome();
  }

  Id text(std::string_view letters) {
    List* made = makeText(shared_.heap, letters);
    const Id id = folder_.constant(Kind::List, fromList(shared_.interner.intern(made)));
    shared_.heap.release(made);
    return id;
  }

  // Writes code that leaves by `target`. It gets a `Block` only if it needs one.
  template <class Write>
  Outcome labelled(Target& target, const std::vector<Kind>& kinds, Span span, Nodes& out, Write write) {
    const auto start = static_cast<std::ptrdiff_t>(out.size());
    const std::size_t mark = folder_.mark();
    const auto firstInside = static_cast<Id>(made_.values.size());
    target.label = made_.newLabel();
    write();
    if (target.exits.empty()) return std::nullopt;
    if (target.exits.size() == 1 && isExitTo(out.back(), target.label)) {
      out.pop_back();
      return target.exits[0];
    }
    folder_.forget(mark);
    Node node{Op::Block,   span, {}, Builder(made_, out, span).values(kinds), std::vector<Region>(1),
              target.label};
    node.regions[0].nodes.assign(std::make_move_iterator(out.begin() + start),
                                 std::make_move_iterator(out.end()));
    out.erase(out.begin() + start, out.end());
    // A search that leaves its loop with the answer cannot be worked out apart from the block around it.
    if (std::ranges::count(node.regions[0].nodes, Op::Loop, &Node::op) != 0) {
      if (const auto slots = shared_.constants.run(made_, node, shared_.effects)) {
        Ids found;
        for (std::size_t i = 0; i < kinds.size(); ++i)
          found.push_back(folder_.constant(kinds[i], (*slots)[i]));
        return found;
      }
    }
    out.push_back(std::move(node));
    return merged(target, out.back().results, firstInside);
  }

  // A result for which every exit gives the same outside value is that value.
  Ids merged(const Target& target, Ids results, Id firstInside) const {
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Id first = target.exits[0][i];
      const auto agrees = [&](const Ids& exit) { return exit[i] == first; };
      if ((first < firstInside || made_.isConstant(first)) &&
          std::all_of(target.exits.begin(), target.exits.end(), agrees)) {
        results[i] = first;
      }
    }
    return results;
  }

  Outcome block(Frame& frame, const Node& source, const Region& body, Span span, Nodes& out) {
    Target target;
    frame.targets[source.label] = &target;
    Outcome results = labelled(target, kindsOf(frame.source, source.results), span, out,
                               [&] { copyNodes(frame, body, out); });
    frame.targets[source.label] = nullptr;
    return results;
  }

  Outcome call(Frame& frame, const Node& source, Node node, Nodes& out) {
    const std::size_t index = node.callee();
    if (!shared_.inlined[index]) return keep(frame, source, std::move(node), out);
    if (isPreparation(made_, node)) {
      node.results = fresh(frame, source.results);
      if (const std::optional<Outcome> known = workedOut(frame, source, node, out)) return *known;
    }
    const Function& callee = shared_.source.functions[index];
    Frame inner(callee, node.span);
    inner.place = placeOf(frame, source);
    Target target;
    inner.targets[functionLabel] = &target;
    bind(inner, callee.body.parameters, node.arguments);
    return labelled(target, callee.results, node.span, out, [&] { copyNodes(inner, callee.body, out); });
  }

  Outcome branch(Frame& frame, const Node& source, Node node, Nodes& out) {
    if (const auto holds = folder_.known(node.arguments[0])) {
      return block(frame, source, source.regions[*holds != 0 ? 0 : 1], node.span, out);
    }
    const auto firstInside = static_cast<Id>(made_.values.size());
    Target target{made_.newLabel()};
    node.label = target.label;
    frame.targets[source.label] = &target;
    for (const Region& region : source.regions) node.regions.push_back(copyRegion(frame, region));
    frame.targets[source.label] = nullptr;

    if (target.exits.size() == 1) {
      for (Region& region : node.regions) {
        if (!isExitTo(region.nodes.back(), node.label)) continue;
        // The other branch never comes back, so this one can follow the `If`, with its values in sight.
        Nodes rest = std::exchange(region.nodes, {});
        rest.back().arguments.clear();
        region.nodes.push_back(std::move(rest.back()));
        out.push_back(std::move(node));
        out.insert(out.end(), std::make_move_iterator(rest.begin()), std::make_move_iterator(rest.end() - 1));
        return target.exits[0];
      }
    }
    node.results = fresh(frame, source.results);
    if (target.exits.empty()) {
      out.push_back(std::move(node));
      return neverFinishes(source.span, out);
    }
    Ids results = merged(target, node.results, firstInside);
    if (!selected(node, target, results, out)) out.push_back(std::move(node));
    return results;
  }

  // An `If` that only picks one of two numbers needs no branch.
  bool selected(const Node& node, const Target& target, Ids& results, Nodes& out) {
    for (const Region& region : node.regions) {
      if (region.nodes.size() != 1 || !isExitTo(region.nodes.back(), node.label)) return false;
    }
    std::vector<std::size_t> differing;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i] == node.results[i]) differing.push_back(i);
    }
    if (differing.empty()) return true;
    const std::size_t i = differing[0];
    if (differing.size() > 1 || made_.kind(results[i]) == Kind::List) return false;
    results[i] =
        folder_.add({Op::Select, node.span, {node.arguments[0], target.exits[0][i], target.exits[1][i]}},
                    made_.kind(results[i]), out);
    return true;
  }

  // No dice give an empty pool or zeros, and the sum of one die is that die.
  Outcome fewRolls(Frame& frame, const Node& source, const Node& node, Nodes& out) {
    const Slot count = folder_.known(node.arguments[0]).value_or(-1);
    if (count == 0 && node.op == Op::Rolls) {
      return Ids{folder_.add({Op::MakeList, node.span, {}, {}, {}, 0, {}, node.layout}, Kind::List, out)};
    }
    if (count == 0) return constants(frame, source.results, std::vector<Slot>(source.results.size()));
    if (count != 1 || node.op != Op::SumOf || !shared_.effects.inside(frame.source, source).isHarmless()) {
      return std::nullopt;
    }
    return block(frame, source, source.regions[0], node.span, out);
  }

  // The parameters, before the carried ones, of each turn of a loop whose turns are known and few.
  std::optional<std::vector<Ids>> turnsToUnroll(const Node& source, const Node& node) {
    std::vector<Slot> bounds;
    for (const Id id : part(node.arguments, 0, firstCarriedArgument(node))) {
      if (!made_.isConstant(id)) return std::nullopt;
      bounds.push_back(made_.values[id].constant);
    }
    // A shuffle stays a loop, so that the exact engine can deal it late.
    const auto isAllDealt = [&](Id id) {
      const List* cards = constantList(made_, id);
      return cards != nullptr && cards->length > 1 && poolSize(*cards) == bounds[1];
    };
    if (dealsIntoList(source) && std::ranges::any_of(node.arguments, isAllDealt)) return std::nullopt;
    const bool labelsChange = anyNode(source, [&](const Node& inner) {
      return inner.op == Op::Output && !shared_.source.rules->outputs[inner.site()].labelTypes.empty();
    });
    const auto bySize = static_cast<Slot>((labelsChange ? largestUnrolledOutputs : largestUnrolled) /
                                          sizeOf(source.regions[0]));
    const bool may = shared_.options.unroll && made_.values.size() < largestFunctionToUnroll &&
                     !keptLoops_.contains(&source);
    const Slot most =
        may ? std::clamp<Slot>(bySize, 1, labelsChange ? mostUnrolledOutputs : mostUnrolledTurns) : 1;
    return node.op == Op::For ? counterTurns(bounds[0], bounds[1], most) : groupTurns(bounds, most);
  }

  std::optional<std::vector<Ids>> counterTurns(Slot low, Slot high, Slot most) {
    std::vector<Ids> turns;
    if (high < low) return turns;
    const std::uint64_t last = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    if (last >= static_cast<std::uint64_t>(most)) return std::nullopt;
    for (Slot i = 0; i <= static_cast<Slot>(last); ++i)
      turns.push_back({folder_.constant(Kind::Int, low + i)});
    return turns;
  }

  std::optional<std::vector<Ids>> groupTurns(const std::vector<Slot>& slots, Slot most) {
    std::vector<const List*> pools;
    for (const Slot slot : slots) pools.push_back(toList(slot));
    std::vector<std::size_t> cursors(pools.size());
    std::vector<Slot> counts(pools.size());
    std::vector<Ids> turns;
    while (const Slot* face = nextGroups(pools.data(), cursors.data(), counts.data(), pools.size())) {
      if (static_cast<Slot>(turns.size()) == most) return std::nullopt;
      Ids& turn = turns.emplace_back();
      for (const Kind kind : faceKinds(*pools[0]->layout)) turn.push_back(folder_.constant(kind, *face++));
      for (const Slot count : counts) turn.push_back(folder_.constant(Kind::Int, count));
    }
    return turns;
  }

  Outcome unroll(Frame& frame, const Node& source, const Node& node, const std::vector<Ids>& turns,
                 Nodes& out) {
    const std::vector<Kind> kinds = kindsOf(frame.source, source.results);
    Target whole;
    Outcome results = labelled(whole, kinds, node.span, out, [&] {
      Outcome carried = part(node.arguments, firstCarriedArgument(node));
      for (const Ids& parameters : turns) {
        Target turn;
        whole.again = &turn;
        frame.targets[source.label] = &whole;
        bind(frame, source.regions[0].parameters, joined(parameters, *carried));
        carried = labelled(turn, kinds, node.span, out, [&] { copyNodes(frame, source.regions[0], out); });
        whole.again = nullptr;
        if (!carried) return;
      }
      jump(whole, {Op::Exit, node.span, *carried}, out);
    });
    frame.targets[source.label] = nullptr;
    return results;
  }

  Shared& shared_;
  Function made_;
  Folder folder_;
  std::unordered_set<const Node*> keptLoops_;
};

}  // namespace

Program rewrite(const Program& program, const RewriteOptions& options) {
  Program made{program.rules, {}, {}, program.oracles};
  Shared shared{program, options, addInterner(made), EffectTable(program), {}};
  shared.inlined = chooseInlined(program, shared.effects, options);
  std::map<std::size_t, std::size_t> numbers;
  for (std::size_t next = 0; next < shared.kept.size(); ++next) {
    made.functions.push_back(Rewriter(shared, program.functions[shared.kept[next]]).take());
    visitNodes(made.functions.back().body, [&](Node& node) {
      if (node.op != Op::Call) return;
      const auto [entry, added] = numbers.try_emplace(node.callee(), shared.kept.size());
      if (added) shared.kept.push_back(node.callee());
      node.attribute = Callee(entry->second);
    });
  }
  afterPass("rewrite", made);
  return made;
}

}  // namespace oddsworth::passes
