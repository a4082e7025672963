#include <fmt/core.h>

#include "ir/core/walker.hpp"
#include "language/compiler/compiler.hpp"
#include "language/compiler/knob_range.hpp"
#include "support/base/commas.hpp"

namespace oddsworth::compiler {
namespace {

constexpr std::uint64_t mostConstantSteps = 5'000'000;

}  // namespace

// Compiles the expression as a function of its own. `type` may be null.
Compiler::Constant Compiler::constant(const Node& node, Type type, std::string_view subject) {
  Frame frame(constantInstances_[&node], *rules_->constants, heap_, reporter_);
  const Scoped current(frame_, &frame);
  const Scoped scope(scope_, {scope_.file});
  const Scoped quiet(quiet_, true);
  frame.constantSubject = subject;
  frame.span = node.span;
  Operand result;
  {
    const auto sealed = seal(std::string(subject));
    result = type != nullptr ? valueAs(node, type, subject) : value(node);
  }
  if (frame.effects.rolls) {
    reporter_.error(node.span, fmt::format("{} never rolls", subject),
                    fmt::format("to keep dice unrolled, write `dice({})`, or give the knob the type `: Dice`",
                                quote(node.span)));
    result = unknown();
  } else if (frame.effects.readsKnobs) {
    reporter_.error(node.span, fmt::format("{} cannot depend on a knob", subject),
                    "work it out with `let` instead, or write the number");
  }
  frame.leave(Op::Exit, ir::functionLabel, result.ids);
  return {std::move(frame.function), result.type, node.span};
}

// A top-level `let` is worked out again from its own text, since no play has run to give it a value.
Id Compiler::readInConstant(Cell cell) {
  const Variable& variable = *cell.variable;
  if (variable.role != Role::Let || variable.value == nullptr || variable.home == nullptr) {
    reporter_.error(
        frame_->span,
        fmt::format("{} must be constant, but it depends on `{}`", frame_->constantSubject, variable.name),
        "use only numbers, and names that `let` gives one at a time");
    return frame_->blank(variable.type).ids[cell.slot];
  }
  const Scoped scope(scope_, {variable.home});
  return valueAs(*variable.value, variable.type, variable.name).ids[cell.slot];
}

void Compiler::knob(const Node& node) {
  KnobPlan plan{&node,
                constant(*node.value(), node.type != nullptr ? annotation(*node.type) : nullptr, "a knob")};
  Type type = plan.initial.type;
  if (!mayBeAKnob(*type) || (isList(type) && types_.isUnsettled(type))) {
    type =
        refuse(node.value()->span, fmt::format("a knob cannot be {}", phrase(type)),
               "it is an Int, Real, Bool, Text, Dice or enum, or a list of one of those; to switch between "
               "larger values, `match` on an enum")
            .type;
  }
  const Node* range = type != types_.unknown ? node.range() : nullptr;
  // Whole lists are written out as a list of lists. Any other range is that of each item.
  plan.isOfItems = isList(type) && !(range != nullptr && range->is(Form::List) && !range->items.empty() &&
                                     range->items[0]->is(Form::List));
  const Type each = plan.isOfItems ? itemOf(type) : type;
  if (range != nullptr && range->is(Form::Range)) {
    if (each != types_.integer && each != types_.real) {
      refuse(range->span, fmt::format("a range cannot hold {}", phrase(each)),
             "list the values in square brackets");
    } else if (range->low() == nullptr || range->high() == nullptr) {
      refuse(range->span, "a knob's range needs both ends");
    } else {
      for (const Node* part : {range->low(), range->high(), node.step()}) {
        if (part == nullptr) continue;
        if (each == types_.integer && (part->is(Form::Real) || part->is(Form::Percent))) {
          refuse(range->span, fmt::format("`{}` is {}, but its range has fractions", node.name, phrase(type)),
                 fmt::format("write `knob {}: {} = ...`", node.name, plan.isOfItems ? "[Real]" : "Real"));
        } else {
          plan.range.push_back(constant(*part, each, "a knob's range"));
        }
      }
    }
  } else if (range != nullptr) {
    plan.range.push_back(constant(*range, types_.listOf(each), "a knob's range"));
    if (node.step() != nullptr)
      refuse(node.step()->span, "`step` goes only with a range", "write `0..100 step 10`");
  }
  for (const KnobPlan& other : reading_.knobs) {
    if (other.node->name != node.name || other.node->span.file == node.span.file) continue;
    reporter_.error(Cause::DuplicateName, node.nameSpan,
                    fmt::format("there is already a knob called `{}`", node.name),
                    Hint(Remedy{"change its value with {}", "set"}).then(", or ", "pick another name"),
                    {other.node->nameSpan, "the other is here"});
  }
  reporter_.spend(reading_.knobs.size() / 8, node.span);
  Variable& made = variable(&node, Role::Knob, node.name, node.nameSpan, type);
  made.index = reading_.knobs.size();
  made.value = node.value();
  introduce(made, {});
  reading_.knobs.push_back(std::move(plan));
}

void Compiler::expectation(const Node& node) {
  ExpectationPlan plan{&node};
  if (node.range()->low() != nullptr)
    plan.low = constant(*node.range()->low(), types_.real, "the range of `expect`");
  if (node.range()->high() != nullptr)
    plan.high = constant(*node.range()->high(), types_.real, "the range of `expect`");
  reading_.expectations.push_back(std::move(plan));
}

std::vector<Slot> Compiler::workOut(const Constant& constant) {
  try {
    std::vector<Slot> slots =
        ir::Walker(program_, heap_, nullptr, mostConstantSteps).call(constant.function, {});
    for (std::size_t i = 0; i < slots.size(); ++i)
      slots[i] = rules_->constants->intern(constant.type->slots[i], slots[i]);
    return slots;
  } catch (const ir::PlacedFault& placed) {
    reporter_.refuse(placed.fault.cause, rules_->sources.isUsers(placed.span) ? placed.span : constant.span,
                     placed.fault.message, placed.fault.hint);
  } catch (const ir::OutOfSteps&) {
    reporter_.refuse(Cause::StepLimit, constant.span, "this constant takes too long to work out",
                     fmt::format("the limit is {} steps, and 200 calls deep", withCommas(mostConstantSteps)));
  }
}

void Compiler::settleKnobs() {
  for (const KnobPlan& plan : reading_.knobs) {
    const Type type = plan.initial.type;
    ir::KnobSite site{std::string(plan.node->name), plan.node->span, type, workOut(plan.initial)};
    const Type each = plan.isOfItems ? itemOf(type) : type;
    std::vector<std::vector<Slot>>& range = plan.isOfItems ? site.itemRange : site.range;
    if (plan.range.size() == 1) {
      const List& list = *toList(workOut(plan.range[0])[0]);
      for (std::size_t i = 0; i < list.length; ++i) range.emplace_back(list.item(i), list.item(i + 1));
    } else if (!plan.range.empty()) {
      try {
        range = knobRange(each->slots[0], workOut(plan.range[0])[0], workOut(plan.range[1])[0],
                          plan.range.size() > 2 ? std::optional(workOut(plan.range[2])[0]) : std::nullopt);
      } catch (const Fault& fault) {
        reporter_.error(plan.node->range()->span, fault.message, fault.hint);
      }
    } else {
      range = everyValueOf(*each);
    }
    reporter_.spend(range.size() * 4, site.span);
    rules_->knobs.push_back(std::move(site));
  }
  for (const ExpectationPlan& plan : reading_.expectations) {
    ir::Expectation made{plan.node->span, plan.node->text};
    if (plan.low) made.low = toReal(workOut(*plan.low)[0]);
    if (plan.high) made.high = toReal(workOut(*plan.high)[0]);
    if (made.low && made.high && *made.low > *made.high) {
      reporter_.error(plan.node->range()->span, "this range is empty", "write the lower end first");
    }
    rules_->expectations.push_back(std::move(made));
  }
}

}  // namespace oddsworth::compiler
