#include "engines/exact/apart.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <unordered_map>

#include "engines/exact/varied_ops.hpp"
#include "ir/analysis/patterns.hpp"

namespace oddsworth::exact {
namespace {

using ir::Op;
using Products = std::vector<Product>;

// The work that it may do on trust. It earns more for each state that a product stands for, which the usual
// engine would have to find once, and may have to visit in each turn.
constexpr double workOnTrust = 100'000;
constexpr double workToFind = 50;
constexpr double workToVisit = 2;
constexpr std::size_t mostProducts = 50'000;
constexpr std::size_t mostProductsInATurn = 2'000;
constexpr std::size_t mostFactorRows = 1 << 22;
// It gives up after so many turns that have more than a few rows, and no two factors.
constexpr int mostTurnsInVain = 8;
constexpr std::size_t fewRows = 30;
constexpr int mostOpenTurns = 20'000;
// Of what a loop may leave unresolved, for a part that keeps getting another go.
constexpr double shareCutInATurn = 1e-3;
// A roll that asks only so much of a factor is made apart from it, once for each answer.
constexpr std::size_t mostAnswers = 8;
// A lighter product is left unresolved, as its factors could not be scaled to add up to 1.
constexpr double lightest = 1e-280;

// When each value is last needed, on a clock that ticks at the start and the end of each node.
class Lifetimes {
 public:
  explicit Lifetimes(const ir::Function& function)
      : born_(function.values.size()), last_(function.values.size()) {
    scan(function.body);
  }

  struct Times {
    std::uint32_t start = 0;
    std::uint32_t end = 0;
  };
  Times of(const ir::Node& node) const { return times_.at(&node); }
  bool endsAt(ir::Id id, const ir::Node& node) const { return last_[id] == of(node).start; }
  void forget(Product& product, std::uint32_t now) const {
    std::erase_if(product.values, [&](const auto& value) { return last_[value.first] <= now; });
  }

 private:
  void scan(const ir::Region& region) {
    for (const ir::Id id : region.parameters) born_[id] = now_;
    for (const ir::Node& node : region.nodes) {
      const std::uint32_t start = ++now_;
      for (const ir::Id id : node.arguments) {
        last_[id] = now_;
        // A value from outside a loop is needed until the loop is over.
        const auto loop =
            std::ranges::find_if(loops_, [&](const auto& each) { return each.first > born_[id]; });
        if (loop != loops_.end()) loop->second.push_back(id);
      }
      if (ir::isLoop(node)) loops_.emplace_back(start, ir::Ids{});
      for (const ir::Region& inner : node.regions) scan(inner);
      times_[&node] = {start, ++now_};
      if (ir::isLoop(node)) {
        for (const ir::Id id : loops_.back().second) last_[id] = now_;
        loops_.pop_back();
      }
      for (const ir::Id id : node.results) born_[id] = now_;
    }
  }

  std::vector<std::uint32_t> born_;
  std::vector<std::uint32_t> last_;
  std::vector<std::pair<std::uint32_t, ir::Ids>> loops_;
  std::unordered_map<const ir::Node*, Times> times_;
  std::uint32_t now_ = 0;
};

// The values that a loop carries which may say whose turn it is: they pick things out, and are not amounts.
ir::Ids findTurnMarkers(const ir::Function& function, const ir::Node& loop) {
  ir::Ids picking;
  ir::Ids amounts;
  visitNodes(loop.regions[0], [&](const ir::Node& node) {
    const ir::Ids& given = node.arguments;
    const bool hasConstant = std::ranges::any_of(given, [&](ir::Id id) { return function.isConstant(id); });
    if (isOneOf(node.op, {Op::If, Op::Select, Op::Not})) picking.push_back(given[0]);
    if (ir::isOnOneSlot(node.op)) picking.push_back(given[1]);
    if (isOneOf(node.op, {Op::Equal, Op::NotEqual}) && hasConstant)
      picking.insert(picking.end(), given.begin(), given.end());
    if (isOneOf(node.op, {Op::Add, Op::Subtract}) && !hasConstant)
      amounts.insert(amounts.end(), given.begin(), given.end());
  });
  ir::Ids markers = loop.regions[0].parameters;
  std::erase_if(markers, [&](ir::Id id) {
    return function.kind(id) != Kind::Int || !ir::contains(picking, id) || ir::contains(amounts, id);
  });
  return markers;
}

class ApartPlay {
 public:
  explicit ApartPlay(Engine<double>& engine)
      : engine_(engine),
        meter_(engine.meter()),
        stepper_(engine.stepper()),
        function_(stepper_.plan().program.functions[0]),
        lifetimes_(function_),
        ops_(function_, stepper_.interner()),
        targets_(function_.labels),
        mostAllowed_((meter_.mostWork() - std::min(meter_.work(), meter_.mostWork())) / 2 + 1) {
    for (const ir::ValueInfo& value : function_.values)
      constants_.push_back(value.isConstant ? stepper_.interner().intern(value.kind, value.constant) : 0);
    allowFor(0);
  }

  Outcomes<double> play() {
    try {
      run(function_.body, Products(1));
    } catch (const WrongPlan&) {
      throw WrongPlan{isOutOfStep_};
    }
    if (math::isPossible(unresolved_))
      unresolved_ = std::max(unresolved_, std::numeric_limits<double>::min());
    Outcomes<double> made{{}, unresolved_};
    for (auto& [site, kept] : records_) made.records.push_back(std::move(kept.rows));
    return made;
  }

 private:
  using Values = VariedOps::Values;

  // The products that have jumped to a label.
  struct Target {
    const ir::Node* node = nullptr;
    Products exits;
    Products agains;
    std::optional<ir::Node> shortcut;
  };
  struct Rota {
    ir::Node markers;  // They are its arguments.
    double faint = 0;
    std::vector<Slot> whose{};
    std::map<std::vector<Slot>, Products> waiting{};
  };
  struct Recorded {
    KeyTable keys;
    Outcomes<double>::Records rows;
  };

  // Half of what the meter has left is kept for the usual engine.
  void allowFor(double statesSaved) {
    mostSaved_ = std::max(mostSaved_, statesSaved);
    allSaved_ += std::max(0.0, statesSaved);
    const auto wanted = static_cast<std::uint64_t>(std::min(
        workOnTrust + workToFind * mostSaved_ + workToVisit * allSaved_, static_cast<double>(mostAllowed_)));
    if (wanted > allowed_) engine_.allow(wanted - std::exchange(allowed_, wanted));
  }

  Values read(const Product& product, const ir::Ids& ids) {
    Values found;
    for (const ir::Id id : ids) {
      const auto held = std::ranges::find(product.values, id, &std::pair<ir::Id, Varied>::first);
      found.push_back(function_.isConstant(id)
                          ? Varied::known(constants_[id], function_.kind(id) == Kind::List)
                          : product.settled(held->second));
      meter_.spend(2 + found.back().parts.size() / 2);
    }
    return found;
  }

  static void bind(Product& product, const ir::Ids& ids, Values values) {
    for (std::size_t i = 0; i < values.size(); ++i) product.values.emplace_back(ids[i], std::move(values[i]));
  }

  void keep(Product product, Products& among) {
    if (product.weight < lightest) {
      unresolved_ += product.weight;
      return;
    }
    if (among.size() == mostProducts) throw WrongPlan{};
    among.push_back(std::move(product));
  }

  // Gives each product to `work` with the node's arguments. One for which that is false is split, and tried
  // again.
  template <class Work>
  void forEach(Products& products, const ir::Node& node, Work work) {
    Products waiting = std::exchange(products, {});
    while (!waiting.empty()) {
      Product product = std::move(waiting.back());
      waiting.pop_back();
      meter_.spend(4);
      Values given = read(product, node.arguments);
      const auto isLoose = [&](const Varied& value) {
        return value.form == Varied::Form::Column && product.factors[product.factorOf(value)].isLoose;
      };
      // A number that is being put in a list is about to replace the one that it came from.
      if (node.op != Op::Set && node.op != Op::Append && std::ranges::any_of(given, isLoose)) {
        product.tidy();
        given = read(product, node.arguments);
      }
      if (work(product, given)) continue;
      for (Product& piece : product.split(ops_.wanted())) {
        meter_.spend(16 + 2 * (piece.values.size() + piece.factors.size()));
        keep(std::move(piece), waiting);
      }
    }
  }

  void run(const ir::Region& region, Products products) {
    for (const ir::Node& node : region.nodes) {
      if (products.empty()) return;
      if (ir::isJump(node)) return jump(node, std::move(products));
      const Lifetimes::Times times = lifetimes_.of(node);
      if (!node.regions.empty()) {
        targets_[node.label].node = &node;
        takeShortcut(node, products);
        enter(node, times, std::move(products));
        products = std::exchange(targets_[node.label].exits, {});
        continue;
      }
      if (node.op == Op::Stop) mergeProducts(products, meter_);
      forEach(products, node, [&](Product& product, Values& given) {
        if (!step(product, node, given)) return false;
        lifetimes_.forget(product, times.end);
        keep(std::move(product), products);
        return true;
      });
    }
  }

  bool step(Product& product, const ir::Node& node, Values& given) {
    if (node.op == Op::Output) return record(product, node.site(), given);
    if (node.op == Op::Stop || node.op == Op::Call) return roll(product, node, given);
    if (!ir::isPrimitive(node.op)) throw WrongPlan{};
    const auto endsHere = [&](ir::Id id) { return lifetimes_.endsAt(id, node); };
    std::optional<Varied> result;
    if ((node.op == Op::Add || node.op == Op::Subtract) && std::ranges::all_of(node.arguments, endsHere))
      result = product.useUpInSum(given[0], given[1], node.op == Op::Subtract, ops_.isPastLoops);
    if (!result) result = ops_.apply(product, node, std::move(given));
    if (result) product.values.emplace_back(node.results[0], std::move(*result));
    return result.has_value();
  }

  void jump(const ir::Node& node, Products products) {
    if (node.label == ir::functionLabel) return;
    Target& target = targets_[node.label];
    for (Product& product : products) {
      Values given = read(product, node.arguments);
      if (node.op == Op::Exit) {
        leave(*target.node, std::move(product), std::move(given));
      } else {
        goRound(*target.node, std::move(product), std::move(given));
      }
    }
  }

  void leave(const ir::Node& node, Product product, Values results = {}) {
    bind(product, node.results, std::move(results));
    lifetimes_.forget(product, lifetimes_.of(node).end);
    keep(std::move(product), targets_[node.label].exits);
  }

  static ir::Ids carriedBy(const ir::Node& loop) {
    return ir::part(loop.regions[0].parameters, ir::firstCarriedParameter(loop));
  }

  void goRound(const ir::Node& loop, Product product, Values carried) {
    lifetimes_.forget(product, lifetimes_.of(loop).end - 1);
    bind(product, carriedBy(loop), std::move(carried));
    keep(std::move(product), targets_[loop.label].agains);
  }

  // Lets the machine run a node that rolls nothing, for those products in which it reads only one factor. A
  // search of a table would otherwise split them at each step.
  void takeShortcut(const ir::Node& node, Products& products) {
    const auto shortcut = stepper_.plan().shortcuts.find(node.label);
    if (shortcut == stepper_.plan().shortcuts.end()) return;
    std::optional<ir::Node>& call = targets_[node.label].shortcut;
    if (!call)
      call = ir::Node{Op::Call, node.span, freeValues(function_, node), node.results,
                      {},       0,         ir::Callee(shortcut->second)};
    const bool makesList = std::ranges::count(kindsOf(function_, node.results), Kind::List) != 0;
    for (Product& product : std::exchange(products, {})) {
      product.tidy();
      const Values given = read(product, call->arguments);
      std::optional<std::size_t> factor;
      const bool fits = std::ranges::all_of(given, [&](const Varied& value) {
        if (value.form != Varied::Form::Column) return value.isKnown();
        const std::size_t own = product.factorOf(value);
        return !makesList && std::exchange(factor, own).value_or(own) == own;
      });
      if (fits) {
        addOutcomes(product, *call, given);
        leave(node, std::move(product));
      } else {
        products.push_back(std::move(product));
      }
    }
  }

  void enter(const ir::Node& node, Lifetimes::Times times, Products products) {
    if (node.op == Op::Block) return run(node.regions[0], std::move(products));
    if (!isOneOf(node.op, {Op::If, Op::Loop, Op::For})) throw WrongPlan{};
    // By the condition of an `If`, or the bounds of a `For`.
    std::map<std::vector<Slot>, Products> cases;
    const std::size_t fixed = node.op == Op::If ? 1 : ir::firstCarriedArgument(node);
    forEach(products, node, [&](Product& product, Values& given) {
      std::vector<Slot> key;
      for (std::size_t i = 0; i < fixed; ++i) {
        if (!ops_.pin(product, given[i])) return false;
        key.push_back(given[i].slot);
      }
      given.erase(given.begin(), given.begin() + static_cast<std::ptrdiff_t>(fixed));
      lifetimes_.forget(product, times.start);
      if (node.op != Op::If) bind(product, carriedBy(node), std::move(given));
      keep(std::move(product), cases[key]);
      return true;
    });
    for (auto& [key, alike] : cases) {
      if (node.op == Op::If) {
        run(node.regions[key[0] != 0 ? 0 : 1], std::move(alike));
      } else {
        repeat(node, key, std::move(alike));
      }
    }
  }

  void repeat(const ir::Node& loop, const std::vector<Slot>& bounds, Products products) {
    const bool rolls = holds(loop, Op::Stop);
    const bool wasPastLoops = std::exchange(ops_.isPastLoops, ops_.isPastLoops && !rolls);
    const bool isWhole = wasPastLoops || loop.op == Op::Loop;
    // In a loop that only looks at things, what is merged is mostly split again.
    std::size_t worthMerging = 2 * products.size() + mostAnswers;
    const auto turn = [&](std::optional<Slot> counter) {
      if (!rolls && products.size() > worthMerging) {
        mergeProducts(products, meter_);
        worthMerging = 2 * products.size() + mostAnswers;
      }
      for (Product& product : products) {
        if (counter) product.values.emplace_back(loop.regions[0].parameters[0], Varied::known(*counter));
      }
      run(loop.regions[0], std::move(products));
      products = std::exchange(targets_[loop.label].agains, {});
      return rolls ? settle(products, isWhole) : 0;
    };
    if (rolls) settle(products, isWhole);
    if (loop.op == Op::For) {
      for (Slot counter = bounds[0]; counter <= bounds[1] && !products.empty(); ++counter) {
        turn(counter);
        if (counter == bounds[1]) break;
      }
      for (Product& product : products) {
        Values results = read(product, carriedBy(loop));
        leave(loop, std::move(product), std::move(results));
      }
    } else {
      const ir::Ids markers = rolls ? findTurnMarkers(function_, loop) : ir::Ids{};
      const bool takesTurns = !markers.empty() && stepper_.plan().keeping == plan::Keeping::ApartInTurn;
      const double allowed = engine_.tolerance() * weightOf(products);
      Rota rota{{.arguments = markers}, allowed * shareCutInATurn};
      std::size_t rowsBefore = 0;
      for (int turns = 0;; ++turns) {
        if (takesTurns && takeNext(rota, products)) settle(products, isWhole);
        if (products.empty()) break;
        if (turns == mostOpenTurns) throw WrongPlan{};
        isOutOfStep_ = isOutOfStep_ || differIn(products, markers);
        const std::size_t rows = turn({});
        double left = weightOf(products);
        for (const auto& [whose, waiting] : rota.waiting) left += weightOf(waiting);
        // While its factors shrink, the loop may be about to end by itself, and then nothing need be cut.
        if (rows < std::exchange(rowsBefore, rows) || left > allowed || left == 0) continue;
        unresolved_ += left;
        break;
      }
    }
    ops_.isPastLoops = wasPastLoops;
  }

  // Where a runner may roll again, plays soon differ in how many moves each has had, and their products in
  // every factor. So those that have passed the turn on wait for the rest. This puts the products among those
  // that wait, and takes out the ones to go next. Returns whether the turn has passed.
  bool takeNext(Rota& rota, Products& products) {
    forEach(products, rota.markers, [&](Product& product, Values& given) {
      std::vector<Slot> whose;
      for (Varied& value : given) {
        if (!ops_.pin(product, value)) return false;
        whose.push_back(value.slot);
      }
      keep(std::move(product), rota.waiting[whose]);
      return true;
    });
    if (auto same = rota.waiting.extract(rota.whose)) {
      if (weightOf(same.mapped()) > rota.faint) {
        products = std::move(same.mapped());
        return false;
      }
      unresolved_ += weightOf(same.mapped());
    }
    if (rota.waiting.empty()) return false;
    rota.whose = std::ranges::max_element(rota.waiting, {}, [](const auto& each) {
                   return weightOf(each.second);
                 })->first;
    products = std::move(rota.waiting.extract(rota.whose).mapped());
    return true;
  }

  bool differIn(const Products& products, const ir::Ids& ids) {
    const Values first = read(products[0], ids);
    return !std::ranges::all_of(first, &Varied::isKnown) ||
           std::ranges::any_of(products, [&](const Product& each) { return read(each, ids) != first; });
  }

  static double weightOf(const Products& products) {
    double weight = 0;
    for (const Product& product : products) weight += product.weight;
    return weight;
  }

  // Between the turns of a loop that rolls. Returns how many rows there are. Parts may look independent in
  // the middle of a larger turn and yet meet before its end, so only `isWhole` turns earn more work.
  std::size_t settle(Products& products, bool isWhole) {
    mergeProducts(products, meter_);
    if (products.size() > mostProductsInATurn) throw WrongPlan{};
    std::size_t allRows = 0;
    for (Product& product : products) {
      double states = 1;
      std::size_t rows = 0;
      for (Factor& factor : product.factors) {
        factor.lasts = true;
        states *= static_cast<double>(factor.size());
        rows += factor.size();
      }
      if (isWhole) allowFor(states - static_cast<double>(rows * products.size()));
      allRows += rows;
    }
    if (isWhole && mostSaved_ == 0 && allRows > fewRows && ++turnsInVain_ > mostTurnsInVain)
      throw WrongPlan{};
    return allRows;
  }

  const Outcomes<double>& outcomesOf(const ir::Node& node, const Slot* arguments) {
    if (node.op == Op::Stop)
      return engine_.outcomesAt(std::get<ir::StopSite>(node.attribute).number, arguments);
    return engine_.summary(static_cast<std::uint32_t>(node.callee()), arguments, node.span);
  }

  // A call that rolls nothing is a roll with one outcome.
  bool roll(Product& product, const ir::Node& node, Values& given) {
    if (!ops_.align(product, given)) return false;
    for (Varied& value : given) {
      if (node.op == Op::Stop && !value.isKnown() && product.columnOf(value).distinct().size() <= mostAnswers)
        return ops_.pin(product, value);
    }
    addOutcomes(product, node, given);
    return true;
  }

  void addOutcomes(Product& product, const ir::Node& node, const Values& aligned) {
    RowReader inputs(product, aligned);
    Vector<std::uint32_t> rows;
    Vector<double> weights;
    std::vector<Vector<Slot>> results(node.results.size());
    for (std::uint32_t row = 0; row < inputs.size(); ++row) {
      const Outcomes<double>& outcomes = outcomesOf(node, inputs.read(row));
      if (math::isPossible(outcomes.endless) || !outcomes.records.empty() || rows.size() > mostFactorRows)
        throw WrongPlan{};
      unresolved_ += outcomes.unresolved * product.weight * inputs.weight(row);
      meter_.spend(1 + outcomes.size() / 4);
      rows.insert(rows.end(), outcomes.size(), row);
      for (std::size_t i = 0; i < outcomes.size(); ++i) {
        weights.push_back(outcomes.weights[i] * inputs.weight(row));
        for (std::size_t k = 0; k < results.size(); ++k) results[k].push_back(outcomes.row(i)[k]);
      }
    }
    if (rows.empty()) throw WrongPlan{};
    if (node.op == Op::Stop)
      engine_.profile().count(std::get<ir::StopSite>(node.attribute).number, inputs.size(), rows.size());
    // Asked first, since new weights end those that `inputs` reads.
    const bool grows = inputs.factor && rows.size() > inputs.size();
    const std::size_t factor = inputs.factor.value_or(product.factors.size());
    if (!inputs.factor) product.factors.emplace_back();
    product.reweigh(factor, rows, std::move(weights));
    product.factors[factor].isLoose |= grows;
    for (std::size_t k = 0; k < results.size(); ++k) {
      const bool isList = function_.kind(node.results[k]) == Kind::List;
      product.values.emplace_back(node.results[k], product.addColumn(factor, std::move(results[k]), isList));
    }
  }

  bool record(Product& product, std::size_t site, Values& given) {
    if (!ops_.align(product, given)) return false;
    auto found = records_.find(site);
    if (found == records_.end())
      found = records_.emplace(site, Recorded{KeyTable(stepper_.recordKinds(site)), {{given.size()}, site}})
                  .first;
    auto& [keys, rows] = found->second;
    RowReader values(product, given);
    meter_.spend(values.size() / 2);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Slot* row = values.read(i);
      const std::uint32_t number = keys.add(row);
      if (number == rows.size()) rows.add(row, 0);
      rows.weights[number] += product.weight * values.weight(i);
    }
    return true;
  }

  Engine<double>& engine_;
  math::Meter& meter_;
  Stepper& stepper_;
  const ir::Function& function_;
  const Lifetimes lifetimes_;
  VariedOps ops_;
  std::vector<Slot> constants_;  // By value, interned.
  std::vector<Target> targets_;  // By label.
  std::map<std::size_t, Recorded> records_;
  double unresolved_ = math::impossible<double>();
  std::uint64_t mostAllowed_;
  std::uint64_t allowed_ = 0;
  double mostSaved_ = 0;
  double allSaved_ = 0;
  int turnsInVain_ = 0;
  bool isOutOfStep_ = false;
};

}  // namespace

Outcomes<double> playApart(Engine<double>& engine) {
  try {
    return ApartPlay(engine).play();
  } catch (const Fault&) {
    throw WrongPlan{};
  } catch (const ir::PlacedFault& placed) {
    // That is no error in a tail which is cut anyway.
    if (placed.fault.tooLarge) throw WrongPlan{};
    throw;
  } catch (const Obstacle& obstacle) {
    if (obstacle.isTooBig()) throw WrongPlan{};
    throw;
  }
}

}  // namespace oddsworth::exact
