#include "engines/bots/bots.hpp"
#include "engines/bots/referee.hpp"
#include "engines/simulate/recorders.hpp"

namespace oddsworth::bots {

std::optional<Trace> replay(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
                            const Budget& budget, std::uint64_t play, const simulate::RecordTest& test,
                            sights::Narrator& narrator) {
  const Table table(program, knobs, options, budget);
  const Lessons lessons(table);
  simulate::Tester tester(table.rules(), test);
  Referee referee(table, lessons, tester);
  bool finished = referee.play(play);
  for (std::uint64_t steps = 0; test && !tester.passed; finished = referee.play(++play)) {
    steps += referee.work();
    if (options.plays ? play >= *options.plays : steps > simulate::mostStepsToFind) return std::nullopt;
  }

  // The bots have made their picks on the rules that a run plays, and those are now only repeated.
  const Table told(narrator.program(), knobs, options, budget);
  const runtime::Executable traced = told.traced();
  simulate::Tracer tracer(table.rules(), finished, narrator, options.story);
  Play again(traced, tracer, Play::Tier::Interpreted);
  try {
    if (referee.retrace(told, again, finished ? UINT64_MAX : options.maxSteps) == Halt::Failed)
      throw again.error();
  } catch (const simulate::Tracer::Full&) {
    // The last event says so.
  }
  return tracer.take(options.seed, play);
}

}  // namespace oddsworth::bots
