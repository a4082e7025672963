#include "rollers/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace oddsworth::rollers {
namespace {

constexpr int deepestNesting = 40;

/// Code, and what a Roll20 group needs in order to look at the single dice in it.
struct Part : Code {
  Part(Code code = {}) : Code(std::move(code)) {  // NOLINT(google-explicit-constructor)
    if (isPool) pools = {text};
    if (!rolls) bonus = " + " + within(Product);
    isSumOfDice = isPool || !rolls;
  }

  std::vector<std::string> pools;
  std::string bonus;
  bool isSumOfDice = false;  ///< It is nothing but those pools and the bonus.
};

std::string joined(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() || item.empty() ? "" : ", ") + item;
  return text;
}

class FormulaReader {
 public:
  FormulaReader(Reader& reader, Edge edge)
      : in_(reader), draft_(reader.draft), tool_(draft_.tool), edge_(edge) {}

  Code read() {
    Code whole = comparison();
    if (tool_ != Tool::Avrae || !whole.isReal) return whole;
    draft_.words.emplace_back("the result is rounded towards zero");
    return draft_.truncated(whole);
  }

 private:
  std::string_view sign(std::initializer_list<std::string_view> signs) {
    const std::uint32_t before = in_.at;
    in_.skipSpaces();
    for (const std::string_view each : signs) {
      if (in_.skip(each)) return each;
    }
    in_.at = before;
    return {};
  }

  static Code binary(const Code& a, std::string_view sign, const Code& b, Code::Level level) {
    return {fmt::format("{} {} {}", a.within(level), sign, b.within(static_cast<Code::Level>(level + 1))),
            level, a.isReal || b.isReal, false, a.rolls || b.rolls};
  }

  Part comparison() {
    Part left = sum();
    while (tool_ == Tool::Avrae) {
      const std::string_view op = sign({"==", ">=", "<=", "!=", "<", ">"});
      if (op.empty()) break;
      left = binary(left.number(), op, sum().number(), Code::Comparison);
      left.isReal = false;
      draft_.words.push_back(fmt::format("`{}` compares the totals, not each die", op));
    }
    return left;
  }

  Part sum() {
    Part left = product();
    for (std::string_view op; !(op = sign({"+", "-"})).empty();) {
      const Part right = product();
      Part both = binary(left, op, right, Code::Sum);
      if (both.rolls) {
        both.isSumOfDice = left.isSumOfDice && right.isSumOfDice && (op == "+" || !right.rolls);
        both.pools = std::move(left.pools);
        both.pools.insert(both.pools.end(), right.pools.begin(), right.pools.end());
        both.bonus = left.bonus + (op == "+" ? right.bonus : " - " + right.within(Code::Product));
      }
      left = std::move(both);
    }
    return left;
  }

  Part product() {
    Part left = power();
    for (std::string_view op; !(op = sign({"*", "//", "/", "%"})).empty();) {
      if (op == "//" && tool_ != Tool::Avrae) {
        draft_.fail(in_.from(in_.at - 2), fmt::format("{} has no `//`", draft_.toolName()),
                    "write `floor(a / b)`");
      }
      const Part right = power();
      Code both = binary(left, op, right, Code::Product);
      if (op == "/" || op == "//") both.isReal = op == "/";
      if (op == "%" && tool_ != Tool::Avrae) {
        // JavaScript's remainder has the sign of its left side.
        draft_.functions.insert(
            "fn remainder(x, size) { if x < 0 { -(-x % abs(size)) } else { x % abs(size) } }");
        both.text = fmt::format("remainder({}, {})", left.number().text, right.number().text);
        both.level = Code::Atom;
      }
      left = both;
    }
    return left;
  }

  Part power() {
    Part base = signedTerm();
    if (tool_ == Tool::Avrae || sign({"**"}).empty()) return base;
    enter();
    const Part exponent = power();
    --nesting_;
    const bool whole = !base.isReal && exponent.constant() >= 0;
    return Code{fmt::format(fmt::runtime(whole ? "{} ^ {}" : "(1.0 * {}) ^ {}"), base.within(Code::Atom),
                            exponent.within(Code::Atom)),
                Code::Power, !whole, false, base.rolls || exponent.rolls};
  }

  void enter() {
    if (++nesting_ <= deepestNesting) return;
    draft_.fail(in_.from(in_.at), "this is nested too deeply",
                fmt::format("the limit is {} levels", deepestNesting));
  }

  Part signedTerm() {
    enter();
    const std::string_view op = sign({"+", "-"});
    Part value = op.empty() ? term() : signedTerm();
    if (op == "-") value = Code{"-" + value.within(Code::Atom), Code::Sign, value.isReal, false, value.rolls};
    --nesting_;
    return value;
  }

  /// Labels such as `[fire]` change nothing, and nor do Roll20's options such as `&{tracker}`.
  void skipLabels() {
    for (;;) {
      const std::uint32_t before = in_.at;
      in_.skipSpaces();
      if (tool_ == Tool::Roll20 && in_.skip("&{")) {
        in_.until("}", in_.at - 2);
        continue;
      }
      if (in_.sees("[[") || !in_.skip("[")) {
        in_.at = before;
        return;
      }
      in_.until("]", in_.at - 1);
    }
  }

  Part term() {
    skipLabels();
    in_.skipSpaces();
    const std::uint32_t start = in_.at;
    Part value = seesDie() ? Part(Code{"1"}) : atom(start);
    if (seesDie()) value = dice(start, value);
    if (std::exchange(edge_, Edge::None) != Edge::None) missedEdge();
    skipLabels();
    return value;
  }

  void missedEdge() { draft_.words.emplace_back("`adv` or `dis` does nothing, since no 1d20 comes first"); }

  bool seesDie() {
    if (!in_.skip("d")) return false;
    const bool sides = in_.seesOneOf(tool_ == Tool::Avrae ? "0123456789%{" : "0123456789%([@?fFcC");
    --in_.at;
    return sides;
  }

  void close(std::string_view closing) {
    in_.skipSpaces();
    if (!in_.skip(closing)) in_.expected(fmt::format("`{}`", closing));
  }

  std::vector<Part> list(std::string_view closing) {
    std::vector<Part> items{comparison()};
    while (!sign({","}).empty()) {
      in_.skipSpaces();
      if (in_.sees(closing)) break;
      items.push_back(comparison());
    }
    close(closing);
    return items;
  }

  /// Whether dice come straight after the reference that stands next: `@{level}d6` or `(@level)d6`.
  bool seesCountOfDice() const {
    const std::string_view rest = in_.rest();
    const std::size_t end = rest.find_first_of(tool_ == Tool::Foundry ? " +*/,)}" : "}");
    const std::size_t next = rest.find_first_not_of("})]", end);
    return next != std::string_view::npos && (rest[next] == 'd' || rest[next] == 'D');
  }

  Part atom(std::uint32_t start) {
    if (in_.seesDigit() || in_.sees(".")) return number();
    // A knob that counts dice starts at 1, and a bonus at 0.
    if (std::optional<Code> knob = in_.reference(inSides_ || seesCountOfDice() ? "1" : "0")) return *knob;
    if (tool_ != Tool::Avrae && in_.skip("[[")) {
      const Code inner = comparison();
      close("]]");
      return inner.number();
    }
    if (tool_ != Tool::Avrae && in_.skip("{")) return group(start, list("}"));
    if (in_.skip("(")) {
      if (tool_ == Tool::Avrae) return group(start, list(")"));
      Part inner = comparison();
      close(")");
      return inner;
    }
    if (tool_ != Tool::Avrae) {
      in_.skip("math.");
      for (const std::string_view name :
           {"floor", "ceil", "round", "abs", "min", "max", "trunc", "sqrt", "clamp"}) {
        if (in_.skip(fmt::format("{}(", name))) return function(start, name, list(")"));
      }
    }
    in_.expected("dice or a number", tool_ == Tool::Avrae     ? "as in `1d20 + {strengthMod}`"
                                     : tool_ == Tool::Foundry ? "as in `1d20 + @abilities.str.mod`"
                                                              : "as in `1d20 + @{strength_mod}`");
  }

  Code number() {
    Code value = in_.wholeNumber().value_or(Code{"0"});
    if (!in_.skip(".")) return value;
    const std::uint32_t start = in_.at;
    if (!in_.seesDigit()) in_.expected("a digit");
    while (in_.seesDigit()) ++in_.at;
    return {fmt::format("{}.{}", value.text, draft_.sources.text(in_.from(start))), Code::Atom, true};
  }

  Code function(std::uint32_t start, std::string_view name, const std::vector<Part>& arguments) {
    const bool many = name == "min" || name == "max";
    const std::size_t needed = name == "clamp" ? 3 : 1;
    if (tool_ == Tool::Roll20 && (many || name == "trunc" || name == "sqrt" || name == "clamp")) {
      draft_.fail(in_.from(start), fmt::format("Roll20 has no `{}`", name),
                  "it has `floor`, `ceil`, `round` and `abs`; for the higher of two, write `{a, b}kh1`");
    }
    if (!many && arguments.size() != needed) {
      draft_.fail(in_.from(start),
                  fmt::format("`{}` takes {}", name, needed == 1 ? "one number" : "three numbers"));
    }
    Code value = arguments[0].number();
    if (name == "trunc") return draft_.truncated(value);
    const bool rounds = name == "floor" || name == "ceil" || name == "round";
    if (rounds && !value.isReal) return value;
    // JavaScript rounds halves up, even below zero.
    if (name == "round")
      return {fmt::format("floor({} + 0.5)", value.text), Code::Atom, false, false, value.rolls};
    for (std::size_t i = 1; i < arguments.size(); ++i) {
      value.text = fmt::format("{}({}, {})",
                               many     ? name
                               : i == 1 ? "max"
                                        : "min",
                               value.text, arguments[i].number().text);
      value = {value.text, Code::Atom, value.isReal || arguments[i].isReal, false,
               value.rolls || arguments[i].rolls};
    }
    if (many || name == "clamp") return value;
    return {fmt::format("{}({})", name, value.text), Code::Atom, name == "sqrt" || (value.isReal && !rounds),
            false, value.rolls};
  }

  void readSides(Handful& dice, std::string& called) {
    const std::uint32_t start = in_.at;
    if (tool_ == Tool::Avrae && in_.skip("%")) {
      dice = {{}, "d{0, 10, 20, 30, 40, 50, 60, 70, 80, 90}", {}, {}, "90"};
      called = "d% (0, 10, ... 90)";
    } else if (tool_ != Tool::Avrae && in_.skip("f")) {
      dice = {{}, "dF", {}, {{-1, 1}}, "1"};
      called = "dF (-1, 0 or 1)";
    } else if (tool_ == Tool::Foundry && in_.skip("c")) {
      dice = {{}, "d{0, 1}", {}, {{0, 1}}, "1"};
      called = "dc (0 or 1)";
    } else {
      const bool outer = std::exchange(inSides_, true);
      Code sides = in_.skip("%")     ? Code{"100"}
                   : in_.seesDigit() ? *in_.wholeNumber()
                                     : Code(atom(start)).number();
      inSides_ = outer;
      if (sides.constant() == 0) draft_.fail(in_.from(start), "a die needs at least one side");
      called = "d" + sides.inTerm();
      if (sides.isReal) sides = {fmt::format("floor({})", sides.text), Code::Atom, false, false, sides.rolls};
      if (sides.rolls) sides = {draft_.hold(sides.text)};
      dice = {{}, "d" + sides.inTerm(), {}, {}, sides.text};
      if (sides.constant()) dice.ends = {1, *sides.constant()};
    }
  }

  Code dice(std::uint32_t start, Code count) {
    in_.skip("d");
    Handful dice;
    std::string called;
    const Edge edge = std::exchange(edge_, Edge::None);
    readSides(dice, called);
    std::vector<Modifier> modifiers = readModifiers(in_, dice);
    if (edge != Edge::None && count.text == "1" && dice.die == "d20") {
      count.text = "2";
      const Test best{edge == Edge::Advantage ? Test::Highest : Test::Lowest, {"1"}};
      modifiers.push_back({Modifier::Keep, {}, {best}});
    } else if (edge != Edge::None) {
      missedEdge();
    }
    // Roll20 rounds a number of dice to the nearest, and Foundry down.
    if (count.isReal) count = {fmt::format("floor({}{})", count.text, tool_ == Tool::Roll20 ? " + 0.5" : "")};
    dice.count = count.number().text;
    dice.pool = count.inTerm() + dice.die;
    std::vector<std::string> words{fmt::format("roll {}{}", count.inTerm(), called)};
    Code total = modify(draft_, dice, modifiers, words);
    say(start, words);
    return total;
  }

  void say(std::uint32_t start, const std::vector<std::string>& words) {
    draft_.words.push_back(
        fmt::format("`{}` means: {}", draft_.sources.text(in_.from(start)), joined(words)));
  }

  Part group(std::uint32_t start, const std::vector<Part>& items) {
    Handful totals;
    const std::vector<Modifier> modifiers = readModifiers(in_, totals);
    if (modifiers.empty() && items.size() == 1) return items[0];
    std::vector<std::string> members;
    bool rolls = false;
    for (const Part& item : items) {
      members.push_back(item.number().text);
      totals.isReal = totals.isReal || item.isReal;
      rolls = rolls || item.rolls;
    }
    std::vector<std::string> words{items.size() == 1 ? "take the total" : "take the total of each part"};
    const Part& only = items[0];
    const bool byDice = tool_ == Tool::Roll20 && items.size() == 1 && only.rolls;
    const bool counts = std::any_of(modifiers.begin(), modifiers.end(), [](const Modifier& each) {
      return each.kind == Modifier::CountSuccesses;
    });
    if (byDice) {
      if (!only.isSumOfDice || (counts && only.pools.size() > 1)) {
        draft_.fail(in_.from(start),
                    "a Roll20 group of one part works on single dice, which is not clear here",
                    "to work on the total, add a second part: `{1d20 + 1d4, 0}>12`");
      }
      members = only.pools;
      words = {"take the single dice"};
      if (counts) totals.bonus = only.bonus;
    }
    totals.pool = byDice && members.size() == 1 ? members[0] : fmt::format("pool({})", joined(members));
    Code total = modify(draft_, totals, modifiers, words).number();
    total.rolls = rolls;
    say(start, words);
    if (!byDice || counts || only.bonus.empty()) return total;
    return Code{total.text + only.bonus, Code::Sum, only.isReal, false, true};
  }

  Reader& in_;
  Draft& draft_;
  Tool tool_;
  Edge edge_;
  int nesting_ = 0;
  bool inSides_ = false;
};

}  // namespace

Code readFormula(Reader& reader, Edge edge) { return FormulaReader(reader, edge).read(); }

}  // namespace oddsworth::rollers
