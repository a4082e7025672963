#pragma once

// One play in progress, as a coroutine that can be copied. It runs until a `Decide` makes it wait, however
// deep in calls that is, and goes on when it is given the answer. For rules from `passes::withOpenChoices`,
// those are the choices:
//
//   for (Halt halt = play.start(seed, 1, steps); halt == Halt::Stopped; halt = play.pick(best)) {
//     trial = play;          // Try an option without disturbing the real play,
//     trial.deal(other, 1);  // on other dice.
//     trial.pick(0);
//   }
//
// A copy costs as much as the values that are still needed, so it is slow if a play keeps long lists that it
// has changed. Lists that were never changed, such as a loaded table, are shared.

#include <algorithm>
#include <optional>

#include "runtime/play/executable.hpp"

namespace oddsworth::runtime {

using vm::Halt;

/// For one thread at a time, though many may copy from one that waits. Running it throws `Error` when the
/// question is cancelled or out of time.
class Play {
 public:
  /// Only the interpreter can say why a play failed, or give it more steps once it has run out.
  enum class Tier : bool { Fastest, Interpreted };

  explicit Play(const Executable& executable, Tier tier = Tier::Fastest);
  Play(const Executable& executable, vm::Recorder& recorder, Tier tier = Tier::Fastest);
  /// `other` is waiting at a `Decide`, or has finished. The two then share nothing that can change.
  Play(const Play& other);
  /// Likewise, for the same executable. This keeps its own recorder and tier, and soon needs no more memory.
  Play& operator=(const Play& other);

  /// For rules that start with a `Decide`: every play is given these results of it at once. They must last.
  void setInputs(const std::vector<Slot>* inputs) { inputs_ = inputs; }

  /// Forgets any play under way, and starts the one of this number, which may take `steps` steps in all.
  Halt start(vm::Seed seed, std::uint64_t number, std::uint64_t steps) {
    if (halt_ != Halt::Finished || version_ != executable_.version()) [[unlikely]] {
      reset();
    }
    const Halt halt = begin(seed, number, steps);
    if (halt == Halt::Finished) [[likely]] {
      return settle(Halt::Finished);
    }
    return settle(halt == Halt::Failed ? startAgain(seed, number) : halt);
  }

  // While it waits, after `Halt::Stopped`.
  /// That of the `Decide`. For a choice, its place in `Rules::choices`.
  std::uint32_t mark() const { return machine_->stop().mark; }
  /// Lists among them are borrowed until the play goes on.
  Slot argument(std::size_t index) const { return machine_->read(machine_->stop().arguments[index]); }
  const Slot* arguments();
  const List& options() const { return *toList(argument(0)); }
  Slot player() const { return argument(1); }
  /// Changes the dice that are still to be rolled, to those of another play.
  void deal(vm::Seed seed, std::uint64_t number) { machine_->deal(seed, number); }

  /// Goes on with the results of the `Decide`. Lists among them must be interned.
  Halt resume(const Slot* results) {
    halt_ = Halt::Failed;
    return settle(goOn(results));
  }
  /// Takes one of the `options`, from 0, or what the rules would as written.
  Halt pick(std::size_t option) { return resumeWith(static_cast<Slot>(option) + 1); }
  Halt pickDefault() { return resumeWith(0); }

  /// After `OutOfSteps` in the interpreter: goes on until it has had `steps` in all.
  Halt extend(std::uint64_t steps);

  /// What it has added to the goal so far.
  double earned() const { return machine_->earned(); }
  /// Likewise for each player's own goal, from player 1 to the last who was named. More is always better.
  const std::vector<double>& earnedBy() const { return machine_->earnedBy(); }
  std::uint64_t stepsUsed() const { return given_ - static_cast<std::uint64_t>(machine_->steps()); }
  /// After `Failed`, whether the machine knows the fault. Native code that fails after a `Decide` cannot go
  /// back to find out, so the caller must give the same answers to an interpreted play.
  bool knowsFault() const { return native_ == nullptr; }
  Error error() const;
  const vm::Machine& machine() const { return *machine_; }

 private:
  static constexpr std::uint64_t stepsBetweenChecks = 1 << 18;

  Halt resumeWith(Slot result) { return resume(&result); }

  Halt begin(vm::Seed seed, std::uint64_t number, std::uint64_t steps) {
    halt_ = Halt::Failed;  // As it is if anything throws.
    allowed_ = steps;
    given_ = std::min(steps, stepsBetweenChecks);
    machine_->deal(seed, number);
    machine_->steps() = static_cast<std::int64_t>(given_);
    machine_->earned() = 0;
    machine_->earnedBy().clear();
    const Halt halt = native_ != nullptr ? native_->play(context_) : granting(machine_->start(0, nullptr));
    return halt == Halt::Stopped && inputs_ != nullptr ? goOn(inputs_->data()) : halt;
  }
  Halt goOn(const Slot* results) {
    const vm::Instruction* next = machine_->answer(results);
    return native_ != nullptr ? native_->goOn(context_, next) : granting(machine_->run(next));
  }
  Halt granting(Halt halt) { return halt == Halt::OutOfSteps ? runInSlices() : halt; }
  // Short plays never ask for more steps, so they look at the budget between them.
  Halt settle(Halt halt) {
    if (halt == Halt::Stopped) return halt_ = halt;
    unchecked_ += stepsUsed() + 1;
    if (unchecked_ >= stepsBetweenChecks || halt == Halt::OutOfSteps) [[unlikely]] {
      check();
    }
    return halt_ = halt;
  }

  void reset();
  void use(const vm::Code& code);
  Halt startAgain(vm::Seed seed, std::uint64_t number);
  Halt runInSlices();
  void check();
  static bool refill(void* play) noexcept;

  const Executable& executable_;
  vm::Recorder& recorder_;
  const vm::Code* pinned_;  // The general code, if it may use no other.
  std::optional<vm::Machine> packed_;
  std::optional<vm::Machine> general_;
  const vm::Code* code_ = nullptr;
  vm::Machine* machine_ = nullptr;  // The one for `code_`.
  const jit::Code* native_ = nullptr;
  // That of the executable when those were chosen; 0 after a fall to a lower tier.
  std::uint32_t version_ = 0;
  jit::Context context_;
  Halt halt_ = Halt::Finished;
  std::uint64_t allowed_ = 0;  // Steps, for the whole play.
  std::uint64_t given_ = 0;    // Those of them that the machine has had.
  std::uint64_t unchecked_ = 0;
  std::vector<Slot> arguments_;
  const std::vector<Slot>* inputs_ = nullptr;
};

}  // namespace oddsworth::runtime
