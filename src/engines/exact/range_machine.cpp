#include "engines/exact/range_machine.hpp"

#include <algorithm>
#include <span>

#include "support/values/arithmetic.hpp"

namespace oddsworth::exact {
namespace {

using vm::Instruction;
using vm::Opcode;

// Nothing if it is too large to be a term.
std::optional<Term> termOf(std::int32_t column, Slot slope, Slot offset) {
  if (std::abs(slope) > Term::steepest || !Term::isSmall(offset)) return std::nullopt;
  return slope == 0 ? Term::known(offset) : Term{column, static_cast<std::int32_t>(slope), offset};
}

}  // namespace

RangeMachine::RangeMachine(Stepper& stepper)
    : stepper_(stepper), bytecode_(stepper.code().bytecode()), machine_(stepper.code(), *this) {
  for (const Slot value : bytecode_.registers) registers_.push_back(Term::known(value));
}

bool RangeMachine::isLess(Term a, Term b) {
  const Slot left = valueOf(a);
  const Slot right = valueOf(b);
  const bool less = left < right;
  if (a.column != b.column && !isKnown(a) && !isKnown(b)) pin(b);
  // How fast the answer comes closer to changing, as the column rises.
  const Slot approach = (slopeOf(a) - slopeOf(b)) * (less ? 1 : -1);
  if (approach == 0) return less;
  const Term free = isKnown(a) ? b : a;
  if (!Term::isSmall(left) || !Term::isSmall(right)) {
    pin(free);
    return less;
  }
  const Slot margin = less ? right - left - 1 : left - right;
  const Slot room = std::abs(approach) == 1 ? margin : margin / std::abs(approach);
  Bounds& bounds = range_[free.column];
  if (approach > 0) {
    bounds.high = std::min(bounds.high, values_[free.column] + room);
  } else {
    bounds.low = std::max(bounds.low, values_[free.column] - room);
  }
  return less;
}

bool RangeMachine::isEqual(Term a, Term b) {
  if (valueOf(b) < valueOf(a)) std::swap(a, b);
  return !isLess(a, b) && !isLess(b, a);
}

// Each of these three gives nothing if the machine must do it.
std::optional<Term> RangeMachine::plus(Term a, Term b, Slot sign) {
  if (a.column != b.column && !isKnown(a) && !isKnown(b)) pin(b);
  const Slot left = isKnown(a) ? valueOf(a) : a.offset;
  const Slot right = isKnown(b) ? valueOf(b) : b.offset;
  if (!Term::isSmall(left) || !Term::isSmall(right)) return std::nullopt;
  return termOf(isKnown(a) ? b.column : a.column, slopeOf(a) + sign * slopeOf(b), left + sign * right);
}

std::optional<Term> RangeMachine::times(Term a, Term b) {
  if (isKnown(a)) std::swap(a, b);
  if (isKnown(a) || pin(b) > Term::steepest || pin(b) < -Term::steepest) return std::nullopt;
  return termOf(a.column, a.slope * pin(b), a.offset * pin(b));
}

std::optional<Term> RangeMachine::divided(Term a, Term b, bool wantsRest) {
  const Slot divisor = pin(b);
  if (isKnown(a) || divisor <= 0 || !Term::isSmall(divisor)) return std::nullopt;
  if (a.slope % divisor == 0) {
    return wantsRest ? Term::known(floorRemainder(a.offset, divisor))
                     : termOf(a.column, a.slope / divisor, floorDivide(a.offset, divisor));
  }
  // The range ends where the quotient would change.
  const Slot quotient = floorDivide(valueOf(a), divisor);
  const std::optional<Term> rest = termOf(a.column, a.slope, a.offset - quotient * divisor);
  if (!rest) return std::nullopt;
  isLess(*rest, Term::known(0));
  isLess(*rest, b);
  return wantsRest ? rest : Term::known(quotient);
}

Spelling RangeMachine::spellingOf(Term list) {
  if (list.column == listOfTerms) return lists_[static_cast<std::size_t>(list.offset)].spelling;
  return {toList(pin(list))->layout, toList(pin(list))->length};
}

std::optional<Term> RangeMachine::itemOf(Term list, Term index, std::size_t slot) {
  const Spelling spelling = spellingOf(list);
  if (pin(index) < 1 || pin(index) > spelling.length) return std::nullopt;
  const std::size_t place = static_cast<std::size_t>(pin(index) - 1) * spelling.layout->stride + slot;
  if (list.column != listOfTerms) return Term::known(toList(pin(list))->slots()[place]);
  return items_[lists_[static_cast<std::size_t>(list.offset)].first + place];
}

RangeMachine::TermList RangeMachine::copyOf(Term list) {
  const TermList copy{spellingOf(list), items_.size()};
  for (std::size_t i = 0; i < copy.spelling.slots(); ++i) {
    items_.push_back(list.column == listOfTerms
                         ? Term(items_[lists_[static_cast<std::size_t>(list.offset)].first + i])
                         : Term::known(toList(pin(list))->slots()[i]));
  }
  return copy;
}

std::optional<Term> RangeMachine::resultOf(const Instruction* pc) {
  using enum Opcode;
  const auto at = [&](std::uint32_t index) { return registers_[index]; };
  const auto truth = [](bool holds) { return Term::known(holds ? 1 : 0); };
  const auto slot = static_cast<std::size_t>(pc->e);
  std::optional<Term> result;
  switch (pc->opcode) {
    case Move: return at(pc->b);
    case Add: result = plus(at(pc->b), at(pc->c), 1); break;
    case Subtract: result = plus(at(pc->b), at(pc->c), -1); break;
    case Multiply: result = times(at(pc->b), at(pc->c)); break;
    case FloorDivide:
    case Remainder: result = divided(at(pc->b), at(pc->c), pc->opcode == Remainder); break;
    case Abs:
      result = isLess(at(pc->b), Term::known(0)) ? times(at(pc->b), Term::known(-1)) : at(pc->b);
      break;
    case Min: return isLess(at(pc->c), at(pc->b)) ? at(pc->c) : at(pc->b);
    case Max: return isLess(at(pc->b), at(pc->c)) ? at(pc->c) : at(pc->b);
    case Select: return isEqual(at(pc->b), Term::known(0)) ? at(pc->d) : at(pc->c);
    case Equal: return truth(isEqual(at(pc->b), at(pc->c)));
    case NotEqual: return truth(!isEqual(at(pc->b), at(pc->c)));
    case Less: return truth(isLess(at(pc->b), at(pc->c)));
    case LessEqual: return truth(!isLess(at(pc->c), at(pc->b)));
    case Length: return Term::known(spellingOf(at(pc->b)).length);
    case Get:
    case GetList: return itemOf(at(pc->b), at(pc->c), slot);
    case Set: {
      const Spelling spelling = spellingOf(at(pc->b));
      if (!spreads(spelling) || !itemOf(at(pc->b), at(pc->c), slot)) return std::nullopt;
      const TermList copy = copyOf(at(pc->b));
      items_[copy.first + static_cast<std::size_t>(pin(at(pc->c)) - 1) * spelling.layout->stride + slot] =
          at(pc->d);
      lists_.push_back(copy);
      return Term{listOfTerms, 1, static_cast<Slot>(lists_.size() - 1)};
    }
    case PoolCountInt:
    case PoolSize: break;
    case Evaluate:
      if (const ir::Node* node =
              bytecode_.origins[static_cast<std::size_t>(pc - bytecode_.instructions.data())].node;
          node == nullptr || node->results.size() != 1 || function_->kind(node->results[0]) == Kind::List)
        return std::nullopt;
      break;
    default:
      if (!vm::isScalar(pc->opcode)) return std::nullopt;
  }
  return result ? result : byMachine(pc);
}

// For an instruction that gives one number, and only borrows any lists.
std::optional<Term> RangeMachine::byMachine(const Instruction* pc) {
  const std::array fixed{pc->b, pc->c, pc->d};
  const std::uint32_t* arguments =
      vm::has(pc->opcode, vm::Listed) ? bytecode_.operands.data() + pc->c : fixed.data();
  const vm::Origin& origin = bytecode_.origins[static_cast<std::size_t>(pc - bytecode_.instructions.data())];
  for (const std::uint32_t index : std::span(arguments, origin.arguments)) {
    if (registers_[index].column == listOfTerms) return std::nullopt;
    machine_.registers()[index] = pin(registers_[index]);
  }
  if (!vm::Machine::attemptOf(pc->opcode)(machine_, pc)) return std::nullopt;
  return Term::known(machine_.registers()[pc->a]);
}

std::optional<bool> RangeMachine::jumps(const Instruction* pc) {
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
      registers_[pc->a] = isKnown(a) || !Term::isSmall(a.offset + 1) ? Term::known(pin(a) + 1)
                                                                     : Term{a.column, a.slope, a.offset + 1};
      return true;
    default: return std::nullopt;
  }
}

// For an instruction that leads on to the next.
bool RangeMachine::perform(const Instruction* pc) {
  switch (pc->opcode) {
    case Opcode::Retain:
    case Opcode::Release: return true;
    case Opcode::Output:
    case Opcode::Earn: return record(*pc);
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

const Instruction* RangeMachine::run(const vm::Pause& from) {
  function_ = &bytecode_.program.functions[from.function];
  for (const Instruction* pc = bytecode_.instructions.data() + from.resumeAt; instructionsLeft_ > 0;) {
    --instructionsLeft_;
    if (pc->opcode == Opcode::Return || pc->opcode == Opcode::Stop) return pc;
    if (vm::has(pc->opcode, vm::Jumps)) {
      const std::optional<bool> taken = jumps(pc);
      if (!taken) break;
      pc = *taken ? pc->target() : pc + 1;
    } else if (!perform(pc++)) {
      break;
    }
  }
  return nullptr;
}

}  // namespace oddsworth::exact
