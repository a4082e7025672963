#pragma once

// Monte Carlo simulation. It suits any rules, but its error only falls with the root of the number of plays,
// and it sees nothing much rarer than one play in all of them. Each play has its own random stream, so any
// play can be made again by itself.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engines/records/arrange.hpp"
#include "ir/core/program.hpp"
#include "support/base/remote_workers.hpp"

namespace oddsworth::sights {
class Narrator;
}

namespace oddsworth::simulate {

class CompiledRules;

struct Sample {
  std::uint64_t plays = 0;
  std::vector<records::Tallied> outputs;  ///< Each label that was recorded, with its rows in order.
  std::vector<Diagnostic> notes;
  bool interrupted = false;
};

/// Plays the compiler's program many times. Throws `Error`; a fault comes with the rolls that led to it.
Sample sample(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
              const Budget& budget, const Help& help = {});
Sample sample(CompiledRules& compiled, const Help& help = {});

/// Does a task that `sample` gave to a worker, and returns what to send back. Throws `Error`.
std::string playPart(CompiledRules& compiled, const Task& task);

/// Replays one play of `sample`, counting from 1, with its events. The program is the narrator's, or is
/// made from it. Throws `Error`.
Trace replay(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
             const Budget& budget, std::uint64_t play, sights::Narrator& narrator);

/// Is given the label and the value of one record.
using RecordTest = std::function<bool(const std::string& label, const Value& value)>;

/// How many plays `findPlay` searches when the options do not say. Heavy rules get fewer.
constexpr std::uint64_t defaultPlays = 1'000'000;

/// The number of the first play with a record that passes `test`, for `replay`, or nothing if none of
/// `options.plays` has one. `test` is only called on the caller's thread. Throws `Error`.
std::optional<std::uint64_t> findPlay(const ir::Program& program, const ir::KnobValues& knobs,
                                      const Options& options, const Budget& budget, const RecordTest& test);

/// The last rolls of some play that fails as `fault` says, or none if a short search finds no such play.
/// The search also tries loaded dice, so it finds many faults that are far too rare to simulate.
std::vector<std::string> rollsLeadingTo(const ir::Program& program, const ir::KnobValues& knobs,
                                        const Options& options, const Budget& budget,
                                        const Diagnostic& fault);

}  // namespace oddsworth::simulate
