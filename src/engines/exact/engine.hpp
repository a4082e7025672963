#pragma once

// The distribution of every stop of one plan, memoised by the stop's arguments. Recursion that rolls is
// unrolled by iterative deepening, which fails if the chance of going deeper does not fall fast enough.

#include <deque>
#include <memory>

#include "engines/exact/foresight.hpp"
#include "engines/exact/outcomes.hpp"
#include "engines/exact/profile.hpp"
#include "math/probability/counts.hpp"

namespace oddsworth::exact {

template <class W>
class Run;

/// Thrown when the plan's `Keeping` turns out not to suit the rules.
struct WrongPlan {
  bool mayTakeTurns = false;  ///< The parts may only have got out of step.
};

struct EngineOptions {
  double tolerance = 0;  ///< The chance that each open-ended roll or loop may leave unresolved.
  std::uint64_t maxSteps = 0;
  std::uint64_t memory = 0;
  bool explain = false;
  bool foresees =
      false;  ///< See `Foresight`. Not for the solver, whose first function the engine cannot play.
};

template <class W>
class Engine {
 public:
  /// Outcomes, and a number that no other outcomes of this engine have.
  struct Known : Outcomes<W> {
    std::uint64_t serial = 0;
    std::uint32_t depth = UINT32_MAX;  ///< How deep recursion went, if deeper calls were left unresolved.
  };

  Engine(const plan::Plan& plan, EngineOptions options, math::Meter& meter);
  ~Engine();

  /// Of one play.
  Outcomes<W> play();
  /// They last until the next call. The stop is neither a `Collect` nor a decision.
  const Known& outcomesAt(std::uint32_t stop, const Slot* arguments);
  /// Likewise, of a function.
  const Known& summary(std::uint32_t function, const Slot* arguments, Span span);
  /// Puts the plan on trial, or extends that: `WrongPlan` is thrown once about this much more work is done.
  /// Any plan needs the summaries, so up to a point they are not counted, and earn as much again.
  void allow(std::uint64_t work) { giveUpAt_ = giveUpAt_.value_or(meter_.work()) + work; }
  bool knowsSummary(std::uint32_t function, const Slot* arguments) const {
    return byFunction_[function] && byFunction_[function]->keys.find(arguments);
  }

  Stepper& stepper() { return stepper_; }
  Foresight<W>& foresight() { return foresight_; }
  Profile& profile() { return profile_; }
  math::Meter& meter() { return meter_; }
  double tolerance() const { return options_.tolerance; }

  /// Says that a loop was found to go on for ever.
  void noteEndless(Span span) { endlessLoop_ = endlessLoop_.value_or(span); }
  std::optional<Span> endlessLoop() const { return endlessLoop_; }

 private:
  struct Memo {
    KeyTable keys;
    std::deque<Known> known;
    std::size_t rows = 0;
  };

  template <class Work>
  const Known& memoised(std::unique_ptr<Memo>& memo, const std::vector<Kind>& kinds, const Slot* key,
                        Work work);
  const Known& fresh(Outcomes<W> outcomes);
  template <class Work>
  Outcomes<W> blaming(std::uint32_t stop, Work work);
  Outcomes<W> workOut(std::uint32_t stop, const Slot* arguments);
  Outcomes<W> run(std::uint32_t function, const Slot* arguments);
  Outcomes<W> recurse(std::uint32_t function, const Slot* arguments, Span span);
  Outcomes<W> sum(std::uint32_t stop, const Slot* arguments);
  const Known& shares(std::uint32_t stop, const Slot* arguments);
  Outcomes<W> poolOfShares(const Outcomes<W>& die, const Layout* layout);
  /// A third argument is a count of dice that stands for all higher counts too.
  Outcomes<W> split(std::uint32_t stop, const Slot* arguments);
  Outcomes<W> continuous(std::uint32_t stop, const Slot* arguments);

  const plan::Plan& plan_;
  EngineOptions options_;
  math::Meter& meter_;
  Stepper stepper_;
  Profile profile_;
  Foresight<W> foresight_{*this, meter_, options_.foresees};
  std::vector<std::vector<Kind>> argumentKinds_;   // By stop.
  std::vector<std::vector<Kind>> parameterKinds_;  // By function.
  std::vector<std::unique_ptr<Memo>> byStop_;
  std::vector<std::unique_ptr<Memo>> byFunction_;
  std::vector<std::vector<std::unique_ptr<Run<W>>>> spareRuns_;
  Vector<math::Share<W>> shares_;
  Known nothing_;
  Known latest_;
  std::uint64_t serials_ = 0;
  std::optional<std::uint64_t> giveUpAt_;
  std::uint64_t credit_ = 1'000'000;  // How much more summaries may put that off.
  std::uint32_t depthLeft_ = UINT32_MAX;
  bool wentTooDeep_ = false;
  std::optional<Span> endlessLoop_;
};

}  // namespace oddsworth::exact
