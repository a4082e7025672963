#pragma once

#include "engines/simulate/roll_tables.hpp"
#include "ir/passes/roll_places.hpp"
#include "runtime/play/play.hpp"

namespace oddsworth::simulate {

/// How a play's random numbers are dealt out to its rolls.
enum class Streams : bool {
  ByPlay,  ///< In the order of rolling.
  /// By each roll's place in the source, so that a changed rule disturbs few of the other rolls. Two settings
  /// then share most of their luck, which is the method of common random numbers.
  ByRoll
};

/// The rules compiled once for many settings, which differ only in some knobs. Its plays are a little slower
/// than those of rules compiled for one setting, but a setting costs next to nothing. Any thread may use it.
class OpenRules {
 public:
  /// `open` holds the numbers of those knobs, and `knobs` gives the values of the others. The program, the
  /// knobs' lists and the budget must outlive it. Needs a deep stack, and throws `Error`.
  OpenRules(const ir::Program& program, const ir::KnobValues& knobs, std::vector<std::size_t> open,
            const Options& options, const Budget& budget, Streams streams = Streams::ByPlay);

 private:
  friend class CompiledRules;
  struct Code;

  const ir::Program& source_;
  const Budget& budget_;
  std::vector<std::size_t> open_;
  Streams streams_;
  std::shared_ptr<Code> code_;
};

/// The rules at one setting of the knobs, compiled for playing. Shared by all threads.
class CompiledRules {
 public:
  /// The arguments must outlive it.
  CompiledRules(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
                const Budget& budget, Streams streams = Streams::ByPlay);
  /// Likewise. Throws `Error` if the rules refuse this setting before any roll, as an `assert` may.
  CompiledRules(const OpenRules& rules, const ir::KnobValues& knobs, const Options& options);

  const ir::Program& source() const { return source_; }
  const ir::Rules& rules() const { return *source_.rules; }
  const Options& options() const { return options_; }
  const Budget& budget() const { return budget_; }

  const runtime::Executable& executable() const;
  /// What a play of that must be given, if anything.
  const std::vector<Slot>* inputs() const { return inputs_ ? &*inputs_ : nullptr; }
  /// As `Executable::optimise`.
  void optimise(std::uint64_t played, double stepsLeft);
  /// The same rules with their events kept. They draw the same numbers.
  runtime::Executable traced() const;
  /// Likewise for the walker, but rolling every die by itself, so they do not.
  ir::Program withEvents() const;
  /// Whether the rules draw from `normal` or `uniform`.
  bool isContinuous() const;

 private:
  ir::Program withEvents(const ir::Program& rules) const;

  const ir::Program& source_;
  const ir::KnobValues& knobs_;
  const Options& options_;
  const Budget& budget_;
  std::shared_ptr<OpenRules::Code> code_;
  Interner inputLists_;
  std::optional<std::vector<Slot>> inputs_;
};

}  // namespace oddsworth::simulate
