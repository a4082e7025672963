// Takes an accumulator out of a loop's states, such as the damage dealt so far. Each turn starts it from zero
// and reports its gain. Beside each state the engine keeps a dense distribution of the total, which a gain
// only shifts, and a `Collect` brings it back. It fails if totals lie far apart, and the rules are then
// planned again without it.

#include <algorithm>
#include <span>

#include "engines/plan/accumulators.hpp"
#include "engines/plan/outlining.hpp"

namespace oddsworth::plan {
namespace {

Node gainNode(Span span, Id value) { return {Op::AddToTotal, span, {value}}; }

Node collectNode(Span span, Id total) {
  Node stop = stopNode(StopKind::Collect, span, {}, {total});
  siteOf(stop).carriesTotal = true;
  return stop;
}

class TotalKeeper {
 public:
  TotalKeeper(Function& function, Node& loop) : function_(function), loop_(loop) {
    visitNodes(loop.regions[0], [&](const Node& node) {
      if (!node.regions.empty()) inside_.insert(node.label);
    });
    findEndings(loop.regions[0]);
  }

  /// Returns the total's name, or nothing if the loop has none.
  std::optional<std::uint32_t> apply(Nodes& before, Nodes& after) {
    const Accumulators accumulators(loop_, inEndings_);
    std::optional<std::size_t> best;
    Accumulator chosen;
    for (std::size_t i = 0; i < carriedCount(loop_); ++i) {
      if (function_.kind(parameter(i)) != Kind::Int) continue;
      const auto accumulator = accumulators.ofCarried(i, Accumulators::addsInts);
      if (!accumulator || !suits(*accumulator, i) ||
          (best && (gainsVary(chosen) || !gainsVary(*accumulator))))
        continue;
      best = i;
      chosen = *accumulator;
    }
    if (!best) return std::nullopt;
    const std::uint32_t name = function_.values[parameter(*best)].name;
    takeOut(*best, chosen, before, after);
    return name;
  }

 private:
  // The last nodes of a region, from which the loop is sure to be left with nothing more rolled.
  struct Ending {
    Region* region = nullptr;
    std::size_t from = 0;
  };

  Id parameter(std::size_t carried) const {
    return loop_.regions[0].parameters[firstCarriedParameter(loop_) + carried];
  }

  bool mayStay(const Node& node) const {
    std::unordered_set<Label> own;
    return hasStop(node) || anyNode(node, [&](const Node& inner) {
             if (!inner.regions.empty()) own.insert(inner.label);
             if (!isJump(inner) || own.contains(inner.label)) return false;
             // A counted loop also ends by itself, so all its ways to end meet at one `Collect` after it.
             return inside_.contains(inner.label) ||
                    (inner.label == loop_.label && (inner.op == Op::Again || loop_.op != Op::Loop));
           });
  }

  void findEndings(Region& region) {
    std::size_t from = region.nodes.size();
    while (from > 0 && !mayStay(region.nodes[from - 1])) --from;
    if (from < region.nodes.size()) endings_.push_back({&region, from});
    for (std::size_t i = 0; i < region.nodes.size(); ++i) {
      if (i >= from) {
        visitNode(region.nodes[i], [&](const Node& node) { inEndings_.insert(&node); });
        continue;
      }
      for (Region& inner : region.nodes[i].regions) findEndings(inner);
    }
  }

  static Ids membersReadBy(const Ending& ending, const Accumulator& accumulator) {
    Ids read;
    for (std::size_t i = ending.from; i < ending.region->nodes.size(); ++i) {
      visitNode(ending.region->nodes[i], [&](const Node& node) {
        for (const Id id : node.arguments) {
          if (accumulator.members.contains(id) && !contains(read, id)) read.push_back(id);
        }
      });
    }
    return read;
  }

  bool suits(const Accumulator& accumulator, std::size_t carried) const {
    for (std::size_t i = 0; i < carriedCount(loop_); ++i) {
      if (i != carried && accumulator.members.contains(parameter(i))) return false;
    }
    return !accumulator.additions.empty() &&
           std::all_of(endings_.begin(), endings_.end(),
                       [&](const Ending& ending) { return membersReadBy(ending, accumulator).size() <= 1; });
  }

  // A total with varying gains takes more values than a count does, so it is the better one to take out.
  bool gainsVary(const Accumulator& accumulator) const {
    return std::any_of(accumulator.additions.begin(), accumulator.additions.end(), [&](const Node* node) {
      return !function_.isConstant(node->arguments[0]) && !function_.isConstant(node->arguments[1]);
    });
  }

  void takeOut(std::size_t carried, const Accumulator& accumulator, Nodes& before, Nodes& after) {
    const std::uint32_t name = function_.values[parameter(carried)].name;
    // Later ones first, since adding nodes to a region moves the regions inside it.
    for (auto ending = endings_.rbegin(); ending != endings_.rend(); ++ending) {
      const Ids read = membersReadBy(*ending, accumulator);
      if (read.empty()) continue;
      const Id total = function_.newValue(Kind::Int, name);
      Nodes& nodes = ending->region->nodes;
      for (std::size_t i = ending->from; i < nodes.size(); ++i) renameArguments(nodes[i], {{read[0], total}});
      insertNodes(nodes, ending->from, {gainNode(loop_.span, read[0]), collectNode(loop_.span, total)});
    }
    const Id zero = function_.constant(Kind::Int, 0);
    const bool counted = loop_.op != Op::Loop;
    visitRegionsInsideOut(loop_.regions[0], [&](Region& region) {
      for (Node& node : region.nodes) {
        if (node.op == Op::Stop) siteOf(node).carriesTotal = true;
      }
      Node& last = region.nodes.back();
      if (!isJump(last) || last.label != loop_.label || (last.op == Op::Exit && !counted)) return;
      const Id gained = std::exchange(last.arguments[carried], zero);
      if (gained != parameter(carried))
        insertNodes(region.nodes, region.nodes.size() - 1, {gainNode(loop_.span, gained)});
    });
    renameArguments(loop_.regions[0], {{parameter(carried), zero}});
    // The `Land` comes first, to drop any total that an earlier run of this loop did not collect.
    before = {
        stopNode(StopKind::Land, loop_.span),
        gainNode(loop_.span, std::exchange(loop_.arguments[firstCarriedArgument(loop_) + carried], zero))};
    if (counted)
      after = {collectNode(loop_.span, std::exchange(loop_.results[carried], function_.newValue(Kind::Int)))};
  }

  Function& function_;
  Node& loop_;
  std::unordered_set<Label> inside_;
  std::vector<Ending> endings_;
  std::unordered_set<const Node*> inEndings_;
};

// Additions to one number in a row, as in `100d6 + 100d8` or many lines of `x += d6`. The number is a total
// while the rolls between them are made, so that whole rows are added at once.
class Additions {
 public:
  Additions(Function& function, Nodes& nodes, const std::vector<std::uint32_t>& uses, Techniques& techniques)
      : function_(function), nodes_(nodes), uses_(uses), techniques_(techniques) {}

  void keepTotals() {
    Nodes made;
    for (std::size_t next = 0; next < nodes_.size();) {
      made.push_back(std::move(nodes_[next++]));
      const Node& maker = made.back();
      if (maker.results.size() != 1 || (maker.op != Op::Add && !hasStop(maker))) continue;
      const Id start = maker.results[0];
      if (const auto additions = additionsTo(start, next); !additions.empty()) {
        rewrite(start, next, additions, made);
        next = additions.back() + 1;
      }
    }
    nodes_ = std::move(made);
  }

 private:
  // With fewer, making the row and taking it apart again costs more than it saves.
  static constexpr std::size_t fewestSmallRolls = 4;
  // The search for the next roll that is added gives up after so many nodes.
  static constexpr std::size_t furthest = 16;

  static bool isSumOfDice(const Node& node) { return node.op == Op::Stop && kindOf(node) == StopKind::Sum; }

  // A total cannot be carried round a loop that has its own, out of the region, or past a decision.
  static bool mayCarryThrough(const Node& node) {
    std::unordered_set<Label> own;
    return !anyNode(node, [&](const Node& inner) {
      if (!inner.regions.empty()) own.insert(inner.label);
      if (inner.op == Op::Stop) return isOneOf(kindOf(inner), {StopKind::Decide, StopKind::Collect});
      return (isLoop(inner) && hasStop(inner)) || (isJump(inner) && !own.contains(inner.label));
    });
  }

  // Their places, or none if they are not worth it.
  std::vector<std::size_t> additionsTo(Id total, std::size_t from) const {
    std::vector<std::size_t> additions;
    std::size_t rolls = 0;
    std::size_t rollsAdded = 0;
    for (std::size_t i = from; i < std::min(from + furthest, nodes_.size()); ++i) {
      const Node& node = nodes_[i];
      if (uses_[total] != 1 || !mayCarryThrough(node)) break;
      visitNode(node, [&](const Node& inner) {
        rolls += isSumOfDice(inner) ? fewestSmallRolls : inner.op == Op::Stop ? 1 : 0;
      });
      const auto place =
          static_cast<std::size_t>(std::ranges::find(node.arguments, total) - node.arguments.begin());
      if (place == node.arguments.size() || !Accumulators::addsInts(node, place)) continue;
      additions.push_back(i);
      total = node.results[0];
      if (std::exchange(rollsAdded, rolls) < rolls) from = i + 1;
    }
    if (rollsAdded < fewestSmallRolls) additions.clear();
    return additions;
  }

  void rewrite(Id total, std::size_t from, const std::vector<std::size_t>& additions, Nodes& made) {
    const Span span = nodes_[additions.back()].span;
    if (additions.size() > 1)
      techniques_.push_back({span, "ends a run of rolls that are added up as rows of chances"});
    made.push_back(stopNode(StopKind::Land, span));
    made.push_back(gainNode(span, total));
    for (const std::size_t addition : additions) {
      for (; from < addition; ++from) {
        visitNode(made.emplace_back(std::move(nodes_[from])), [](Node& node) {
          if (node.op == Op::Stop) siteOf(node).carriesTotal = true;
        });
      }
      Node& node = made.emplace_back(std::move(nodes_[from++]));
      renameArguments(node, {{total, function_.constant(Kind::Int, 0)}});
      const Id change = function_.newValue(Kind::Int);
      total = std::exchange(node.results[0], change);
      made.push_back(gainNode(span, change));
    }
    made.push_back(collectNode(span, total));
  }

  Function& function_;
  Nodes& nodes_;
  const std::vector<std::uint32_t>& uses_;
  Techniques& techniques_;
};

// Whether one of its stops already carries a total.
bool carriesTotal(const Node& node) {
  return anyNode(node, [](const Node& inner) {
    return inner.op == Op::Stop && std::get<ir::StopSite>(inner.attribute).carriesTotal;
  });
}

void keepTotalsIn(const ir::Rules& rules, Function& function, Region& region,
                  const std::vector<std::uint32_t>& uses, Techniques& techniques) {
  Nodes& nodes = region.nodes;
  Additions(function, nodes, uses, techniques).keepTotals();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    Node& node = nodes[i];
    if (node.regions.empty() || !hasStop(node) || carriesTotal(node)) continue;
    Nodes before;
    Nodes after;
    const auto name = isLoop(node) ? TotalKeeper(function, node).apply(before, after) : std::nullopt;
    if (name) {
      if (*name != 0 && node.op != Op::Groups) {
        techniques.push_back({node.span,
                              "keeps `" + rules.names[*name] + "` out of its states, as it is only added to",
                              rules.names[*name]});
      }
      const std::size_t added = before.size() + after.size();
      insertNodes(nodes, i + 1, std::move(after));
      insertNodes(nodes, i, std::move(before));
      i += added;
    } else if (node.op != Op::Loop) {
      // The stops of an open loop are solved together, so none of them can collect a total for the others.
      for (Region& inner : node.regions) keepTotalsIn(rules, function, inner, uses, techniques);
    }
  }
}

}  // namespace

void keepTotalsAside(Program& program, std::size_t first, Techniques& techniques) {
  for (Function& function : std::span(program.functions).subspan(first))
    keepTotalsIn(*program.rules, function, function.body, countUses(function), techniques);
}

}  // namespace oddsworth::plan
