// Finds the loops in which two sides roll at once, as in a mass battle. Each side's rolls may depend on all
// that went before, but not on what the other rolls in the same turn. The turn becomes one stop, whose
// outcomes the engine keeps as a row for each side (engines/exact/exchange.hpp).

#include <algorithm>
#include <set>

#include "engines/plan/outlining.hpp"

namespace oddsworth::plan {
namespace {

class ExchangeFinder {
 public:
  ExchangeFinder(const Function& function, const EffectTable& effects, const Nodes& nodes)
      : function_(function), nodes_(nodes) {
    for (const Node& node : nodes) {
      effects_.push_back(effects.of(function, node));
      free_.push_back(freeValues(function, node));
    }
  }

  /// Gives the new turn and adds its functions, whose numbers start at `first`, or else gives nothing.
  std::optional<Nodes> split(Span span, std::size_t first, std::vector<Function>& added, Exchange& exchange) {
    if (!findSides()) return std::nullopt;
    const auto add = [&](const std::vector<std::size_t>& places, const Ids& inputs, const Ids& results) {
      Nodes body = copies(places);
      body.push_back({Op::Exit, span, results});
      added.push_back(functionOf(function_, body, ir::functionLabel, inputs, kindsOf(function_, results)));
      return static_cast<std::uint32_t>(first + added.size() - 1);
    };
    const auto both = placesWhere([&](std::size_t i) { return sides_[i] >= 0; });
    const auto later = placesWhere([&](std::size_t i) { return sides_[i] == after; });
    const Ids inputs = inputsOf(both);
    const auto positions = [&](const Ids& ids) {
      std::vector<std::size_t> found;
      for (const Id id : ids)
        found.push_back(static_cast<std::size_t>(std::ranges::find(inputs, id) - inputs.begin()));
      return found;
    };
    Ids results;
    auto side = exchange.sides.begin();
    for (const int name : names_) {
      const Marks rolling = findRolling(name);
      const auto roll = placesWhere([&](std::size_t i) { return rolling[i]; });
      const auto apply = placesWhere([&](std::size_t i) { return sides_[i] == name && !rolling[i]; });
      const Ids own =
          resultsOf(placesWhere([&](std::size_t i) { return sides_[i] == name; }), inputsOf(later));
      const Ids hits = resultsOf(roll, joined(inputsOf(apply), own));
      Ids state = inputsOf(apply);
      std::erase_if(state, [&](Id id) { return contains(hits, id); });
      *side++ = {add(roll, inputsOf(roll), hits), add(apply, joined(state, hits), own),
                 positions(inputsOf(roll)), positions(state)};
      results = joined(results, own);
    }
    exchange.function = add(both, inputs, results);
    Nodes turn = copies(placesWhere([&](std::size_t i) { return sides_[i] == before; }));
    turn.push_back(stopNode(StopKind::Summary, span, inputs, results, exchange.function));
    insertNodes(turn, turn.size(), copies(later));
    return turn;
  }

 private:
  using Places = std::vector<std::size_t>;
  static constexpr int before = -1;
  static constexpr int after = -2;

  // Each roll starts a side, and sides that meet become one, until only two are left.
  bool findSides() {
    auto rollsLeft = std::ranges::count(effects_, true, &Effects::random);
    bool isOver = false;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      std::set<int> read;
      for (const Id id : free_[i]) {
        if (makers_.contains(id) && sides_[makers_[id]] != before) read.insert(sides_[makers_[id]]);
      }
      isOver |= effects_[i].isBarrier() && (effects_[i].random || !names_.empty());
      int side = isOver ? after : before;
      if (effects_[i].random) {
        if (isOver) return false;
        --rollsLeft;
        read.insert(static_cast<int>(i));
        names_.insert(static_cast<int>(i));
      }
      if (read.contains(after) ||
          (!effects_[i].random && rollsLeft == 0 && read.size() > 1 && read == names_)) {
        side = after;
      } else if (!isOver && !read.empty()) {
        side = *read.begin();
        std::ranges::replace_if(
            sides_, [&](int other) { return read.contains(other); }, side);
        std::erase_if(names_, [&](int other) { return other != side && read.contains(other); });
      }
      sides_.push_back(side);
      for (const Id id : nodes_[i].results) makers_[id] = i;
    }
    return names_.size() == 2;
  }

  // A side's rolls, what they need, and what follows from them alone. The rest applies that to the state.
  Marks findRolling(int side) const {
    Marks marks(nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) marks[i] = sides_[i] == side && effects_[i].random;
    markNeeded(function_, nodes_, 0, marks);
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const auto isRolled = [&](Id id) { return makers_.contains(id) && marks[makers_.at(id)]; };
      marks[i] = sides_[i] == side && (marks[i] || std::ranges::all_of(free_[i], isRolled));
    }
    return marks;
  }

  template <class Test>
  Places placesWhere(Test test) const {
    Places places;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (test(i)) places.push_back(i);
    }
    return places;
  }

  Nodes copies(const Places& places) const {
    Nodes found;
    for (const std::size_t i : places) found.push_back(nodes_[i]);
    return found;
  }

  Ids inputsOf(const Places& places) const { return freeValues(function_, Region{{}, copies(places)}); }

  Ids resultsOf(const Places& places, const Ids& wanted) const {
    Ids found;
    for (const std::size_t i : places)
      std::ranges::copy_if(nodes_[i].results, std::back_inserter(found),
                           [&](Id id) { return contains(wanted, id); });
    return found;
  }

  const Function& function_;
  const Nodes& nodes_;
  std::vector<Effects> effects_;
  std::vector<Ids> free_;
  std::unordered_map<Id, std::size_t> makers_;
  std::vector<int> sides_;  // By node. A side is named by the place of one of its rolls.
  std::set<int> names_;
};

void findExchangesIn(Plan& plan, const EffectTable& effects, Region& region, std::vector<Function>& added) {
  constexpr std::size_t longestTurn = 500;
  for (Node& node : region.nodes) {
    if ((node.op == Op::Loop || node.op == Op::For) && node.regions[0].nodes.size() <= longestTurn) {
      Exchange exchange;
      Nodes& nodes = node.regions[0].nodes;
      if (auto turn = ExchangeFinder(plan.program.functions[0], effects, nodes)
                          .split(node.span, plan.program.functions.size(), added, exchange)) {
        nodes = std::move(*turn);
        plan.exchanges.push_back(std::move(exchange));
        plan.techniques.push_back(
            {node.span, "works out each side's rolls in a turn apart from the other's"});
        continue;
      }
    }
    // The stops of an open loop are solved together.
    if (node.op == Op::Loop) continue;
    for (Region& inner : node.regions) findExchangesIn(plan, effects, inner, added);
  }
}

}  // namespace

void findExchanges(Program& program, Plan& plan) {
  std::vector<Function> added;
  findExchangesIn(plan, EffectTable(program), program.functions[0].body, added);
  std::ranges::move(added, std::back_inserter(program.functions));
}

}  // namespace oddsworth::plan
