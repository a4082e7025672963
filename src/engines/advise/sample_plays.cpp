#include "engines/advise/sample_plays.hpp"

#include <algorithm>
#include <random>

namespace oddsworth::advise {
namespace {

// A survey ends at the first of these. Its work counts steps, options weighed and edges unfolded.
constexpr std::uint64_t mostPlays = 20'000;
constexpr double usualWork = 2'000'000;
constexpr double workInRollouts = 60'000'000;
constexpr double workInComparing = 15'000'000;
// Long plays are allowed more work, so that there are enough of them.
constexpr std::uint64_t fewestPlays = 20;
constexpr std::uint64_t fewestLongPlays = 5;
constexpr std::uint64_t mostWorkInLongPlays = 10'000'000;
// Where a play might never end, one that takes this long is taken not to.
constexpr std::uint64_t stepsInAPlay = 200'000;
constexpr std::uint64_t fewestChoicesToStall = 100;
constexpr std::uint64_t mostStepsInAVariable = 2000;
constexpr std::uint64_t workInAChoice = 20;
constexpr std::uint64_t workInAFault = 100;
constexpr std::uint64_t edgesInAStep = 256;
constexpr std::uint64_t playsBetweenReports = 64;

// A play that is taken a stop at a time, and is not started until its first stop is wanted. It is
// interpreted, since the faults of a designer's expressions are expected here.
class Driven {
 public:
  explicit Driven(const runtime::Executable& rules) : play(rules, runtime::Play::Tier::Interpreted) {}

  void begin(std::uint64_t seed, std::uint64_t number, std::uint64_t mostSteps) {
    start_ = {seed, number, mostSteps};
    halts_ = 0;
  }
  /// Gives the last stop its `answer`. False once the play is over.
  bool toNextStop() {
    if (halts_ != 0 && halt_ != runtime::Halt::Stopped) return false;
    halt_ = halts_++ == 0 ? play.start(start_[0], start_[1], start_[2]) : play.resume(&answer);
    if (halt_ == runtime::Halt::Failed) throw play.error();
    return halt_ == runtime::Halt::Stopped;
  }
  bool hasEnded() const { return halt_ == runtime::Halt::Finished; }
  std::uint64_t work() const { return halts_ == 0 ? 0 : play.stepsUsed() + halts_ * solve::stepsInAHalt; }

  runtime::Play play;
  Slot answer = 0;

 private:
  std::array<std::uint64_t, 3> start_{};  // The arguments of `begin`.
  std::uint64_t halts_ = 0;
  runtime::Halt halt_ = runtime::Halt::Finished;
};

}  // namespace

class Surveyor::Run {
 public:
  Run(Surveyor& surveyor, const Survey& survey)
      : surveyor_(surveyor),
        survey_(survey),
        choices_(surveyor.annotation_.choices()),
        isJudged_(surveyor.perfect_ != nullptr || survey.learn),
        mostWork_(static_cast<std::uint64_t>(survey.effort * (surveyor.perfect_ != nullptr ? usualWork
                                                              : isJudged_                  ? workInRollouts
                                                                          : workInComparing))),
        worded_(surveyor.worded_),
        judged_(surveyor.judged_) {
    for (const Choice& choice : choices_) inputs_.emplace_back(choice.kinds.size());
    findWanted();
  }

  Sample run() {
    for (std::uint64_t number = 1; number <= mostPlays && hasWorkLeft(number - 1); ++number) {
      surveyor_.budget_.check();
      if (++surveyor_.plays_ < playsBetweenReports || surveyor_.plays_ % playsBetweenReports == 0)
        surveyor_.budget_.report({"plays", surveyor_.plays_, 0});
      try {
        play(number);
      } catch (const Error& error) {
        // A default or an expression may fail in a position where the rules as written never use it.
        if (error.kind() != Error::Kind::Fault) throw;
        if (awaited_ != nullptr) giveUpAwaited();
        sample_.hasFailed = true;
        work_ += workInAFault + worded_.play.stepsUsed();
      }
    }
    return std::move(sample_);
  }

 private:
  using Stop = Annotation::Stop;

  const Guide* guideFor(std::size_t choice) const {
    if (survey_.tactic == nullptr) return nullptr;
    const auto found = survey_.tactic->find(surveyor_.annotation_.topicOf(choice));
    return found == survey_.tactic->end() ? nullptr : &found->second;
  }

  void findWanted() {
    wanted_.assign(choices_.size(), {});
    for (std::size_t choice = 0; choice < choices_.size(); ++choice) {
      const Guide* guide = guideFor(choice);
      for (const Variable& variable : choices_[choice].variables) {
        wanted_[choice].push_back((survey_.learn && !surveyor_.unusable_.contains(variable.name)) ||
                                  (guide != nullptr && guide->mentions(variable.name)));
      }
    }
  }

  void giveUpAwaited() {
    if (surveyor_.unusable_.insert(std::exchange(awaited_, nullptr)->name).second) findWanted();
  }

  bool hasWorkLeft(std::uint64_t plays) const {
    if (work_ < mostWork_) return true;
    if (sample_.hasUnfinished || sample_.hasFailed || (surveyor_.perfect_ == nullptr && isJudged_))
      return false;
    return plays < (work_ < mostWorkInLongPlays || !isJudged_ ? fewestPlays : fewestLongPlays);
  }

  void play(std::uint64_t number) {
    const std::uint64_t seed = surveyor_.seed_ + survey_.seed;
    whims_.seed(
        static_cast<std::uint32_t>(mixHash(mixHash(1, static_cast<Slot>(seed)), static_cast<Slot>(number))));
    regret_ = atStake_ = 0;
    decisions_ = 0;
    awaited_ = nullptr;
    worded_.begin(seed, number, surveyor_.mostSteps_);
    if (isJudged_) judged_.begin(seed, number, surveyor_.mostSteps_);
    while (worded_.toNextStop()) worded_.answer = answer(surveyor_.stops_[worded_.play.mark()]);
    if (isAwaitedSlow()) {
      // It was the variable that never ended, and not the play.
      sample_.hasFailed = true;
      work_ += surveyor_.unusable_.contains(awaited_->name) ? worded_.play.stepsUsed() : 0;
      return giveUpAwaited();
    }
    work_ += isJudged_ ? judged_.work() + worded_.play.stepsUsed() : worded_.work();
    sample_.hasUnfinished |= !worded_.hasEnded();
    // An option's worth allows for getting stuck by chance, but not for putting off the end by choice.
    const bool stalls = !worded_.hasEnded() && decisions_ >= fewestChoicesToStall;
    sample_.hasStalled |= stalls;
    sample_.losses.push_back(surveyor_.perfect_ == nullptr
                                 ? worded_.play.earned() * (survey_.player == 1 ? -1 : 1) * surveyor_.sign_
                                 : regret_ + (stalls ? std::max(0.0, atStake_) : 0));
  }

  bool isWatched(Slot player) const { return survey_.player == 0 || player == survey_.player; }
  bool isAwaitedSlow() {
    return awaited_ != nullptr && worded_.play.stepsUsed() - awaitedSince_ > mostStepsInAVariable;
  }

  Slot answer(const Stop& stop) {
    const Slot* handed = worded_.play.arguments();
    const Choice& choice = choices_[stop.choice];
    Slot* inputs = inputs_[stop.choice].data();
    if (stop.kind == Stop::Kind::Arrival) {
      inputs[1] = handed[0];
      return isWatched(inputs[1]) ? await(stop.choice, 0) : 0;
    }
    if (stop.kind == Stop::Kind::Variable) {
      const Variable& variable = choice.variables[stop.variable];
      for (std::size_t i = 0; i < variable.type->slots.size(); ++i) {
        const Kind kind = variable.type->slots[i];
        inputs[variable.input + i] = surveyor_.interner_.intern(kind, handed[i]);
        work_ += 1 + (kind == Kind::List ? toList(handed[i])->slotCount() / 4 : 0);
      }
      if (isAwaitedSlow()) giveUpAwaited();
      return await(stop.choice, stop.variable + 1);
    }
    inputs[0] = handed[0];
    if (optionsIn(inputs).length == 1) return 1;
    const Sighting sighting{&choice, inputs, placeAmong(optionsIn(inputs), handed + 2), toList(handed[1])};
    return 1 +
           static_cast<Slot>(isJudged_ ? judgeAndPick(stop.choice, sighting) : follow(stop.choice, sighting));
  }

  // The next variable to work out, from 1.
  Slot await(std::size_t choice, std::size_t from) {
    while (from < wanted_[choice].size() && !wanted_[choice][from]) ++from;
    awaited_ = from < wanted_[choice].size() ? &choices_[choice].variables[from] : nullptr;
    awaitedSince_ = worded_.play.stepsUsed();
    return awaited_ != nullptr ? static_cast<Slot>(from) + 1 : 0;
  }

  std::size_t follow(std::size_t choice, const Sighting& sighting) const {
    const Guide* guide = isWatched(sighting.inputs[1]) ? guideFor(choice) : nullptr;
    return guide != nullptr ? guide->follow(sighting) : sighting.byDefault;
  }

  // Brings the solver's play up to the choice that the other has come to.
  const Choice& catchUp(const Sighting& sighting) {
    while (judged_.toNextStop()) {
      judged_.answer = 1;
      const Slot* position = judged_.play.arguments();
      if (optionsIn(position).length == 1) continue;
      if (optionsIn(position).length != optionsIn(sighting.inputs).length ||
          position[1] != sighting.inputs[1])
        break;
      return surveyor_.solved_[judged_.play.mark()];
    }
    // It can run out of steps a little before the other does.
    throw Error(Error::Kind::Fault, internalFault("the solver's play did not come to this choice"));
  }

  std::size_t judgeAndPick(std::size_t choice, const Sighting& sighting) {
    const Choice& solved = catchUp(sighting);
    const std::size_t option = pickAt(choice, sighting, solved, judged_.play.arguments());
    judged_.answer = static_cast<Slot>(option) + 1;
    return option;
  }

  std::size_t pickAt(std::size_t choice, const Sighting& sighting, const Choice& solved,
                     const Slot* position) {
    // Even one play may be too long to look ahead all through.
    if (surveyor_.perfect_ == nullptr && work_ >= mostWork_) return sighting.byDefault;
    judge(solved, position);
    const bool isMine = isWatched(position[1]);
    if (isMine && survey_.learn && !verdict_.worths.empty()) {
      std::uint64_t hash = choice + 1;
      for (std::size_t i = 0; i < solved.kinds.size(); ++i)
        hash = solve::hashOf(hash, solved.kinds[i], position[i]);
      // Whatever differs within one position is taken not to matter, but a count matters up to its threshold.
      for (const Variable& variable : choices_[choice].variables) {
        if (surveyor_.capped_.contains(variable.name) && variable.type->slots == std::vector{Kind::Int})
          hash = mixHash(hash, sighting.inputs[variable.input]);
      }
      survey_.learn(surveyor_.annotation_.topicOf(choice), sighting, verdict_, hash, surveyor_.plays_);
    }
    if (!isMine || survey_.tactic == nullptr) return anyBest(wantsMost(position));
    const std::size_t option = follow(choice, sighting);
    if (verdict_.worths.empty()) return option;
    regret_ += regretOf(verdict_, option, wantsMost(position));
    atStake_ = verdict_.worths[option] * (wantsMost(position) ? 1 : -1);
    ++decisions_;
    return option;
  }

  void judge(const Choice& solved, const Slot* position) {
    if (const Perfect* perfect = surveyor_.perfect_) {
      perfect->judge(solved.label, position, verdict_);
      work_ += workInAChoice + optionsIn(position).length + perfect->largestSubgame() / edgesInAStep;
      return;
    }
    const std::uint64_t before = surveyor_.rolloutWorths_->steps();
    surveyor_.rolloutWorths_->judge(solved.label, position, verdict_);
    work_ += surveyor_.rolloutWorths_->steps() - before;
  }

  // A perfect opponent may take any of its best options. One that always took the first, as it could in a
  // lost game, would never test the rules for the replies to the others.
  std::size_t anyBest(bool wantsTheMost) {
    const Perfect* perfect = surveyor_.perfect_;
    std::size_t pick = verdict_.pick;
    if (perfect == nullptr || !perfect->game().firstChooses || !perfect->game().secondChooses) return pick;
    for (std::size_t i = 0, ties = 1; i < verdict_.worths.size(); ++i) {
      const bool stalls = !verdict_.stalls.empty() && verdict_.stalls[i];
      if (i != verdict_.pick && !stalls && regretOf(verdict_, i, wantsTheMost) == 0 && whims_() % ++ties == 0)
        pick = i;
    }
    return pick;
  }

  Surveyor& surveyor_;
  const Survey& survey_;
  const std::vector<Choice>& choices_;
  bool isJudged_;
  std::uint64_t mostWork_;
  Driven worded_;
  Driven judged_;
  std::vector<std::vector<Slot>> inputs_;  // By choice, like `wanted_`.
  std::vector<std::vector<bool>> wanted_;  // Then by variable.
  Sample sample_;
  std::uint64_t work_ = 0;
  Verdict verdict_;

  // Of the play under way.
  std::minstd_rand whims_;
  const Variable* awaited_ = nullptr;  // That is being worked out.
  std::uint64_t awaitedSince_ = 0;
  double regret_ = 0;
  double atStake_ = 0;
  std::uint64_t decisions_ = 0;
};

Surveyor::Surveyor(const solve::BestPlay& best, const Annotation& annotation, const Options& options,
                   const Budget& budget)
    : capped_(best.capped()),
      perfect_(best.perfect()),
      rolloutWorths_(best.rolloutWorths()),
      policy_(perfect_ != nullptr ? static_cast<const solve::Policy&>(*perfect_) : *rolloutWorths_),
      annotation_(annotation),
      budget_(budget),
      seed_(options.seed),
      mostSteps_(perfect_ != nullptr && perfect_->solution().values.mayGoOn() ? stepsInAPlay
                                                                              : options.maxSteps),
      sign_(ir::signOfGoal(*best.open().rules)),
      worded_(solve::earningOnly(annotation.withStops(policy_.settling(), stops_)), options, budget),
      solved_(choicesOf(best)),
      judged_(solve::earningOnly(withPositions(best.open())), options, budget) {}

Sample Surveyor::run(const Survey& survey) { return Run(*this, survey).run(); }

ir::Program Surveyor::withPositions(ir::Program program) const {
  game::dropRecords(program);
  ir::Function& play = program.functions[0];
  game::settleChoices(play, policy_.settling(), [&](ir::Builder& build, const ir::Node& node) {
    // The other program works out the default, so this one must roll its dice too.
    build.expand(node, {}, ir::kindsOf(play, node.results));
    const auto choice = std::ranges::find(solved_, node.label, &Choice::label);
    if (choice == solved_.end()) return build.whole(1);
    return build.op(ir::Op::Decide, policy_.inputsOf(node.label), Kind::Int,
                    ir::MarkNumber(choice - solved_.begin()));
  });
  return program;
}

}  // namespace oddsworth::advise
