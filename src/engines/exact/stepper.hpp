#pragma once

// The transition function of the exact engines. It loads a state into the virtual machine, runs the plan's
// code to the next stop, and reads the new state out. Lists in states are interned, so that equal states have
// equal keys.

#include "engines/plan/plan.hpp"
#include "ir/core/walker.hpp"
#include "math/probability/meter.hpp"
#include "runtime/vm/machine.hpp"

namespace oddsworth::exact {

/// A state at a stop is its key: the live values, and then any other arguments that are not constant.
struct StopShape {
  struct Argument {
    bool isConstant = false;
    Slot value = 0;  ///< The constant, or else its column in the key.
  };

  const vm::Pause* pause = nullptr;
  std::vector<std::uint32_t> registers;  ///< For each column.
  std::vector<Kind> kinds;
  std::vector<std::uint32_t> names;
  std::vector<std::uint32_t> listColumns;
  std::size_t live = 0;
  std::vector<Argument> arguments;
  std::vector<std::uint32_t> results;  ///< Registers.

  void readArguments(const Slot* key, Slot* found) const {
    for (const Argument& each : arguments) *found++ = each.isConstant ? each.value : key[each.value];
  }
};

class Stepper final : vm::Recorder {
 public:
  /// Where a step ended, if not at a stop.
  static constexpr std::uint32_t finished = UINT32_MAX;
  static constexpr std::uint32_t tooLarge = UINT32_MAX - 1;

  /// An output that the last step recorded. Its slots are interned.
  struct Record {
    std::size_t site = 0;
    std::size_t first = 0;  ///< In `recordedSlots`.
  };

  Stepper(const plan::Plan& plan, std::uint64_t maxSteps, math::Meter& meter);

  const plan::Plan& plan() const { return plan_; }
  const vm::Code& code() const { return code_; }
  const StopShape& shape(std::uint32_t stop) const { return shapes_[stop]; }
  const std::vector<Kind>& recordKinds(std::size_t site) const { return recordKinds_[site]; }
  Interner& interner() { return interner_; }
  /// The most slots in any key or list of arguments.
  std::size_t widest() const { return key_.size(); }

  /// Both return the next stop, and leave its key or the function's results in `key`.
  /// They throw `ir::PlacedFault` for any error but a number or list that grew too large.
  std::uint32_t start(std::uint32_t function, const Slot* arguments) {
    prepare();
    return arrive(machine_.start(function, arguments), function);
  }
  std::uint32_t resume(const StopShape& from, const Slot* key, const Slot* results) {
    Slot* registers = machine_.registers();
    for (std::size_t i = 0; i < from.live; ++i) registers[from.registers[i]] = key[i];
    for (const std::uint32_t index : from.results) registers[index] = *results++;
    prepare();
    return arrive(machine_.resume(*from.pause), from.pause->function);
  }

  const Slot* key() const { return key_.data(); }
  /// What the last step added to the running total.
  Slot gain() const { return gain_; }
  /// What the last step added to the goal.
  double earned() const { return machine_.earned(); }
  const std::vector<double>& earnedBy() const { return machine_.earnedBy(); }
  const std::vector<Record>& records() const { return records_; }
  const Slot* recordedSlots(const Record& record) const { return recordedSlots_.data() + record.first; }
  /// After a step that ended in `tooLarge`.
  const ir::PlacedFault& overflow() const { return overflow_; }

 private:
  void output(std::size_t site, const Slot* slots) override;
  void addToTotal(Slot more) override;

  void prepare() {
    gain_ = 0;
    machine_.earned() = 0;
    machine_.earnedBy().clear();
    records_.clear();
    machine_.steps() = slice_;
  }

  std::uint32_t arrive(vm::Halt halt, std::uint32_t function) {
    if (halt == vm::Halt::OutOfSteps) [[unlikely]] {
      halt = goOn();
    }
    meter_.spend(1 + static_cast<std::uint64_t>(slice_ - machine_.steps()) / 2);
    if (halt != vm::Halt::Stopped) return end(halt, function);
    const auto stop = static_cast<std::uint32_t>(machine_.stopNumber());
    const StopShape& shape = shapes_[stop];
    const Slot* registers = machine_.registers();
    Slot* key = key_.data();
    for (const std::uint32_t index : shape.registers) *key++ = registers[index];
    if (!shape.listColumns.empty()) internLists(shape, registers);
    return stop;
  }

  vm::Halt goOn();
  std::uint32_t end(vm::Halt halt, std::uint32_t function);
  void internLists(const StopShape& shape, const Slot* registers);
  Slot interned(Slot list);
  StopShape shapeOf(const vm::Pause& pause);

  const plan::Plan& plan_;
  math::Meter& meter_;
  std::int64_t maxSteps_;
  std::int64_t slice_;  // The steps that the machine is given at a time, so that it can be stopped.
  vm::Code code_;
  vm::Machine machine_;
  Interner interner_;
  std::vector<StopShape> shapes_;
  std::vector<std::vector<Kind>> recordKinds_;
  std::vector<Slot> key_;
  Slot gain_ = 0;
  std::vector<Record> records_;
  std::vector<Slot> recordedSlots_;
  ir::PlacedFault overflow_;
};

}  // namespace oddsworth::exact
