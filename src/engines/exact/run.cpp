#include "engines/exact/run.hpp"

#include <limits>

#include "engines/exact/dense_loop.hpp"
#include "engines/exact/exchange.hpp"
#include "engines/exact/open_loop.hpp"
#include "engines/records/arrange.hpp"
#include "support/base/pace.hpp"

namespace oddsworth::exact {

using math::isPossible;

namespace {

constexpr std::uint32_t mostCached = 1 << 16;
constexpr std::uint64_t fewestForRows = 1000;
constexpr std::uint32_t fewestStopsForRows = 4;
constexpr std::uint64_t growthBetweenTries = 6;

// Keeping a state costs about as much as following this many outcomes. In a large table it misses the cache.
std::uint64_t workPerState(const KeyTable& states) {
  return (states.size() > mostCached ? 14 : 3) + states.width() / 2;
}

}  // namespace

template <class W>
void Run<W>::Table::clear(bool reused) {
  constexpr std::size_t alwaysKept = 256;
  keys.clear(reused);
  weights.clear();
  spreads.clear();
  if (reused || weights.capacity() + spreads.capacity() <= alwaysKept) return;
  weights.shrink_to_fit();
  spreads.shrink_to_fit();
}

template <class W>
Run<W>::Run(Engine<W>& engine, std::uint32_t function)
    : engine_(engine),
      stepper_(engine.stepper()),
      function_(function),
      routine_(stepper_.plan().routines[function]),
      key_(stepper_.widest()),
      arguments_(stepper_.widest()) {
  const plan::Plan& plan = stepper_.plan();
  for (std::uint32_t stop = routine_.first; stop < routine_.end; ++stop) {
    leaving_.push_back({KeyTable(stepper_.shape(stop).kinds), plan.stops[stop].carriesTotal});
    tables_.push_back(leaving_.back());
  }
  tables_.push_back({KeyTable(plan.program.functions[function].results)});
}

template <class W>
Outcomes<W> Run<W>::run(const Slot* arguments) {
  unresolved_ = endless_ = math::impossible<W>();
  try {
    Source whole{nullptr, one_};
    land(stepper_.start(function_, arguments), whole, one_);
    runStages(routine_.stages, false);
  } catch (...) {
    giveUp();
    throw;
  }
  if constexpr (!math::isFraction<W>) {
    // A cut too small for a double is still a cut, and may hide values that are just as large.
    if (isPossible(unresolved_)) unresolved_ = std::max(unresolved_, std::numeric_limits<double>::min());
  }
  Outcomes<W> made{takeRows(tables_[resultsTable()]), unresolved_, endless_};
  for (std::size_t site = 0; site < recordTables_.size(); ++site) {
    if (recordTables_[site] != 0) made.records.push_back({takeRows(tables_[recordTables_[site]]), site});
  }
  return made;
}

template <class W>
void Run<W>::giveUp() {
  for (std::uint32_t stop = routine_.first; stop < routine_.end; ++stop) {
    engine_.profile().inspect(stop, leaving_[stop - routine_.first].keys, true);
    engine_.profile().inspect(stop, tables_[stop - routine_.first].keys, true);
  }
}

template <class W>
Rows<W> Run<W>::takeRows(Table& table) {
  Rows<W> rows{table.keys.width()};
  rows.weights.reserve(table.weights.size());
  rows.slots.reserve(table.weights.size() * rows.width);
  for (std::uint32_t i = 0; i < table.weights.size(); ++i) {
    if (!isPossible(table.weights[i])) continue;
    table.keys.read(i, key_.data());
    rows.add(key_.data(), std::move(table.weights[i]));
  }
  table.clear(false);
  return rows;
}

template <class W>
std::uint32_t Run<W>::recordTable(std::size_t site) {
  if (recordTables_.size() <= site) recordTables_.resize(site + 1);
  std::uint32_t& table = recordTables_[site];
  if (table == 0) {
    table = static_cast<std::uint32_t>(tables_.size());
    tables_.push_back({KeyTable(stepper_.recordKinds(site))});
  }
  if (tables_[table].keys.size() > tables_[table].nextCountOfLabels) countLabels(site, tables_[table]);
  return table;
}

// Refuses an output with too many labels. To be cheap, it counts them only when the records double.
template <class W>
void Run<W>::countLabels(std::size_t site, Table& records) {
  records.nextCountOfLabels *= 2;
  const ir::Rules& rules = *stepper_.plan().program.rules;
  const std::vector<Kind> kinds = records::labelKinds(rules.outputs[site]);
  std::vector<Slot> record(records.keys.width());
  if (kinds.empty()) return;
  KeyTable labels(kinds);
  for (std::uint32_t i = 0; i < records.keys.size(); ++i) {
    countWork(record.size());
    records.keys.read(i, record.data());
    if (labels.add(record.data()) == mostLabels) throw tooManyLabels(rules.sources, rules.outputs[site].span);
  }
}

template <class W>
auto Run<W>::recordPlace(std::size_t site, const Slot* slots) -> Place {
  const std::uint32_t table = recordTable(site);
  return {table, tables_[table].keys.add(slots)};
}

template <class W>
void Run<W>::deposit(Place place, Source& source, const W& chance, Slot gain) {
  Table& table = tables_[place.table];
  isLarge_ = !table.carriesTotal && table.keys.size() > mostCached / 4;
  if (!table.carriesTotal) {
    while (table.weights.size() <= place.index) table.weights.push_back(math::impossible<W>());
    math::addProduct(table.weights[place.index], source.total(), chance);
    return;
  }
  if (table.spreads.size() <= place.index) table.spreads.resize(place.index + 1);
  math::Spread<W>& spread = table.spreads[place.index];
  engine_.meter().spend(1);
  if (source.spread != nullptr) {
    spread.add(*source.spread, chance, gain);
  } else {
    math::addProduct(*spread.cover(gain, 1), source.weight, chance);
  }
}

template <class W>
void Run<W>::runStages(const std::vector<plan::Stage>& stages, bool reused) {
  for (const plan::Stage& stage : stages) {
    if constexpr (!math::isFraction<W>) {
      if (isExchange(stepper_.plan(), stage) && statesAt(stage) != 0) solveExchange(*this, stage);
    }
    if (stage.kind == plan::Stage::Kind::Stop) {
      if (!reused && statesAt(stage) >= fewestForRows) tryRowsFrom({&stage, stages.data() + stages.size()});
      advance(stage.first, reused);
    } else if (stage.kind == plan::Stage::Kind::Counted) {
      while (statesAt(stage) != 0) {
        if (!tryRows(stage)) runStages(stage.inside, true);
      }
    } else if (statesAt(stage) != 0) {
      OpenLoop<W>(*this, stage).solve();
      // All that is left in it now is at the stops that collect its total on the way out.
      for (std::uint32_t stop = stage.first; stop < stage.end; ++stop) {
        if (stepper_.plan().stops[stop].kind == plan::StopKind::Collect) advance(stop, reused);
      }
    }
  }
}

template <class W>
std::uint64_t Run<W>::statesAt(const plan::Stage& stage) const {
  std::uint64_t states = 0;
  for (std::uint32_t stop = stage.first; stop < stage.end; ++stop)
    states += tables_[stop - routine_.first].keys.size();
  return states;
}

// After a try that fails, the next waits for many times the states and the work, so that little is wasted.
// Fractions would gain little, as their time goes on arithmetic.
template <class W>
bool Run<W>::tryRows(const plan::Stage& loop) {
  if constexpr (!math::isFraction<W>) {
    const std::uint64_t states = statesAt(loop);
    if (states < fewestForRows) return false;
    NextTry& next = rowTries_[{loop.kind, loop.end}];
    const std::uint64_t began = engine_.meter().work();
    if (states < next.states || began < next.work) return false;
    if (followInRows(*this, loop)) return true;
    next = {states * growthBetweenTries, began + (engine_.meter().work() - began) * growthBetweenTries};
  }
  return false;
}

// Stops that follow each other, as the turns of an unrolled loop do, are like a counted loop of one turn.
template <class W>
void Run<W>::tryRowsFrom(std::span<const plan::Stage> stages) {
  plan::Stage stops{plan::Stage::Kind::Counted, stages[0].first, stages[0].first, {}, stages[0].span};
  for (const plan::Stage& stage : stages) {
    // The stop before a total is the one that starts it.
    const bool startsTotal = stage.end < routine_.end && stepper_.plan().stops[stage.end].carriesTotal;
    if (stage.kind != plan::Stage::Kind::Stop || startsTotal) break;
    stops.end = stage.end;
  }
  if (stops.end - stops.first >= fewestStopsForRows) tryRows(stops);
}

template <class W>
void Run<W>::advance(std::uint32_t stop, bool reused) {
  Table& waiting = tables_[stop - routine_.first];
  if (waiting.keys.size() == 0) return;
  Table& from = leaving_[stop - routine_.first];
  std::swap(from, waiting);
  const bool collects = stepper_.plan().stops[stop].kind == plan::StopKind::Collect;
  const std::size_t count = from.carriesTotal ? from.spreads.size() : from.weights.size();
  for (std::uint32_t i = 0; i < count; ++i) {
    if (from.carriesTotal ? from.spreads[i].empty() : !isPossible(from.weights[i])) continue;
    engine_.foresight().notice(stop);
    engine_.meter().spend(workPerState(from.keys));
    from.keys.read(i, key_.data());
    if (!from.carriesTotal) {
      Source source{nullptr, std::move(from.weights[i])};
      roll(stop, source);
      continue;
    }
    const math::Spread<W> totals = std::move(from.spreads[i]);
    Source source{&totals, {}, false};
    if (collects) {
      collect(stop, totals);
    } else {
      roll(stop, source);
    }
  }
  engine_.profile().count(stop, count, 0);
  engine_.profile().inspect(stop, from.keys, false);
  from.clear(reused);
}

template <class W>
void Run<W>::roll(std::uint32_t stop, Source& source) {
  const StopShape& shape = stepper_.shape(stop);
  shape.readArguments(key_.data(), arguments_.data());
  const Outcomes<W>& outcomes = engine_.outcomesAt(stop, arguments_.data());
  engine_.profile().count(stop, 0, outcomes.size());
  if (isPossible(outcomes.unresolved)) math::addProduct(unresolved_, source.total(), outcomes.unresolved);
  if (isPossible(outcomes.endless)) math::addProduct(endless_, source.total(), outcomes.endless);
  for (const auto& records : outcomes.records) {
    engine_.meter().spend(records.size());
    for (std::size_t i = 0; i < records.size(); ++i) {
      deposit(recordPlace(records.site, records.row(i)), source, records.weights[i], 0);
    }
  }
  if ((isLarge_ || outcomes.size() > mostCached) && source.spread == nullptr) {
    rollIntoLargeTables(shape, outcomes, source);
    return;
  }
  if (!math::isFraction<W> && source.spread == nullptr) {
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      land(stepper_.resume(shape, key_.data(), outcomes.row(i)), source, outcomes.weights[i]);
    }
    return;
  }
  // A product of fractions or rows is slow, and neighbouring outcomes often reach one state, so their chances
  // are added first.
  std::optional<std::pair<Place, Slot>> pending;
  W chance = math::impossible<W>();
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const std::uint32_t next = stepper_.resume(shape, key_.data(), outcomes.row(i));
    if (next == Stepper::tooLarge || !stepper_.records().empty()) {
      land(next, source, outcomes.weights[i]);
      continue;
    }
    const std::pair<Place, Slot> reached{arrival(next), stepper_.gain()};
    if (reached == pending) {
      chance += outcomes.weights[i];
      continue;
    }
    if (pending) deposit(pending->first, source, chance, pending->second);
    pending = reached;
    chance = outcomes.weights[i];
  }
  if (pending) deposit(pending->first, source, chance, pending->second);
}

// Software prefetching: each outcome misses the cache several times, so a batch of them goes through each
// step together.
template <class W>
void Run<W>::rollIntoLargeTables(const StopShape& shape, const Outcomes<W>& outcomes, Source& source) {
  constexpr std::size_t batch = 32;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const std::uint32_t next = stepper_.resume(shape, key_.data(), outcomes.row(i));
    if (next == Stepper::tooLarge || stepper_.gain() != 0) {
      land(next, source, outcomes.weights[i]);
      continue;
    }
    for (const Stepper::Record& record : stepper_.records()) {
      delay(recordTable(record.site), stepper_.recordedSlots(record), outcomes.weights[i]);
    }
    if (next != Stepper::finished) {
      delay(next - routine_.first, stepper_.key(), outcomes.weights[i]);
    } else if (function_ != 0) {
      delay(resultsTable(), stepper_.key(), outcomes.weights[i]);
    }
    if (delayed_.size() >= batch) depositDelayed(source);
  }
  depositDelayed(source);
}

template <class W>
void Run<W>::delay(std::uint32_t table, const Slot* key, const W& chance) {
  KeyTable& keys = tables_[table].keys;
  keys.prefetch(key);
  delayed_.push_back({{table, 0}, &chance});
  for (std::size_t i = 0; i < keys.width(); ++i) delayedKeys_.push_back(key[i]);
}

template <class W>
void Run<W>::depositDelayed(Source& source) {
  const Slot* key = delayedKeys_.data();
  for (Delayed& each : delayed_) {
    Table& table = tables_[each.place.table];
    each.place.index = table.keys.add(key);
    key += table.keys.width();
    if (each.place.index >= table.weights.size()) continue;
    const auto* weight = reinterpret_cast<const char*>(&table.weights[each.place.index]);
    __builtin_prefetch(weight);
    __builtin_prefetch(weight + sizeof(W) - 1);
  }
  if constexpr (math::isFraction<W>) {
    for (const Delayed& each : delayed_) {
      const Vector<W>& weights = tables_[each.place.table].weights;
      if (each.place.index < weights.size()) weights[each.place.index].ways().prefetch();
    }
  }
  for (const Delayed& each : delayed_) deposit(each.place, source, *each.chance, 0);
  delayed_.clear();
  delayedKeys_.clear();
}

template <class W>
void Run<W>::collect(std::uint32_t stop, const math::Spread<W>& totals) {
  engine_.profile().count(stop, 0, totals.weights.size());
  Source whole{nullptr, one_};
  for (std::size_t i = 0; i < totals.weights.size(); ++i) {
    Slot total = 0;
    if (__builtin_add_overflow(totals.low, i, &total)) throw Obstacle{Obstacle::TooSparse};
    if (isPossible(totals.weights[i]))
      land(stepper_.resume(stepper_.shape(stop), key_.data(), &total), whole, totals.weights[i]);
  }
}

template <class W>
void Run<W>::land(std::uint32_t next, Source& source, const W& chance) {
  for (const Stepper::Record& record : stepper_.records()) {
    deposit(recordPlace(record.site, stepper_.recordedSlots(record)), source, chance, 0);
  }
  if (next == Stepper::tooLarge) {
    // Only the far tail of something open-ended may outgrow the numbers without being an error.
    const W weight = source.total() * chance;
    if (!isPossible(unresolved_) || math::approximate(weight) > engine_.tolerance())
      throw ir::PlacedFault(stepper_.overflow());
    unresolved_ += weight;
  } else if (next != Stepper::finished || function_ != 0) {
    deposit(arrival(next), source, chance, stepper_.gain());
  }
}

template class Run<double>;
template class Run<math::Fraction>;

}  // namespace oddsworth::exact
