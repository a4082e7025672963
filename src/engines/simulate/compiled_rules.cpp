#include "engines/simulate/compiled_rules.hpp"

#include <limits>

#include "ir/passes/simplify.hpp"
#include "ir/passes/staging.hpp"
#include "runtime/play/preparer.hpp"

namespace oddsworth::simulate {

struct OpenRules::Code {
  Code(const ir::Program& source, const ir::KnobValues& knobs, const std::vector<std::size_t>* open,
       const Options& options, const Budget& budget, Streams streams)
      : places(streams == Streams::ByRoll ? passes::RollPlaces(source) : passes::RollPlaces()) {
    runtime::MachinePreparer preparer(options);
    std::optional<passes::Stages> stages;
    if (open != nullptr) {
      stages = passes::splitStages(source, knobs, *open, &places, &preparer);
      setup.emplace(std::move(stages->setup), options, budget);
    }
    ir::Program program = passes::forPlaying(stages ? stages->play : source, knobs, passes::Events::Dropped,
                                             &places, &preparer);
    // Paired plays roll die by die, so that one die more or less leaves the others as they were. So
    // do long rules, which must play alike whether or not their knobs are open.
    if (streams == Streams::ByPlay && !passes::isLong(source)) tables.install(source, program);
    isContinuous = holdsAny(program, {ir::Op::Normal, ir::Op::Uniform});
    play.emplace(std::move(program), options, budget, vm::CodeOptions{places.count(), true});
  }

  passes::RollPlaces places;
  RollTables tables;
  std::optional<runtime::Executable> setup;
  std::optional<runtime::Executable> play;
  bool isContinuous = false;
};

OpenRules::OpenRules(const ir::Program& program, const ir::KnobValues& knobs, std::vector<std::size_t> open,
                     const Options& options, const Budget& budget, Streams streams)
    : source_(program),
      budget_(budget),
      open_(std::move(open)),
      streams_(streams),
      code_(std::make_shared<Code>(program, knobs, &open_, options, budget, streams)) {
  // Later on, some thread may always be playing.
  code_->play->optimise(0, std::numeric_limits<double>::max());
}

CompiledRules::CompiledRules(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
                             const Budget& budget, Streams streams)
    : source_(program),
      knobs_(knobs),
      options_(options),
      budget_(budget),
      code_(std::make_shared<OpenRules::Code>(program, knobs, nullptr, options, budget, streams)) {}

CompiledRules::CompiledRules(const OpenRules& rules, const ir::KnobValues& knobs, const Options& options)
    : source_(rules.source_), knobs_(knobs), options_(options), budget_(rules.budget_), code_(rules.code_) {
  const std::vector<Slot> slots = passes::slotsOfKnobs(knobs, rules.open_);
  runtime::Play setup(*code_->setup, runtime::Play::Tier::Interpreted);
  setup.setInputs(&slots);
  const vm::Halt halt = setup.start(0, 0, options.maxSteps);
  if (halt == vm::Halt::Failed) throw setup.error();
  if (halt == vm::Halt::Stopped) {
    inputs_ = handedOver(setup, inputLists_);
  } else {
    // It takes too long, which the plays will explain.
    code_ = std::make_shared<OpenRules::Code>(source_, knobs, nullptr, options, budget_, rules.streams_);
  }
}

const runtime::Executable& CompiledRules::executable() const { return *code_->play; }

bool CompiledRules::isContinuous() const { return code_->isContinuous; }

void CompiledRules::optimise(std::uint64_t played, double stepsLeft) {
  if (!inputs_) code_->play->optimise(played, stepsLeft);
}

ir::Program CompiledRules::withEvents(const ir::Program& rules) const {
  runtime::MachinePreparer preparer(options_);
  return passes::forPlaying(rules, knobs_, passes::Events::Kept, &code_->places, &preparer);
}

ir::Program CompiledRules::withEvents() const { return withEvents(source_); }

runtime::Executable CompiledRules::traced() const {
  return {withEvents(code_->tables.withDiceShown(source_)), options_, budget_, {code_->places.count()}};
}

}  // namespace oddsworth::simulate
