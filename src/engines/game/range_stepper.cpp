#include "engines/game/range_stepper.hpp"

#include <algorithm>

#include "support/values/arithmetic.hpp"

namespace oddsworth::game {
namespace {

using vm::Instruction;
using vm::Opcode;

// Columns and offsets stay within this, so that no sum of a few can overflow.
constexpr Slot largestTerm = Slot{1} << 40;
constexpr std::uint64_t mostInstructions = 2000;
// A loop in which no roll matters must still be seen.
constexpr int mostRollsPassed = 6;

bool isSmall(Slot value) { return value >= -largestTerm && value <= largestTerm; }
Term known(Slot value) { return {Term::constant, value}; }

}  // namespace

RangeStepper::RangeStepper(exact::Stepper& stepper, States& states, std::uint64_t maxSteps)
    : stepper_(stepper),
      states_(states),
      bytecode_(stepper.code().bytecode()),
      machine_(stepper.code(), *this),
      longestRun_(std::min(maxSteps, mostInstructions)) {
  for (const Slot value : bytecode_.registers) registers_.push_back(known(value));
}

void RangeStepper::begin(std::uint32_t form, const Slot* flat) {
  const Form& own = states_.form(form);
  shape_ = &stepper_.shape(own.stop);
  flat_ = flat;
  range_.clear();
  for (std::size_t i = 0; i < own.kinds.size(); ++i) {
    // A list or a Real is only ever handed on or pinned.
    range_.push_back(own.kinds[i] != Kind::Int ? Bounds{INT64_MIN, INT64_MAX}
                     : isSmall(flat[i])        ? Bounds{-largestTerm, largestTerm}
                                               : Bounds{flat[i], flat[i]});
  }
  key_.clear();
  lists_.clear();
  items_.clear();
  const Spelling* spelling = own.spellings.data();
  std::int32_t column = 0;
  for (const Kind kind : shape_->kinds) {
    const TermList list{kind == Kind::List ? *spelling++ : Spelling{}, items_.size()};
    if (list.spelling.layout == nullptr) {
      key_.push_back({column++});
      continue;
    }
    key_.push_back({listOfTerms, static_cast<Slot>(lists_.size())});
    lists_.push_back(list);
    for (std::size_t i = 0; i < list.slots(); ++i) items_.push_back({column++});
  }
  listsInKey_ = lists_.size();
  itemsInKey_ = items_.size();
}

void RangeStepper::pinArgument(std::size_t argument) {
  const exact::StopShape::Argument& given = shape_->arguments[argument];
  if (given.isConstant) return;
  const Term term = key_[static_cast<std::size_t>(given.value)];
  if (term.column != listOfTerms) return static_cast<void>(pin(term));
  const TermList list = lists_[static_cast<std::size_t>(term.offset)];
  for (std::size_t i = 0; i < list.slots(); ++i) pin(items_[list.first + i]);
}

Slot RangeStepper::pin(Term term) {
  if (term.column >= 0) range_[term.column] = {flat_[term.column], flat_[term.column]};
  return valueOf(term);
}

bool RangeStepper::isLess(Term a, Term b) {
  const bool less = valueOf(a) < valueOf(b);
  if (a.column == b.column) return less;
  if (!isKnown(a) && !isKnown(b)) pin(b);
  const Term free = isKnown(a) ? b : a;
  const Slot other = valueOf(isKnown(a) ? a : b);
  if (isKnown(free)) return less;
  if (!isSmall(other)) {
    pin(free);
    return less;
  }
  Bounds& bounds = range_[free.column];
  const Slot level = other - free.offset;  // At which the two are equal.
  if (less == (free.column == a.column)) {
    bounds.high = std::min(bounds.high, less ? level - 1 : level);
  } else {
    bounds.low = std::max(bounds.low, less ? level + 1 : level);
  }
  return less;
}

bool RangeStepper::isEqual(Term a, Term b) {
  if (valueOf(b) < valueOf(a)) std::swap(a, b);
  return !isLess(a, b) && !isLess(b, a);
}

// Nothing if the machine must do it.
std::optional<Term> RangeStepper::plus(Term a, Term b, Slot sign) {
  if (sign > 0 && isKnown(a)) std::swap(a, b);
  if (isKnown(a) || !isSmall(pin(b)) || !isSmall(a.offset + sign * valueOf(b))) return std::nullopt;
  return Term{a.column, a.offset + sign * valueOf(b)};
}

// Its layout and length, even if it is too long to spread.
Spelling RangeStepper::spellingOf(Term list) {
  if (list.column == listOfTerms) return lists_[static_cast<std::size_t>(list.offset)].spelling;
  return {toList(pin(list))->layout, toList(pin(list))->length};
}

std::optional<Term> RangeStepper::itemOf(Term list, Term index, std::size_t slot) {
  const Spelling spelling = spellingOf(list);
  if (pin(index) < 1 || pin(index) > spelling.length) return std::nullopt;
  const std::size_t place = static_cast<std::size_t>(pin(index) - 1) * spelling.layout->stride + slot;
  if (list.column != listOfTerms) return known(toList(pin(list))->slots()[place]);
  return items_[lists_[static_cast<std::size_t>(list.offset)].first + place];
}

RangeStepper::TermList RangeStepper::copyOf(Term list) {
  const TermList copy{spellingOf(list), items_.size()};
  for (std::size_t i = 0; i < copy.slots(); ++i) {
    items_.push_back(list.column == listOfTerms
                         ? Term(items_[lists_[static_cast<std::size_t>(list.offset)].first + i])
                         : known(toList(pin(list))->slots()[i]));
  }
  return copy;
}

std::optional<Term> RangeStepper::resultOf(const Instruction* pc) {
  using enum Opcode;
  const auto at = [&](std::uint32_t index) { return registers_[index]; };
  const auto truth = [](bool holds) { return known(holds ? 1 : 0); };
  const auto slot = static_cast<std::size_t>(pc->e);
  switch (pc->opcode) {
    case Move: return at(pc->b);
    case Add:
    case Subtract:
      if (const auto sum = plus(at(pc->b), at(pc->c), pc->opcode == Add ? 1 : -1)) return sum;
      break;
    case Min: return isLess(at(pc->c), at(pc->b)) ? at(pc->c) : at(pc->b);
    case Max: return isLess(at(pc->b), at(pc->c)) ? at(pc->c) : at(pc->b);
    case Select: return isEqual(at(pc->b), known(0)) ? at(pc->d) : at(pc->c);
    case Equal: return truth(isEqual(at(pc->b), at(pc->c)));
    case NotEqual: return truth(!isEqual(at(pc->b), at(pc->c)));
    case Less: return truth(isLess(at(pc->b), at(pc->c)));
    case LessEqual: return truth(!isLess(at(pc->c), at(pc->b)));
    case Length: return known(spellingOf(at(pc->b)).length);
    case Get:
    case GetList: return itemOf(at(pc->b), at(pc->c), slot);
    case Set: {
      const Spelling spelling = spellingOf(at(pc->b));
      if (states_.spellingOf(spelling.layout, spelling.length).layout == nullptr ||
          !itemOf(at(pc->b), at(pc->c), slot))
        return std::nullopt;
      const TermList copy = copyOf(at(pc->b));
      items_[copy.first + static_cast<std::size_t>(pin(at(pc->c)) - 1) * spelling.layout->stride + slot] =
          at(pc->d);
      lists_.push_back(copy);
      return Term{listOfTerms, static_cast<Slot>(lists_.size() - 1)};
    }
    default:
      if (!vm::isScalar(pc->opcode)) return std::nullopt;
  }
  Slot* registers = machine_.registers();
  registers[pc->b] = pin(at(pc->b));
  if (bytecode_.origins[static_cast<std::size_t>(pc - bytecode_.instructions.data())].arguments > 1)
    registers[pc->c] = pin(at(pc->c));
  if (!vm::Machine::attemptOf(pc->opcode)(machine_, pc)) return std::nullopt;
  return known(registers[pc->a]);
}

std::optional<bool> RangeStepper::jumps(const Instruction* pc) {
  using enum Opcode;
  if (pc->opcode == Jump || pc->opcode == Again) return true;
  Term a = registers_[pc->a];
  Term b = registers_[pc->b];
  if (vm::comparesSlotAndJumps(pc->opcode)) {
    const std::optional<Term> item = itemOf(a, b, pc->c);
    if (!item) return std::nullopt;
    a = *item;
    b = registers_[pc->d];
  }
  switch (pc->opcode) {
    case JumpIfEqual:
    case AgainIfEqual:
    case JumpIfSlotEqual: return isEqual(a, b);
    case JumpIfNotEqual:
    case AgainIfNotEqual:
    case JumpIfSlotNotEqual: return !isEqual(a, b);
    case JumpIfLess:
    case AgainIfLess:
    case JumpIfSlotLess: return isLess(a, b);
    case JumpIfLessEqual:
    case AgainIfLessEqual:
    case JumpIfSlotLessEqual: return !isLess(b, a);
    case JumpIfSlotGreater: return isLess(b, a);
    case JumpIfSlotGreaterEqual: return !isLess(a, b);
    case JumpIfRealLess: return clearlyLess(toReal(pin(a)), toReal(pin(b)));
    case JumpIfRealLessEqual: return !clearlyLess(toReal(pin(b)), toReal(pin(a)));
    case NextCount:
      if (!isLess(a, registers_[pc->c])) return false;
      // It is below another number, so this cannot overflow.
      registers_[pc->a] = known(pin(a) + 1);
      return true;
    default: return std::nullopt;
  }
}

// For an instruction that leads on to the next.
bool RangeStepper::perform(const Instruction* pc, Arrival& arrival) {
  switch (pc->opcode) {
    case Opcode::Retain:
    case Opcode::Release: return true;
    case Opcode::Earn: arrival.earned += toReal(pin(registers_[pc->a])); return true;
    case Opcode::MoveTwo:
      registers_[pc->a] = registers_[pc->c];
      registers_[pc->b] = registers_[pc->d];
      return true;
    case Opcode::GetTwo: {
      const auto slots = static_cast<std::uint32_t>(pc->e);
      const std::optional<Term> first = itemOf(registers_[pc->c], registers_[pc->d], slots & 0xFFFF);
      if (!first) return false;
      const Term second = *itemOf(registers_[pc->c], registers_[pc->d], slots >> 16);
      registers_[pc->a] = *first;
      registers_[pc->b] = second;
      return true;
    }
    default: {
      const std::optional<Term> result = resultOf(pc);
      if (result) registers_[pc->a] = *result;
      return result.has_value();
    }
  }
}

bool RangeStepper::step(const Slot* results, const Roller& roller, Arrival& arrival) {
  lists_.resize(listsInKey_);
  items_.resize(itemsInKey_);
  for (std::size_t i = 0; i < shape_->live; ++i) registers_[shape_->registers[i]] = key_[i];
  for (const std::uint32_t index : shape_->results) registers_[index] = known(*results++);
  arrival.form = States::noForm;
  arrival.terms.clear();
  arrival.earned = 0;
  const Instruction* pc = bytecode_.instructions.data() + shape_->pause->resumeAt;
  int rolls = 0;
  for (std::uint64_t done = 0; done < longestRun_; ++done) {
    if (pc->opcode == Opcode::Return) return true;
    if (pc->opcode == Opcode::Stop) {
      const auto stop = static_cast<std::uint32_t>(pc->e);
      if (++rolls > mostRollsPassed || !goesThrough(stop, roller)) {
        arrive(stop, arrival);
        return true;
      }
      pc = bytecode_.instructions.data() + stepper_.shape(stop).pause->resumeAt;
    } else if (vm::has(pc->opcode, vm::Jumps)) {
      const std::optional<bool> taken = jumps(pc);
      if (!taken) return false;
      pc = *taken ? pc->target() : pc + 1;
    } else if (!perform(pc++, arrival)) {
      return false;
    }
  }
  return false;
}

bool RangeStepper::goesThrough(std::uint32_t stop, const Roller& roller) {
  if (stepper_.plan().stops[stop].kind == plan::StopKind::Decide) return false;
  const vm::Pause& pause = *stepper_.shape(stop).pause;
  arguments_.clear();
  for (const vm::Register& argument : pause.arguments) {
    const Term term = registers_[argument.index];
    // Pinning a whole list would leave little to share.
    if (argument.kind == Kind::List && term.column != Term::constant) return false;
    arguments_.push_back(stepper_.interner().intern(argument.kind, valueOf(term)));
  }
  std::optional<const Slot*> results = roller(stop, arguments_.data());
  if (!results) return false;
  for (const vm::Register& argument : pause.arguments) pin(registers_[argument.index]);
  for (const vm::Register& result : pause.results) registers_[result.index] = known(*(*results)++);
  return true;
}

// Spells the state just as `States::add` would.
void RangeStepper::arrive(std::uint32_t stop, Arrival& arrival) {
  const exact::StopShape& shape = stepper_.shape(stop);
  spellings_.clear();
  for (std::size_t i = 0; i < shape.kinds.size(); ++i) {
    const Term term = registers_[shape.registers[i]];
    if (shape.kinds[i] != Kind::List) {
      arrival.terms.push_back(term);
    } else if (term.column >= 0) {
      // It was not spread before, so it would not be now.
      spellings_.emplace_back();
      arrival.terms.push_back(term);
    } else if (const Spelling own = spellingOf(term);
               spellings_.emplace_back(states_.spellingOf(own.layout, own.length)).layout == nullptr) {
      arrival.terms.push_back(known(stepper_.interner().intern(Kind::List, term.offset)));
    } else {
      const TermList list = copyOf(term);
      arrival.terms.insert(arrival.terms.end(), items_.data() + list.first, items_.data() + items_.size());
    }
  }
  arrival.form = states_.formFor(stop, spellings_);
}

}  // namespace oddsworth::game
