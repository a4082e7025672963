#pragma once

// Questions in which bots, chance or best play take some of the seats.

#include <memory>

#include "engines/bots/bots.hpp"
#include "questions/odds/answer.hpp"

namespace oddsworth::solve {
class BestPlay;
}

namespace oddsworth::odds {

/// Whether a question with these options is answered by `answerWithSeats`.
inline bool isSeated(const Options& options) { return !options.seats.empty() || options.lookAhead; }
/// A table that is all `written` or all `best` has engines that can be exact, so this asks for those.
Options withoutUniformSeats(Options options);
/// Throws `Error` if the seats cannot be read, or do not go with the other options.
void checkSeats(const ir::Rules& rules, const Options& options);

/// The rules as the seats play them.
class Seating {
 public:
  /// With no seats in the options, all are bots. Throws `Error`. All that it is given must outlive it.
  Seating(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
          const Budget& budget);
  ~Seating();

  /// For the functions of `bots`.
  const ir::Program& program() const { return withBest_ ? *withBest_ : program_; }

 private:
  const ir::Program& program_;
  Options solving_;
  std::unique_ptr<const solve::BestPlay> best_;
  std::optional<ir::Program> withBest_;
};

/// Like `answer`, for any rules, by simulation with the seats of the options, or else with bots in them all.
Answer answerWithSeats(const ir::Program& program, const ir::KnobValues& knobs, const Sites& sites,
                       const Options& options, const Budget& budget, const Help& help = {});
Answer answerOf(bots::Tournament played, const ir::Program& program, const ir::KnobValues& knobs,
                const Sites& sites, const Options& options);

/// Does a task of plays for a cluster, with or without seats, and returns what to send back.
std::string playTask(const SharedCode& shared, const ir::KnobValues& knobs, const Options& options,
                     const Task& task);

}  // namespace oddsworth::odds
