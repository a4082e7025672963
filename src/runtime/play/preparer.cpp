#include "runtime/play/preparer.hpp"

#include <algorithm>

#include "ir/core/walker.hpp"

namespace oddsworth::runtime {
namespace {

// The work may turn out to be in a branch that no play takes.
constexpr std::uint64_t mostPreparingSteps = 100'000'000;
// Every later pass copies the results.
constexpr std::uint64_t mostPreparedBytes = 64 << 20;

}  // namespace

MachinePreparer::MachinePreparer(const Options& options)
    : stepsLeft_(std::clamp(options.maxSteps, Options().maxSteps, mostPreparingSteps)) {}

std::optional<std::vector<Slot>> MachinePreparer::run(ir::Program program, Interner& interner) {
  const Budget usual({});
  Executable executable(std::move(program), {.threads = 1},
                        InForce::budget() != nullptr ? *InForce::budget() : usual);
  executable.limitMemory(mostPreparedBytes);
  Play play(executable, Play::Tier::Interpreted);
  const vm::Halt halt = play.start(0, 0, stepsLeft_);
  stepsLeft_ -= std::min(stepsLeft_, play.stepsUsed());
  if (halt == vm::Halt::Failed) throw ir::PlacedFault{play.machine().fault(), play.machine().where()};
  if (halt == vm::Halt::OutOfSteps) return std::nullopt;
  return handedOver(play, interner);
}

std::vector<Slot> handedOver(const Play& play, Interner& interner) {
  std::vector<Slot> results;
  for (const vm::Register& held : play.machine().stop().arguments)
    results.push_back(interner.intern(held.kind, play.machine().read(held)));
  return results;
}

}  // namespace oddsworth::runtime
