#include "engines/exact/row_stepper.hpp"

namespace oddsworth::exact {
namespace {

// A longer step is left to the machine, which is quicker and knows when to give up.
constexpr std::uint64_t mostInstructionsInAStep = 1000;
constexpr std::uint64_t instructionsPerUnit = 4;
// The one column is a state's place in the stretch.
constexpr Slot firstPlace = 0;

}  // namespace

RowStepper::RowStepper(Stepper& stepper, math::Meter& meter) : RangeMachine(stepper), meter_(meter) {
  meter.spend(registers_.size() / 2);
  values_ = &firstPlace;
  range_.resize(1);
  // A row that has only one state so far must still show which way it will grow.
  keepsSlopes_ = true;
}

Term RowStepper::termOf(Line line) {
  if (line.slope != 0 && line.isModest()) return {0, static_cast<std::int32_t>(line.slope), line.start};
  if (line.slope != 0) range_[0].high = 0;
  return Term::known(line.start);
}

Line RowStepper::lineOf(Kind kind, Term term) {
  return {stepper_.interner().intern(kind, term.offset), term.column < 0 ? 0 : term.slope};
}

std::uint32_t RowStepper::resume(std::uint32_t stop, const Line* key, const Line* results, Slot count) {
  const StopShape& from = stepper_.shape(stop);
  range_[0] = {0, count - 1};
  for (std::size_t i = 0; i < from.live; ++i) registers_[from.registers[i]] = termOf(key[i]);
  for (std::size_t i = 0; i < from.results.size(); ++i) registers_[from.results[i]] = termOf(results[i]);
  key_.clear();
  records_.clear();
  recorded_.clear();
  instructionsLeft_ = mostInstructionsInAStep;
  const vm::Instruction* halt = run(*from.pause);
  meter_.spend(2 + (mostInstructionsInAStep - instructionsLeft_) / instructionsPerUnit);
  if (halt == nullptr) return resumeAlone(stop, key, results);
  if (halt->opcode == vm::Opcode::Return) {
    for (const Kind kind : stepper_.plan().program.functions[from.pause->function].results)
      key_.push_back(lineOf(kind, argumentOf(*halt, key_.size())));
    return Stepper::finished;
  }
  const auto next = static_cast<std::uint32_t>(halt->e);
  const StopShape& shape = stepper_.shape(next);
  for (std::size_t i = 0; i < shape.kinds.size(); ++i)
    key_.push_back(lineOf(shape.kinds[i], registers_[shape.registers[i]]));
  return next;
}

bool RowStepper::record(const vm::Instruction& instruction) {
  if (instruction.opcode != vm::Opcode::Output) return false;
  const Stepper::Record& made =
      records_.emplace_back(Stepper::Record{static_cast<std::size_t>(instruction.e), recorded_.size()});
  for (const Kind kind : stepper_.recordKinds(made.site))
    recorded_.push_back(lineOf(kind, argumentOf(instruction, recorded_.size() - made.first)));
  return true;
}

std::uint32_t RowStepper::resumeAlone(std::uint32_t stop, const Line* key, const Line* results) {
  const StopShape& shape = stepper_.shape(stop);
  slots_.clear();
  for (std::size_t i = 0; i < shape.live; ++i) slots_.push_back(key[i].start);
  for (std::size_t i = 0; i < shape.results.size(); ++i) slots_.push_back(results[i].start);
  const std::uint32_t next = stepper_.resume(shape, slots_.data(), slots_.data() + shape.live);
  range_[0].high = 0;
  key_.clear();
  recorded_.clear();
  for (std::size_t i = 0; i < stepper_.widest(); ++i) key_.push_back({stepper_.key()[i]});
  records_ = stepper_.records();
  for (const Stepper::Record& record : records_) {
    for (std::size_t i = 0; i < stepper_.recordKinds(record.site).size(); ++i)
      recorded_.push_back({stepper_.recordedSlots(record)[i]});
  }
  return stepper_.gain() != 0 ? Stepper::tooLarge : next;
}

}  // namespace oddsworth::exact
