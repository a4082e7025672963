#pragma once

// The forward pass over one function. It pushes weighted states from stop to stop in program order, and
// merges equal ones. That order is topological, so each state has all of its weight before it moves on. Only
// an `OpenLoop` can go back.

#include <map>
#include <span>

#include "engines/exact/engine.hpp"
#include "math/probability/spread.hpp"
#include "support/base/limit_errors.hpp"

namespace oddsworth::exact {

template <class W>
class OpenLoop;
class DenseLoop;

template <class W>
class Run {
 public:
  Run(Engine<W>& engine, std::uint32_t function);

  Outcomes<W> run(const Slot* arguments);

 private:
  friend class OpenLoop<W>;
  friend class DenseLoop;
  friend class ExchangeLoop;

  /// The states waiting at a stop. The function's results and each output's records are kept the same way.
  struct Table {
    KeyTable keys;
    bool carriesTotal = false;
    Vector<W> weights{};
    Vector<math::Spread<W>> spreads{};
    std::size_t nextCountOfLabels = mostLabels;  ///< For an output: its size when they may be too many.

    void clear(bool reused);
  };
  struct Place {
    std::uint32_t table = 0;
    std::uint32_t index = 0;
    friend bool operator==(const Place&, const Place&) = default;
  };
  /// The weight of one state, which may be spread over totals.
  struct Source {
    const math::Spread<W>* spread = nullptr;
    W weight;
    bool summed = true;

    const W& total() {
      if (!std::exchange(summed, true)) weight = spread->sum();
      return weight;
    }
  };

  std::uint32_t resultsTable() const { return routine_.end - routine_.first; }
  /// Of the step that has just ended at `next`, which is a stop or `finished`.
  Place arrival(std::uint32_t next) {
    const std::uint32_t table = next == Stepper::finished ? resultsTable() : next - routine_.first;
    return {table, tables_[table].keys.add(stepper_.key())};
  }
  Place recordPlace(std::size_t site, const Slot* slots);
  void deposit(Place place, Source& source, const W& chance, Slot gain);

  void runStages(const std::vector<plan::Stage>& stages, bool reused);
  std::uint64_t statesAt(const plan::Stage& stage) const;
  bool tryRows(const plan::Stage& loop);
  void tryRowsFrom(std::span<const plan::Stage> stages);
  void advance(std::uint32_t stop, bool reused);
  void roll(std::uint32_t stop, Source& source);
  void rollIntoLargeTables(const StopShape& shape, const Outcomes<W>& outcomes, Source& source);
  void delay(std::uint32_t table, const Slot* key, const W& chance);
  void depositDelayed(Source& source);
  std::uint32_t recordTable(std::size_t site);
  void countLabels(std::size_t site, Table& records);
  void collect(std::uint32_t stop, const math::Spread<W>& totals);
  void land(std::uint32_t next, Source& source, const W& chance);
  Rows<W> takeRows(Table& table);
  void giveUp();

  Engine<W>& engine_;
  Stepper& stepper_;
  std::uint32_t function_;
  const plan::Routine& routine_;
  std::deque<Table> tables_;
  std::vector<Table> leaving_;               // For each stop, the states that are being moved on.
  std::vector<std::uint32_t> recordTables_;  // By output site; 0 for none yet.
  struct NextTry {
    std::uint64_t states = 0;
    std::uint64_t work = 0;
  };
  std::map<std::pair<plan::Stage::Kind, std::uint32_t>, NextTry> rowTries_;  // By a loop's kind and end.
  std::vector<Slot> key_;
  std::vector<Slot> arguments_;
  struct Delayed {
    Place place;
    const W* chance = nullptr;
  };
  std::vector<Delayed> delayed_;
  std::vector<Slot> delayedKeys_;
  bool isLarge_ = false;  // Whether the last state that was added went into a table too large for the cache.
  const W one_ = math::certain<W>();
  W unresolved_;
  W endless_;
};

}  // namespace oddsworth::exact
