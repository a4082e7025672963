// Answers `--at`: reads its conditions, and tells what each option is worth in the positions that fit.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engines/advise/advise.hpp"
#include "engines/advise/positions.hpp"
#include "language/compiler/value_text.hpp"
#include "support/base/ascii.hpp"
#include "support/base/suggest.hpp"
#include "support/base/wording.hpp"
#include "support/values/arithmetic.hpp"
#include "support/values/pools.hpp"

namespace oddsworth::advise {
namespace {

using Form = ir::Type::Form;

constexpr std::size_t mostAdvice = 12;
Hint sample() { return Remedy{"write conditions such as {}", "at", "total == 18, banked == [40, 62]"}; }

// At the commas and the `and`s that are outside brackets and quotes.
std::vector<std::string_view> split(std::string_view text) {
  std::vector<std::string_view> parts;
  int depth = 0;
  bool isQuoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() ||
        (depth == 0 && !isQuoted && (text[i] == ',' || text.substr(i).starts_with(" and ")))) {
      if (const auto part = trimmed(text.substr(start, i - start)); !part.empty()) parts.push_back(part);
      if (i < text.size() && text[i] == ' ') i += 4;
      start = i + 1;
    } else if (text[i] == '"') {
      isQuoted = !isQuoted;
    } else if (!isQuoted) {
      depth += text[i] == '[' || text[i] == '(' ? 1 : text[i] == ']' || text[i] == ')' ? -1 : 0;
    }
  }
  return parts;
}

struct Condition {
  std::string name;  // All that stands on the left.
  std::string_view sign;
  std::string_view bound;
  std::string variable{};
  std::string_view path{};  // Such as `[2].hp`.
};

// The first outside brackets, as a reading such as `hand.count(>= 5)` may have one inside.
std::size_t signIn(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    if (depth == 0 && std::string_view("=!<>").find(text[i]) != std::string_view::npos) return i;
  }
  return std::string_view::npos;
}

std::vector<Condition> conditionsIn(const ir::Rules& rules, std::string_view text) {
  std::vector<Condition> conditions;
  for (const std::string_view part : split(text)) {
    const std::size_t at = signIn(part);
    const std::size_t end = std::min(part.find_first_not_of("=!<>", at), part.size());
    if (at == std::string_view::npos || at == 0 || end == part.size())
      refuse(Cause::BadMeasure, fmt::format("`{}` does not compare a variable with a value", part), sample());
    const std::string_view left = trimmed(part.substr(0, at));
    Condition condition{std::string(left), part.substr(at, end - at), trimmed(part.substr(end))};
    constexpr std::array<std::string_view, 7> signs{"=", "==", "!=", "<", "<=", ">", ">="};
    if (std::ranges::find(signs, condition.sign) == signs.end())
      refuse(Cause::BadMeasure, fmt::format("`{}` is not a comparison", condition.sign), sample());
    for (const std::string& name : rules.names) {
      if (name.size() > condition.variable.size() && (left == name || left.starts_with(name + "[")))
        condition.variable = name;
    }
    // Which readings of a hand are in a position is only known once the game is solved.
    if (condition.variable.empty() && left.ends_with(')')) condition.variable = left;
    if (condition.variable.empty()) {
      const std::string hint = didYouMean(left, rules.names);
      refuse(Cause::UnknownName, fmt::format("the rules have no variable called `{}`", left),
             hint.empty() ? sample() : hint);
    }
    condition.path = left.substr(condition.variable.size());
    conditions.push_back(std::move(condition));
  }
  if (conditions.empty()) refuse(Cause::BadMeasure, "there is no condition to find positions by", sample());
  return conditions;
}

bool holdsSimpleItems(const ir::Type* type) {
  return type != nullptr && isOneOf(type->form, {Form::List, Form::Pool}) &&
         isOneOf(type->parts[0]->form, {Form::Int, Form::Bool, Form::Enum});
}

// The list that was solved in place of this one, whose items are simple.
Value standInFor(const Value& list, const Variable& variable) {
  const ir::Type& item = *variable.type->parts[0];
  const bool isPool = variable.type->form == Form::Pool;
  Heap heap;
  List* made = heap.make(isPool ? Layout::of({Kind::Int, Kind::Int}) : Layout::ints(), 0);
  for (const Value& each : list.items()) {
    Slot slot = item.form == Form::Enum ? 0 : static_cast<Slot>(each.number());
    while (item.form == Form::Enum && compare(ir::describe(item, &slot), each) != 0) ++slot;
    made = isPool ? poolAdd(heap, made, &slot, 1) : append(heap, made, &slot);
  }
  const Slot given = fromList(made);
  const Slot solved = variable.standIn->answer(&given, heap);
  return ir::describe(*variable.type, &solved);
}

// A condition on one of a choice's inputs.
class Test {
 public:
  Test(const Condition& condition, const Variable& variable) : sign_(condition.sign), variable_(variable) {
    const ir::Type* type = variable.type;
    for (std::string_view path = condition.path; !path.empty();) {
      const std::size_t end = std::min(path.find_first_of("[.", 1), path.size());
      std::size_t step = SIZE_MAX;
      if (type->form == Form::Struct && path[0] == '.') {
        step = static_cast<std::size_t>(std::ranges::find(type->members, path.substr(1, end - 1)) -
                                        type->members.begin());
      } else if (path[end - 1] == ']' && (type->form == Form::List || type->form == Form::Tuple)) {
        const double index = compiler::numberFrom(path.substr(1, end - 2)).value_or(Value()).number();
        if (index >= 1 && index <= Heap::longestList) step = static_cast<std::size_t>(index) - 1;
      }
      if (step == SIZE_MAX || (type->form != Form::List && step >= type->parts.size())) {
        refuse(Cause::BadMeasure, fmt::format("`{}` is not a part of `{}`", condition.name, variable.name),
               "items are counted from 1, as in `banked[2] == 40`");
      }
      steps_.push_back(step);
      type = type->parts[type->form == Form::List ? 0 : step];
      path.remove_prefix(end);
    }
    std::optional<Value> bound = compiler::valueFrom(*type, condition.bound, compiler::Pools::AsDice);
    if (!bound && type->form == Form::Pool && type->parts[0]->form == Form::Int)
      bound = compiler::numberFrom(condition.bound);
    if (!bound) {
      const std::string hint = type->form == Form::Enum ? didYouMean(condition.bound, type->members) : "";
      refuse(Cause::BadMeasure, fmt::format("`{}` is not a value of `{}`", condition.bound, condition.name),
             hint.empty() ? "write it as the rules would: `18`, `true`, `[40, 62]`" : hint);
    }
    bound_ = variable.standIn != nullptr ? standInFor(*bound, variable) : *bound;
  }

  std::size_t input() const { return variable_.input; }

  bool holds(const Slot* inputs) const {
    Value value = ir::describe(*variable_.type, inputs + variable_.input);
    for (const std::size_t step : steps_) {
      if (step >= value.items().size()) return false;
      value = Value(value.items()[step]);
    }
    if (bound_.isNumber() && !value.isNumber()) {
      double sum = 0;
      for (const Value& item : value.items()) sum += item.number();
      value = Value::ofReal(sum);
    }
    const int order =
        value.isNumber() && nearlyEqual(value.number(), bound_.number()) ? 0 : compare(value, bound_);
    if (sign_ == "!=") return order != 0;
    return order == 0 ? sign_.ends_with('=') : sign_[0] == (order < 0 ? '<' : '>');
  }

 private:
  std::string_view sign_;
  const Variable& variable_;
  std::vector<std::size_t> steps_;
  Value bound_;
};

Advice adviceOf(const Choice& choice, const Slot* inputs, const Verdict& verdict,
                const solve::Solution& solution) {
  Advice advice{choice.site->name, static_cast<int>(inputs[1]), choice.describe(inputs)};
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < verdict.worths.size(); ++i)
    order.emplace_back(i == verdict.pick ? -1 : regretOf(verdict, i, wantsMost(inputs)), i);
  std::ranges::sort(order);
  for (const auto& [regret, i] : order) {
    advice.options.push_back({ir::describe(*choice.site->type, optionsIn(inputs).item(i)),
                              solution.tidy(verdict.worths[i] * solution.sign), i == verdict.pick,
                              !verdict.mayNotEnd.empty() && verdict.mayNotEnd[i]});
  }
  return advice;
}

std::string variablesOf(const std::vector<Choice>& choices) {
  std::string text;
  for (const Choice& choice : choices) {
    std::string line = fmt::format("at `{}`, a position is", choice.site->name);
    for (const Variable& variable : choice.variables)
      line += fmt::format("{} `{}`", &variable == choice.variables.data() ? "" : ",", variable.name);
    if (choice.variables.empty()) line += " always the same";
    if (text.find(line) == std::string::npos) text.append(text.empty() ? "" : "\n").append(line);
  }
  return text;
}

std::optional<Browsing> browsingFor(const Choice& choice, const std::vector<Condition>& conditions) {
  std::vector<Test> tests;
  for (const Condition& condition : conditions) {
    const Variable* variable = choice.find(condition.variable);
    if (variable == nullptr) return std::nullopt;
    tests.emplace_back(condition, *variable);
  }
  return Browsing{[tests](const Slot* inputs, std::size_t first, std::size_t end) {
    return std::ranges::all_of(tests, [&](const Test& test) {
      return test.input() < first || test.input() >= end || test.holds(inputs);
    });
  }};
}

}  // namespace

std::optional<Browsing> browsingWhere(const ir::Rules& rules, const Choice& choice,
                                      std::string_view conditions) {
  return conditions.empty() ? Browsing{} : browsingFor(choice, conditionsIn(rules, conditions));
}

solve::Spared checkConditions(const ir::Rules& rules, std::string_view conditions) {
  solve::Spared spared;
  for (const Condition& condition : conditionsIn(rules, conditions)) {
    spared.lists.insert(condition.variable);
    const bool namesOne =
        condition.path.empty() && condition.bound.starts_with('[') && condition.sign[0] == '=';
    for (std::size_t i = 0; i < rules.names.size(); ++i) {
      const ir::Type* type = rules.nameTypes[i];
      if (rules.names[i] == condition.variable && type != nullptr &&
          isOneOf(type->form, {Form::List, Form::Pool}))
        spared.allowsStandIns &= namesOne && holdsSimpleItems(type);
    }
  }
  return spared;
}

std::string wordsForThresholds(const solve::BestPlay& best) {
  return fmt::format("the furthest value of {} also stands for all beyond it, which the rules treat alike",
                     inBackquotes(best.capped()));
}

void adviseAt(const solve::BestPlay& best, std::string_view text, const Budget& budget, Strategy& strategy,
              std::vector<Diagnostic>& notes) {
  const std::vector<Choice> choices = choicesOf(best);
  std::vector<Condition> conditions = conditionsIn(*best.open().rules, text);
  std::erase_if(conditions, [&](const Condition& condition) {
    if (std::ranges::any_of(choices,
                            [&](const Choice& choice) { return choice.find(condition.variable) != nullptr; }))
      return false;
    // Unlike a variable that no longer matters, a reading may well differ between the positions.
    if (condition.variable.ends_with(')')) {
      refuse(Cause::UnknownName, fmt::format("no position is named by `{}`", condition.variable),
             variablesOf(choices));
    }
    notes.push_back(
        diagnose(Cause::NoEffect,
                 fmt::format("`{}` is no part of any position, so the condition on it was passed over",
                             condition.variable),
                 variablesOf(choices)));
    return true;
  });
  for (const Choice& choice : choices) {
    std::optional<Browsing> browsing = browsingFor(choice, conditions);
    if (!browsing) continue;
    browsing->skipsRepeats = true;
    browse(*best.perfect(), choice, *browsing, budget, [&](const Slot* inputs, const Verdict& verdict) {
      strategy.hasMoreAdvice = strategy.advice.size() == mostAdvice;
      if (!strategy.hasMoreAdvice)
        strategy.advice.push_back(adviceOf(choice, inputs, verdict, best.perfect()->solution()));
      return !strategy.hasMoreAdvice;
    });
  }
  if (strategy.advice.empty() && !best.capped().empty()) {
    refuse(Cause::NeverHappened, fmt::format("no position that was solved has `{}`", trimmed(text)),
           wordsForThresholds(best) + ", so ask for a nearer one\n" + variablesOf(choices));
  }
  if (strategy.advice.empty())
    refuse(Cause::NeverHappened, fmt::format("no play comes to a choice with `{}`", trimmed(text)),
           variablesOf(choices));
}

}  // namespace oddsworth::advise
