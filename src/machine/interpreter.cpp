#include "machine/operations.hpp"

namespace oddsworth::machine {
namespace {

// Inlining any longer operation would cost the loop its registers, and put `pc` on the stack.
constexpr bool isShort(Opcode opcode) {
  return opcode < Opcode::Evaluate || (opcode >= Opcode::Length && opcode <= Opcode::GetList) ||
         (opcode >= Opcode::PackedAdd && opcode <= Opcode::PackedDrawOne) || opcode == Opcode::Set ||
         opcode == Opcode::KnownDie || opcode == Opcode::Output;
}

}  // namespace

template <Opcode opcode>
[[gnu::noinline]] void Machine::performApart(Slot* r, const Instruction* pc) {
  perform<opcode>(r, pc);
}

[[gnu::noinline]] const Instruction* Machine::call(const Instruction* pc) {
  if (frames_.size() == deepestCall) {
    throw Fault{"this function calls itself too deeply",
                "the limit is 100,000 calls inside one another; give it a case that stops, or use a loop",
                true};
  }
  const CallSite& site = bytecode_.calls[pc->e];
  const Entry& entry = bytecode_.entries[site.function];
  for (const std::uint32_t index : site.saved) saved_.push_back(registers_[index]);
  frames_.push_back(pc);
  const Slot* arguments = gather(pc);
  for (const std::uint32_t parameter : entry.parameters) registers_[parameter] = *arguments++;
  return instructions_ + entry.start;
}

// The results have been gathered.
[[gnu::noinline]] const Instruction* Machine::leave(const Instruction* pc) {
  const Instruction* caller = frames_.back();
  frames_.pop_back();
  const Registers& saved = bytecode_.calls[caller->e].saved;
  for (auto index = saved.rbegin(); index != saved.rend(); ++index) {
    registers_[*index] = saved_.back();
    saved_.pop_back();
  }
  scatter(caller, gathered_.data(), 0, pc->d);
  return caller + 1;
}

// With a jump of its own at the end of each instruction, the processor learns what tends to follow what.
#if defined(__GNUC__) && !defined(__EMSCRIPTEN__) && !defined(ODDSWORTH_SWITCH_DISPATCH)
#define ODDSWORTH_LABEL(name, traits) &&run##name,
#define BEGIN_DISPATCH                                                \
  static const std::array labels{ODDSWORTH_OPCODES(ODDSWORTH_LABEL)}; \
  DISPATCH;
#define DISPATCH goto* labels[static_cast<unsigned>(pc->opcode)]
#define ON(name) run##name
#else
#define BEGIN_DISPATCH \
  dispatch:            \
  switch (pc->opcode)
#define DISPATCH goto dispatch
#define ON(name) case Opcode::name
#endif

#define NEXT \
  ++pc;      \
  DISPATCH
#define ON_PLAIN(name, traits)                                                  \
  ON(name) : if constexpr (isShort(Opcode::name)) perform<Opcode::name>(r, pc); \
  else performApart<Opcode::name>(r, pc);                                       \
  NEXT;
#define JUMP_IF(condition) \
  if (condition) {         \
    pc = pc->target();     \
    DISPATCH;              \
  }                        \
  NEXT
#define SLOT slotOf(toList(A), B, static_cast<std::int32_t>(pc->c))
#define TURN                         \
  if (--steps_ < 0) goto outOfSteps; \
  pc = pc->target();                 \
  DISPATCH
#define AGAIN_IF(condition) \
  if (condition) {          \
    TURN;                   \
  }                         \
  NEXT

// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size): one case an opcode.
Halt Machine::run(const Instruction* pc) {
  Slot* const r = registers_.data();
  // clang-format off
  try {
    BEGIN_DISPATCH {
      ODDSWORTH_PLAIN_OPCODES(ON_PLAIN)
      ON(Stop): halted_ = pc; return Halt::Stopped;

      ON(Enter): NEXT;
      ON(Call): if (steps_ <= 0) goto outOfSteps; --steps_; pc = call(pc); DISPATCH;
      ON(Jump): pc = pc->target(); DISPATCH;
      ON(Again): TURN;
      ON(JumpIfEqual): JUMP_IF(A == B);
      ON(JumpIfNotEqual): JUMP_IF(A != B);
      ON(JumpIfLess): JUMP_IF(A < B);
      ON(JumpIfLessEqual): JUMP_IF(A <= B);
      ON(JumpIfRealLess): JUMP_IF(clearlyLess(toReal(A), toReal(B)));
      ON(JumpIfRealLessEqual): JUMP_IF(!clearlyLess(toReal(B), toReal(A)));
      ON(JumpIfSlotEqual): JUMP_IF(SLOT == D);
      ON(JumpIfSlotNotEqual): JUMP_IF(SLOT != D);
      ON(JumpIfSlotLess): JUMP_IF(SLOT < D);
      ON(JumpIfSlotLessEqual): JUMP_IF(SLOT <= D);
      ON(JumpIfSlotGreater): JUMP_IF(SLOT > D);
      ON(JumpIfSlotGreaterEqual): JUMP_IF(SLOT >= D);
      ON(AgainIfEqual): AGAIN_IF(A == B);
      ON(AgainIfNotEqual): AGAIN_IF(A != B);
      ON(AgainIfLess): AGAIN_IF(A < B);
      ON(AgainIfLessEqual): AGAIN_IF(A <= B);
      ON(NextCount): if (A < C) { ++A; TURN; } NEXT;
      ON(NextGroup): {
        const List& pool = *toList(D);
        if (C < pool.length) {
          const Slot* group = pool.slots() + 2 * C++;
          A = group[0];
          B = group[1];
          TURN;
        }
      } NEXT;
      ON(NextPacked): if (const Slot rest = C; rest != 0) {
        const unsigned shift = packed::topShift(rest);
        const Slot count = (rest >> shift) & 0xFF;
        A = packed::faceAt(shift);
        B = count;
        C = rest - (count << shift);
        TURN;
      } NEXT;
      ON(Return): gather(pc); if (frames_.empty()) return Halt::Finished; pc = leave(pc); DISPATCH;
      ON(Fail): throw Fault{textOf(*toList(A)), textOf(*toList(B))};
    }
  } catch (const Fault& fault) {
    return fail(pc, fault);
  }
  // clang-format on
outOfSteps:
  halted_ = pc;
  return Halt::OutOfSteps;
}

}  // namespace oddsworth::machine
