#include "engines/bots/table.hpp"

#include "engines/solve/policy.hpp"
#include "runtime/play/preparer.hpp"

namespace oddsworth::bots {
namespace {

// Bots take so many steps that native code always repays itself.
constexpr double stepsOfBots = 1e9;

}  // namespace

Table::Table(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
             const Budget& budget)
    : knobs_(knobs),
      options_(options),
      budget_(budget),
      seats_(*program.rules, options),
      stopping_(withStops(program, stops_)),
      sign_(ir::signOfGoal(rules())),
      executable_(std::make_shared<runtime::Executable>(prepared(passes::Events::Dropped), options, budget,
                                                        vm::CodeOptions{.isForSpeed = true})) {
  executable_->optimise(0, stepsOfBots);
}

ir::Program Table::prepared(passes::Events events) const {
  runtime::MachinePreparer preparer(options_);
  return passes::forPlaying(stopping_, knobs_, events, nullptr, &preparer);
}

runtime::Executable Table::traced() const { return {prepared(passes::Events::Kept), options_, budget_}; }

double Table::gainOf(const Play& play, Slot player) const {
  if (!rules().hasOwnGoals) return play.earned() * (player == 1 ? sign_ : -sign_);
  return player <= std::ssize(play.earnedBy()) ? play.earnedBy()[static_cast<std::size_t>(player - 1)] : 0;
}

std::uint64_t hashOfItem(const List& list, std::size_t item, std::size_t slots, std::uint64_t start) {
  for (std::size_t i = 0; i < slots; ++i)
    start = solve::hashOf(start, list.layout->kinds[i], list.item(item)[i]);
  return start;
}

std::uint64_t hashOfArguments(const Play& play, std::size_t first) {
  const std::vector<vm::Register>& arguments = play.machine().stop().arguments;
  std::uint64_t hash = 1;
  for (std::size_t i = first; i < arguments.size(); ++i)
    hash = solve::hashOf(hash, arguments[i].kind, play.argument(i));
  return hash;
}

Halt askDefault(const Table& table, Play& play) {
  Halt halt = answer(play, Stop::askDefault);
  while (halt == Halt::Stopped && table.stopOf(play).purpose != Stop::For::Default) halt = answer(play, 0);
  return halt;
}

std::optional<std::size_t> DefaultAsker::ask(const Play& play) {
  if (!table_.rules().choices[table_.stopOf(play).site].hasDefault) return std::nullopt;
  // That default is the solver's pick, which is too slow to ask for throughout the lessons.
  if (table_.seats().of(play.player()).kind == Seat::Kind::Best) return std::nullopt;
  if (!copy_) copy_.emplace(table_.executable());
  *copy_ = play;
  copy_->deal(whims_.next(), 0);
  if (askDefault(table_, *copy_) != Halt::Stopped) return std::nullopt;
  work_ += stepsInACopy + copy_->stepsUsed() - play.stepsUsed();
  return defaultOf(*copy_);
}

std::size_t defaultOf(const Play& play) {
  const List& options = play.options();
  const std::uint64_t picked = hashOfArguments(play, 2);
  for (std::size_t i = 0; i < options.length; ++i) {
    if (hashOfItem(options, i, options.stride) == picked) return i;
  }
  return 0;  // A Real may only be within the tolerance of an option.
}

}  // namespace oddsworth::bots
