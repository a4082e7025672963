#include "engines/exact/open_loop.hpp"

#include <numeric>

namespace oddsworth::exact {
namespace {

using math::approximate;
using math::isPossible;

constexpr std::uint64_t workPerNode = 5;
constexpr std::uint32_t nodesBetweenLooks = 512;
// Once the rest is negligible, exploring goes on for this much work and as much again as it has taken. If the
// loop turns out to be finite in that time, nothing need be cut.
constexpr std::uint64_t grace = 20'000;

}  // namespace

template <class W>
OpenLoop<W>::OpenLoop(Run<W>& run, const plan::Stage& stage)
    : run_(run),
      stage_(stage),
      engine_(run.engine_),
      stepper_(run.stepper_),
      carriesTotal_(stepper_.plan().stops[stage.first].carriesTotal),
      inside_(run.resultsTable()),
      nodes_(run.resultsTable() + 1),
      places_(math::AbsorbingChain::Sinks),
      reached_(math::AbsorbingChain::Sinks) {
  chain_.nodes = math::AbsorbingChain::Sinks;
  for (std::uint32_t stop = stage.first; stop < stage.end; ++stop) {
    const std::uint32_t table = stop - run.routine_.first;
    inside_[table] = stepper_.plan().stops[stop].kind != plan::StopKind::Collect;
    const auto& waiting = run.tables_[table];
    for (std::uint32_t i = 0; inside_[table] && i < std::max(waiting.weights.size(), waiting.spreads.size());
         ++i) {
      const std::uint32_t node = nodeAt({table, i});
      reached_[node] = approximate(carriesTotal_ ? waiting.spreads[i].sum() : waiting.weights[i]);
    }
  }
  starts_ = reached_;
  allowed_ = engine_.tolerance() * std::accumulate(starts_.begin(), starts_.end(), 0.0);
}

template <class W>
std::uint32_t OpenLoop<W>::nodeAt(Place place) {
  Vector<std::uint32_t>& nodes = nodes_[place.table];
  while (nodes.size() <= place.index) nodes.push_back(0);
  if (nodes[place.index] == 0) {
    nodes[place.index] = chain_.nodes++;
    places_.push_back(place);
    reached_.push_back(0);
  }
  return nodes[place.index];
}

template <class W>
void OpenLoop<W>::solve() {
  if (!explore()) return;
  reached_ = {};
  nodes_.clear();
  const auto gather = [&](auto none, auto member) {
    Vector<decltype(none)> masses(chain_.nodes, none);
    for (std::uint32_t node = math::AbsorbingChain::Sinks; node < starts_.size(); ++node) {
      masses[node] = std::move((run_.tables_[places_[node].table].*member)[places_[node].index]);
    }
    return masses;
  };
  if (carriesTotal_) {
    finish(gather(math::Spread<W>{}, &Run<W>::Table::spreads));
  } else {
    finish(gather(math::impossible<W>(), &Run<W>::Table::weights));
  }
}

// Returns false if the loop has been solved in rows instead.
template <class W>
bool OpenLoop<W>::explore() {
  const math::Meter& meter = engine_.meter();
  const std::uint64_t began = meter.work();
  std::uint32_t levelEnd = chain_.nodes;
  std::uint32_t nextTest = 0;
  std::uint32_t enough = 0;
  std::uint64_t graceEnd = UINT64_MAX;
  while (chain_.explored < chain_.nodes) {
    if (meter.work() > graceEnd) {
      chain_.explored = enough;
      break;
    }
    if (chain_.explored % nodesBetweenLooks == 0 && enough == 0 && run_.tryRows(stage_)) return false;
    expand(chain_.explored);
    if (++chain_.explored != levelEnd || enough != 0) continue;
    levelEnd = chain_.nodes;
    double ahead = 0;
    for (std::uint32_t node = chain_.explored; node < chain_.nodes; ++node) {
      if (isInside(places_[node].table)) ahead += reached_[node];
    }
    if (ahead > allowed_ || chain_.explored < nextTest || chain_.explored == chain_.nodes) continue;
    nextTest = chain_.explored + chain_.explored / 2;
    if (!isRestNegligible()) continue;
    enough = chain_.explored;
    graceEnd = meter.work() + std::min(meter.work() - began + grace, (meter.mostWork() - meter.work()) / 2);
  }
  return true;
}

template <class W>
bool OpenLoop<W>::isRestNegligible() {
  Vector<double> masses = starts_;
  masses.resize(chain_.nodes);
  if constexpr (math::isFraction<W>) {
    math::countVisits(chain_, roughChances_, masses, {engine_.tolerance()}, engine_.meter());
  } else {
    math::countVisits(chain_, chances_, masses, {engine_.tolerance()}, engine_.meter());
  }
  double ahead = 0;
  for (std::uint32_t node = chain_.explored; node < chain_.nodes; ++node) {
    if (isInside(places_[node].table)) ahead += masses[node];
  }
  return ahead <= allowed_;
}

template <class W>
std::uint32_t OpenLoop<W>::chancesOf(const typename Engine<W>::Known& outcomes) {
  const auto [entry, added] =
      chancesBySerial_.try_emplace(outcomes.serial, static_cast<std::uint32_t>(chances_.size()));
  if (!added) return entry->second;
  chances_.insert(chances_.end(), outcomes.weights.begin(), outcomes.weights.end());
  if (isPossible(outcomes.unresolved)) chances_.push_back(outcomes.unresolved);
  if (isPossible(outcomes.endless)) chances_.push_back(outcomes.endless);
  if constexpr (math::isFraction<W>) {
    while (roughChances_.size() < chances_.size())
      roughChances_.push_back(approximate(chances_[roughChances_.size()]));
  }
  return entry->second;
}

template <class W>
void OpenLoop<W>::addEdge(std::uint32_t target, Slot gain, double flow) {
  chain_.targets.push_back(target);
  reached_[target] += flow;
  if (!carriesTotal_) return;
  if (gain != static_cast<std::int32_t>(gain)) throw Obstacle{Obstacle::TooSparse};
  chain_.gains.push_back(static_cast<std::int32_t>(gain));
}

template <class W>
void OpenLoop<W>::expand(std::uint32_t node) {
  const Place place = places_[node];
  std::uint32_t firstChance = 0;
  if (node >= math::AbsorbingChain::Sinks && isInside(place.table)) {
    const std::uint32_t stop = run_.routine_.first + place.table;
    const StopShape& shape = stepper_.shape(stop);
    engine_.foresight().notice(stop);
    engine_.meter().spend(workPerNode + shape.live);
    run_.tables_[place.table].keys.read(place.index, run_.key_.data());
    shape.readArguments(run_.key_.data(), run_.arguments_.data());
    const auto& outcomes = engine_.outcomesAt(stop, run_.arguments_.data());
    engine_.profile().count(stop, 0, outcomes.size());
    firstChance = chancesOf(outcomes);
    const double weight = reached_[node];
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      const std::uint32_t next = stepper_.resume(shape, run_.key_.data(), outcomes.row(i));
      for (const Stepper::Record& record : stepper_.records()) {
        records_.push_back({node, record.site, run_.recordPlace(record.site, stepper_.recordedSlots(record)),
                            outcomes.weights[i]});
      }
      if (next == Stepper::tooLarge && !overflow_) overflow_ = stepper_.overflow();
      double chance = 0;
      if constexpr (math::isFraction<W>) {
        chance = roughChances_[firstChance + i];
      } else {
        chance = outcomes.weights[i];
      }
      addEdge(next == Stepper::tooLarge ? math::AbsorbingChain::TooLarge : nodeAt(run_.arrival(next)),
              stepper_.gain(), weight * chance);
    }
    if (isPossible(outcomes.unresolved)) addEdge(math::AbsorbingChain::Unresolved, 0, 0);
    if (isPossible(outcomes.endless)) addEdge(math::AbsorbingChain::Endless, 0, 0);
    for (const auto& made : outcomes.records) {
      for (std::size_t i = 0; i < made.size(); ++i) {
        records_.push_back({node, made.site, run_.recordPlace(made.site, made.row(i)), made.weights[i]});
      }
    }
    if (chain_.targets.size() > UINT32_MAX / 2 || chances_.size() > UINT32_MAX / 2)
      throw Obstacle{Obstacle::TooMuchMemory};
  }
  chain_.firstChances.push_back(firstChance);
  chain_.firstEdges.push_back(static_cast<std::uint32_t>(chain_.targets.size()));
}

template <class W>
template <class Mass>
void OpenLoop<W>::finish(Vector<Mass> masses) {
  Vector<std::uint32_t> trapped;
  const std::uint64_t mapping = engine_.meter().work();
  try {
    trapped = math::countVisits(chain_, chances_, masses, {engine_.tolerance(), !records_.empty()},
                                engine_.meter());
  } catch (...) {
    if (mapping < engine_.meter().work() / 10) engine_.profile().blameLoop(stage_.span);
    throw;
  }
  const auto sourceAt = [&](std::uint32_t node) -> typename Run<W>::Source {
    if constexpr (std::is_same_v<Mass, W>) {
      return {nullptr, masses[node]};
    } else {
      return {&masses[node], {}, false};
    }
  };
  if (!trapped.empty()) engine_.noteEndless(stage_.span);
  std::vector<bool> isTrapped(trapped.empty() ? 0 : chain_.nodes);
  for (const std::uint32_t node : trapped) isTrapped[node] = true;
  for (const Record& record : records_) {
    if (record.node >= chain_.explored) break;
    if (!trapped.empty() && isTrapped[record.node])
      throw Obstacle{Obstacle::RecordedForever, stepper_.plan().program.rules->outputs[record.site].span};
    auto source = sourceAt(record.node);
    run_.deposit(record.place, source, record.chance, 0);
  }

  const W overflowed = sourceAt(math::AbsorbingChain::TooLarge).total();
  if (approximate(overflowed) > allowed_) throw ir::PlacedFault(overflow_.value());
  run_.unresolved_ += overflowed;
  run_.unresolved_ += sourceAt(math::AbsorbingChain::Unresolved).total();
  run_.endless_ += sourceAt(math::AbsorbingChain::Endless).total();
  for (std::uint32_t node = math::AbsorbingChain::Sinks; node < chain_.nodes; ++node) {
    const bool inside = isInside(places_[node].table);
    if (inside && node < chain_.explored) continue;
    auto source = sourceAt(node);
    if (inside) {
      run_.unresolved_ += source.total();
    } else if (isPossible(source.total())) {
      run_.deposit(places_[node], source, run_.one_, 0);
    }
  }
  for (std::uint32_t table = 0; table < inside_.size(); ++table) {
    if (!inside_[table]) continue;
    engine_.profile().count(run_.routine_.first + table, run_.tables_[table].keys.size(), 0);
    engine_.profile().inspect(run_.routine_.first + table, run_.tables_[table].keys, false);
    run_.tables_[table].clear(false);
  }
}

template class OpenLoop<double>;
template class OpenLoop<math::Fraction>;

}  // namespace oddsworth::exact
