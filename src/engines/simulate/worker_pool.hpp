#pragma once

// Shares plays out among threads, and decides how many to play. Every decision rests on counted steps at
// the end of a round of plays, never on time or on which thread played what.

#include <functional>
#include <memory>
#include <vector>

#include "engines/simulate/compiled_rules.hpp"

namespace oddsworth::simulate {

/// What some plays took.
struct Effort {
  std::uint64_t plays = 0;
  std::uint64_t steps = 0;  ///< At least one a play.
  std::uint64_t unresolved = 0;
  std::uint64_t firstUnresolved = 0;  ///< The number of that play, or 0.
  std::uint64_t longest = 0;          ///< The most steps of a play that ended.

  Effort& operator+=(const Effort& more);
};

/// One thread's share of the work. No two share a line of the cache.
class alignas(128) Worker {
 public:
  virtual ~Worker() = default;
  /// Plays from `first` up to `end`, and adds each to `effort`. Throws `Error` or `FailedPlay`.
  virtual void play(std::uint64_t first, std::uint64_t end) = 0;

  Effort effort;
};

struct FailedPlay {
  const CompiledRules* compiled = nullptr;
  std::uint64_t number = 0;
  Fault fault;
  Span span;
};

class WorkerPool {
 public:
  using MakeWorker = std::function<std::unique_ptr<Worker>()>;

  /// The reason why `playEnough` stopped.
  enum class End {
    Enough,
    Interrupted,
    Runaway,   ///< Too many steps went on plays that did not end.
    Imprecise  ///< The plays ran out before the precision was reached.
  };

  WorkerPool(const Options& options, const Budget& budget, MakeWorker makeWorker)
      : options_(options), budget_(budget), makeWorker_(std::move(makeWorker)) {}

  /// Plays from `first` up to `end`, or returns false if it is cancelled. Throws `Error` for the earliest
  /// play that fails.
  bool play(std::uint64_t first, std::uint64_t end);

  struct Advisers {
    /// Half the widest 95% interval so far. Not asked when the options give only a number of plays.
    std::function<double()> widestInterval;
    /// Is told before each round how many steps the whole run seems to have left.
    std::function<void(double)> prepare;
    /// If given, is called in place of `play`.
    std::function<bool(std::uint64_t first, std::uint64_t end)> play{};
  };
  /// Plays from 1 until the options are met.
  End playEnough(const Advisers& advisers);

  Effort effort() const;
  double stepsPerPlay() const;
  /// Counts plays that were made elsewhere, after the first round.
  void credit(const Effort& more);

 private:
  /// Between the fewest plays and the most, a run stops once it has the precision.
  struct Aim {
    std::uint64_t fewest = 0;
    std::uint64_t most = 0;
    std::optional<double> precision;
  };

  Aim aim() const;
  std::uint64_t affordable(double steps, std::uint64_t most) const;

  const Options& options_;
  const Budget& budget_;
  MakeWorker makeWorker_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::uint64_t goal_ = 0;  // For showing progress.
};

}  // namespace oddsworth::simulate
