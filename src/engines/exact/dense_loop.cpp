#include "engines/exact/dense_loop.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <span>

#include "engines/exact/row_rolls.hpp"
#include "math/markov/row_chain.hpp"

namespace oddsworth::exact {
namespace {

using math::RowChain;

constexpr std::uint32_t noAxis = UINT32_MAX;
// Running the code on a stretch takes as long as following about this many states one by one.
constexpr std::uint64_t statesWorthAStretch = 4;
// The first rows are short until they have grown, so there is this much benefit of the doubt.
constexpr std::uint64_t stretchesOnTrust = 12'000;
constexpr std::uint32_t mostSampled = 1 << 14;
constexpr std::size_t seedsWorthAnAxis = 64;
constexpr std::size_t mostAxesTried = 2;
constexpr std::uint32_t firstBatchOfRows = 256;
constexpr std::uint32_t rowsOfACountedLoop = 1 << 15;

struct RowsDoNotPay {};

// A column along which the states at a stop may lie in rows.
struct Axis {
  std::uint32_t column = 0;
  Slot step = 0;
  std::uint64_t cost = 0;  // In states that take as long to follow.
};

// Those that look worth trying, best first.
std::vector<Axis> findAxes(const KeyTable& states, const std::vector<Kind>& kinds, math::Meter& meter) {
  constexpr std::uint64_t cellsPerState = 16;
  const std::uint32_t count = std::min(states.size(), mostSampled);
  std::vector<Axis> axes;
  std::vector<Slot> key(kinds.size());
  for (std::uint32_t column = 0; column < kinds.size(); ++column) {
    if (kinds[column] != Kind::Int) continue;
    KeyTable rows(kinds);
    std::vector<std::pair<Slot, Slot>> ends;
    Axis axis{column};
    std::uint32_t seen = 0;
    for (; seen < count && rows.size() * statesWorthAStretch < count; ++seen) {
      states.read(seen, key.data());
      const Slot value = std::exchange(key[column], 0);
      if (!Line{value}.isModest()) break;
      const std::uint32_t row = rows.add(key.data());
      if (row == ends.size()) ends.emplace_back(value, value);
      axis.step = std::gcd(axis.step, value - ends[row].first);
      ends[row] = {std::min(ends[row].first, value), std::max(ends[row].second, value)};
    }
    meter.spend(seen);
    if (seen < count || axis.step == 0 || axis.step > Line::steepest) continue;
    for (const auto& [low, high] : ends)
      axis.cost += statesWorthAStretch + static_cast<std::uint64_t>((high - low) / axis.step) / cellsPerState;
    if (axis.cost < count) axes.push_back(axis);
  }
  std::ranges::stable_sort(axes, {}, &Axis::cost);
  axes.resize(std::min(axes.size(), mostAxesTried));
  return axes;
}

}  // namespace

class DenseLoop {
 public:
  DenseLoop(Run<double>& run, const plan::Stage& loop, std::uint32_t sampled, Axis axis)
      : run_(run),
        engine_(run.engine_),
        loop_(loop),
        stepper_(run.stepper_, engine_.meter()),
        step_(axis.step),
        name_(run.stepper_.shape(sampled).names[axis.column]),
        trust_(stretchesOnTrust + tableAt(run, sampled).keys.size()),
        axes_(loop.end - loop.first, noAxis),
        places_(RowChain::Sinks) {
    // States that are waiting at other stops cannot wait for an axis to reach them, so theirs goes by the
    // name.
    const std::vector<std::uint32_t>& names = run.stepper_.shape(sampled).names;
    const auto rank = std::count(names.begin(), names.begin() + axis.column, name_);
    for (std::uint32_t stop = loop.first; stop < loop.end; ++stop) {
      if (tableAt(run, stop).weights.size() < seedsWorthAnAxis) continue;
      const StopShape& shape = run.stepper_.shape(stop);
      auto before = rank;
      for (std::uint32_t i = 0; i < shape.names.size(); ++i) {
        if (shape.names[i] == name_ && before-- == 0 && shape.kinds[i] == Kind::Int)
          axes_[stop - loop.first] = i;
      }
    }
    axes_[sampled - loop.first] = axis.column;
    chain_.rows.assign(RowChain::Sinks, {0, 0});
  }

  static bool follow(Run<double>& run, const plan::Stage& loop) {
    const plan::Plan& plan = run.stepper_.plan();
    // A failure deep in recursion cannot be taken back.
    if (std::ranges::any_of(plan.routines, &plan::Routine::recursive)) return false;
    std::uint32_t fullest = loop.first;
    for (std::uint32_t stop = loop.first; stop < loop.end; ++stop) {
      if (plan.stops[stop].carriesTotal) return false;
      if (tableAt(run, stop).keys.size() > tableAt(run, fullest).keys.size()) fullest = stop;
    }
    if (loop.kind == plan::Stage::Kind::Counted && holdsOpenLoop(loop)) return false;
    const std::vector<Axis> axes =
        findAxes(tableAt(run, fullest).keys, run.stepper_.shape(fullest).kinds, run.engine_.meter());
    return std::ranges::any_of(axes,
                               [&](Axis axis) { return DenseLoop(run, loop, fullest, axis).attempt(); });
  }

 private:
  // Where a row's states are. Its key is its state at place 0, and then the slope of each column, since a
  // copy of the number goes up with it.
  struct RowPlace {
    std::uint32_t table = 0;
    std::uint32_t index = 0;
    bool isWaiting = false;
    bool isMapped = false;
    std::uint64_t steps = 0;  // That its moves stand for.
  };

  static Run<double>::Table& tableAt(Run<double>& run, std::uint32_t stop) {
    return run.tables_[stop - run.routine_.first];
  }

  static bool holdsOpenLoop(const plan::Stage& stage) {
    return stage.kind == plan::Stage::Kind::Open || std::ranges::any_of(stage.inside, holdsOpenLoop);
  }

  std::uint32_t stopOf(std::uint32_t table) const { return run_.routine_.first + table; }
  bool isInside(std::uint32_t table) const {
    return stopOf(table) >= loop_.first && stopOf(table) < loop_.end;
  }

  bool attempt() {
    try {
      solve();
    } catch (const RowsDoNotPay&) {
      return false;
    } catch (const ir::PlacedFault&) {
      return false;
    } catch (const Obstacle& obstacle) {
      if (obstacle.kind != Obstacle::TooMuchWork) return false;
      report(true);
      throw;
    }
    report(false);
    handOver();
    return true;
  }

  void solve() {
    const double allowed = engine_.tolerance() * takeSeeds();
    const bool isCounted = loop_.kind == plan::Stage::Kind::Counted;
    auto limit =
        static_cast<std::uint32_t>(places_.size()) + (isCounted ? rowsOfACountedLoop : firstBatchOfRows);
    // Once the rest is negligible, one more batch may still show that nothing need be cut.
    for (int negligible = 0; negligible < 2; limit *= 2) {
      // The lowest first, so that a row has all its length before the rows that it leads to are mapped.
      while (!waiting_.empty() && waiting_.top() < limit) {
        const std::uint32_t row = waiting_.top();
        waiting_.pop();
        map(row);
      }
      if (!math::sweepRows(chain_, engine_.tolerance(), engine_.meter())) throw RowsDoNotPay{};
      if (isCounted || waiting_.empty()) return;
      double ahead = 0;
      for (std::size_t row = limit; row < places_.size(); ++row) {
        if (places_[row].isWaiting) ahead += chain_.rows[row].weights.sum();
      }
      negligible += ahead <= allowed ? 1 : 0;
    }
  }

  // Returns their weight.
  double takeSeeds() {
    double weight = 0;
    std::vector<std::pair<RowChain::Move, double>> seeds;
    for (std::uint32_t stop = loop_.first; stop < loop_.end; ++stop) {
      const auto& table = tableAt(run_, stop);
      for (std::uint32_t i = 0; i < table.weights.size(); ++i) {
        if (!math::isPossible(table.weights[i])) continue;
        engine_.meter().spend(2);
        table.keys.read(i, run_.key_.data());
        key_.clear();
        for (std::size_t k = 0; k < table.keys.width(); ++k) key_.push_back({run_.key_[k]});
        seeds.emplace_back(moveTo(stop - run_.routine_.first, key_.data(), 1), table.weights[i]);
        weight += table.weights[i];
      }
    }
    for (const auto& [move, chance] : seeds) *chain_.rows[move.target].at(move.to) = chance;
    return weight;
  }

  // Finds the row's moves afresh, as it is new or has grown.
  void map(std::uint32_t row) {
    const std::uint32_t stop = stopOf(places_[row].table);
    const StopShape& shape = run_.stepper_.shape(stop);
    const Slot low = chain_.rows[row].low;
    const Slot high = chain_.rows[row].high;
    places_[row].isWaiting = false;
    places_[row].isMapped = true;
    const std::uint64_t stepsBefore = steps_;
    readRow(row, origin_);
    arguments_.clear();
    for (const StopShape::Argument& each : shape.arguments)
      arguments_.push_back(each.isConstant ? Line{each.value}
                                           : origin_[static_cast<std::size_t>(each.value)]);
    moves_.clear();
    if (std::ranges::any_of(arguments_, [](Line line) { return line.slope != 0; })) {
      const RowRolls::Stretches& stretches = rolls_.over(engine_, stop, arguments_, step_, low, high);
      for (auto each = std::prev(stretches.upper_bound(low)); each != stretches.end() && each->first <= high;
           ++each) {
        const auto& [first, stretch] = *each;
        roll(stop, stretch.first, stretch.slopes, first, std::max(low, first),
             std::min(high + 1, first + stretch.count));
      }
    } else {
      for (std::size_t i = 0; i < arguments_.size(); ++i) run_.arguments_[i] = arguments_[i].start;
      roll(stop, engine_.outcomesAt(stop, run_.arguments_.data()), {}, low, low, high + 1);
    }
    chain_.rows[row].moves = moves_;
    steps_ -= std::exchange(places_[row].steps, steps_ - stepsBefore);
    engine_.meter().spend(8);
  }

  // For the places from `begin` up to `end`. The outcomes are those at `first`.
  void roll(std::uint32_t stop, const Outcomes<double>& outcomes, const Vector<Slot>& slopes, Slot first,
            Slot begin, Slot end) {
    if (!outcomes.records.empty()) throw RowsDoNotPay{};
    for (const auto& [sink, chance] :
         {std::pair(RowChain::Unresolved, outcomes.unresolved), {RowChain::Endless, outcomes.endless}}) {
      if (math::isPossible(chance)) moves_.push_back({sink, true, false, begin, end - begin, 0, chance});
    }
    key_ = origin_;
    results_.resize(outcomes.width);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      for (Slot place = begin; place < end;) {
        for (std::size_t k = 0; k < key_.size(); ++k)
          key_[k].start = origin_[k].start + origin_[k].slope * place;
        for (std::size_t k = 0; k < outcomes.width; ++k) {
          const Slot slope = slopes.empty() ? 0 : slopes[i * outcomes.width + k];
          results_[k] = {outcomes.row(i)[k] + slope * (place - first), slope};
        }
        const std::uint32_t next = stepper_.resume(stop, key_.data(), results_.data(), end - place);
        const Slot count = arrive(next, place, outcomes.weights[i]);
        place += count;
        steps_ += static_cast<std::uint64_t>(count);
        if (++stretches_ > trust_ + steps_ / statesWorthAStretch) throw RowsDoNotPay{};
      }
    }
  }

  // Writes the moves of the step that has just been taken, and returns how many states they are for.
  Slot arrive(std::uint32_t next, Slot from, double chance) {
    if (next == Stepper::tooLarge) throw RowsDoNotPay{};
    const std::uint32_t table = next == Stepper::finished ? run_.resultsTable() : next - run_.routine_.first;
    const auto visitArrivals = [&](auto visit) {
      visit(table, stepper_.key(), false);
      for (const Stepper::Record& record : stepper_.records())
        visit(run_.recordTable(record.site), stepper_.recorded(record), true);
    };
    Slot count = stepper_.count();
    visitArrivals([&](std::uint32_t into, const Line* key, bool /*copies*/) {
      const std::span<const Line> lines(key, run_.tables_[into].keys.width());
      if (!liesInARow(lines, axisOf(into, key)) && std::ranges::any_of(lines, &Line::slope)) count = 1;
    });
    visitArrivals([&](std::uint32_t into, const Line* key, bool copies) {
      RowChain::Move& move = moves_.emplace_back(moveTo(into, key, count));
      move.copies = copies;
      move.from = from;
      move.chance = chance;
    });
    return count;
  }

  bool liesInARow(std::span<const Line> key, std::uint32_t axis) const {
    return axis != noAxis && key[axis].slope == step_ &&
           std::ranges::all_of(key, [](Line line) { return line.slope == 0 || line.isModest(); });
  }

  // A stop of the loop keeps the first axis that it is given, so that its states meet in the same rows.
  std::uint32_t axisOf(std::uint32_t table, const Line* key) {
    std::uint32_t outside = noAxis;
    std::uint32_t& axis = isInside(table) ? axes_[stopOf(table) - loop_.first] : outside;
    for (std::uint32_t i = 0; axis == noAxis && i < run_.tables_[table].keys.width(); ++i) {
      if (key[i].slope == step_) axis = i;
    }
    return axis;
  }

  // Finds the row of these states, and makes it long enough for them.
  RowChain::Move moveTo(std::uint32_t table, const Line* key, Slot count) {
    const std::size_t width = run_.tables_[table].keys.width();
    if (run_.tables_[table].carriesTotal) throw RowsDoNotPay{};
    const std::uint32_t axis = axisOf(table, key);
    const bool isAlong = liesInARow({key, width}, axis);
    RowChain::Move move{0, count > 1 && !isAlong, false, 0, count};
    if (axis != noAxis) {
      if (!Line{key[axis].start}.isModest()) throw RowsDoNotPay{};
      move.to = step_ == 1 ? key[axis].start : floorDivide(key[axis].start, step_);
    }
    slots_.resize(2 * width);
    for (std::size_t i = 0; i < width; ++i) {
      slots_[width + i] = i == axis ? step_ : isAlong ? key[i].slope : 0;
      slots_[i] = key[i].start - slots_[width + i] * move.to;
    }
    move.target = rowAt(table);
    const Slot last = move.to + (move.gathers ? 0 : count - 1);
    RowChain::Row& row = chain_.rows[move.target];
    if (row.size() != 0 && row.low <= move.to && last <= row.high) return move;
    const bool isNew = row.size() == 0;
    row.low = isNew ? move.to : std::min(row.low, move.to);
    row.high = isNew ? last : std::max(row.high, last);
    if (row.high - row.low >= RowStepper::longest) throw RowsDoNotPay{};
    if (isInside(table) && !std::exchange(places_[move.target].isWaiting, true)) waiting_.push(move.target);
    return move;
  }

  // Of the key in `slots_`.
  std::uint32_t rowAt(std::uint32_t table) {
    while (keys_.size() <= table) keys_.emplace_back();
    if (!keys_[table])
      keys_[table].emplace(KeyTable(std::vector<Kind>(slots_.size(), Kind::Int)), Vector<std::uint32_t>());
    auto& [keys, rows] = *keys_[table];
    const std::uint32_t index = keys.add(slots_.data());
    engine_.meter().spend(1);
    if (index == rows.size()) {
      rows.push_back(static_cast<std::uint32_t>(places_.size()));
      places_.push_back({table, index});
      chain_.rows.emplace_back();
    }
    return rows[index];
  }

  // The key of its state at place 0.
  void readRow(std::size_t row, std::vector<Line>& key) {
    const KeyTable& keys = keys_[places_[row].table]->first;
    slots_.resize(keys.width());
    keys.read(places_[row].index, slots_.data());
    key.clear();
    const std::size_t width = slots_.size() / 2;
    for (std::size_t i = 0; i < width; ++i) key.push_back({slots_[i], slots_[width + i]});
  }

  const Slot* keyAt(Slot place) {
    for (std::size_t i = 0; i < origin_.size(); ++i)
      run_.key_[i] = origin_[i].start + origin_[i].slope * place;
    return run_.key_.data();
  }

  // Tells the profile of the states, and empties the loop's tables.
  void report(bool givingUp) {
    Profile& profile = engine_.profile();
    profile.noteRows(loop_.span, name_);
    for (std::uint32_t stop = loop_.first; stop < loop_.end; ++stop) {
      auto& table = tableAt(run_, stop);
      table.clear(false);
      const std::uint32_t own = stop - run_.routine_.first;
      if (own >= keys_.size() || !keys_[own] || keys_[own]->second.empty()) continue;
      // One state of each row, and all of the longest, show about how many values each variable takes.
      const Vector<std::uint32_t>& rows = keys_[own]->second;
      const std::uint32_t longest =
          *std::ranges::max_element(rows, {}, [&](std::uint32_t row) { return chain_.rows[row].size(); });
      for (const std::uint32_t number : rows) {
        const RowChain::Row& row = chain_.rows[number];
        profile.count(stop, row.visited, places_[number].steps * row.visited / row.size());
        if (!givingUp && !profile.isDetailed()) continue;
        readRow(number, origin_);
        for (Slot place = number == longest ? row.low : row.high; place <= row.high; ++place)
          table.keys.add(keyAt(place));
      }
      profile.inspect(stop, table.keys, givingUp);
      table.clear(false);
    }
  }

  void handOver() {
    run_.unresolved_ += chain_.rows[RowChain::Unresolved].weights.sum();
    run_.endless_ += chain_.rows[RowChain::Endless].weights.sum();
    for (std::size_t row = RowChain::Sinks; row < places_.size(); ++row) {
      const math::Spread<double> spread = std::move(chain_.rows[row].weights);
      const std::uint32_t table = places_[row].table;
      if (isInside(table) && places_[row].isMapped) continue;
      if (isInside(table) && loop_.kind == plan::Stage::Kind::Open) {
        run_.unresolved_ += spread.sum();
        continue;
      }
      readRow(row, origin_);
      engine_.meter().spend(1 + spread.weights.size());
      for (std::size_t i = 0; i < spread.weights.size(); ++i) {
        if (!math::isPossible(spread.weights[i])) continue;
        Run<double>::Source source{nullptr, spread.weights[i]};
        run_.deposit({table, run_.tables_[table].keys.add(keyAt(spread.low + static_cast<Slot>(i)))}, source,
                     1, 0);
      }
    }
  }

  Run<double>& run_;
  Engine<double>& engine_;
  const plan::Stage& loop_;
  RowStepper stepper_;
  RowRolls rolls_;
  Slot step_;
  std::uint32_t name_;
  std::uint64_t trust_;
  std::vector<std::uint32_t> axes_;  // By stop of the loop.
  RowChain chain_;
  Vector<RowPlace> places_;                                                      // By row.
  std::vector<std::optional<std::pair<KeyTable, Vector<std::uint32_t>>>> keys_;  // By table, with their rows.
  std::priority_queue<std::uint32_t, Vector<std::uint32_t>, std::greater<>> waiting_;
  std::uint64_t stretches_ = 0;  // That have been run.
  std::uint64_t steps_ = 0;      // That all the moves stand for.
  std::vector<Line> origin_;
  std::vector<Line> key_;
  std::vector<Line> arguments_;
  std::vector<Line> results_;
  std::vector<Slot> slots_;
  Vector<RowChain::Move> moves_;
};

bool followInRows(Run<double>& run, const plan::Stage& loop) { return DenseLoop::follow(run, loop); }

}  // namespace oddsworth::exact
