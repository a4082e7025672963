#include <fmt/core.h>

#include <array>
#include <map>

#include "ir/core/program.hpp"
#include "support/base/printable.hpp"
#include "support/values/arithmetic.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::ir {
namespace {

std::string constantText(Kind kind, Slot slot) {
  constexpr std::size_t mostShown = 12;
  if (kind == Kind::Int) return std::to_string(slot);
  if (kind == Kind::Real) return fmt::format("{:#g}", toReal(slot));
  const List& list = *toList(slot);
  std::string text = "[";
  for (std::size_t i = 0; i < list.slotCount(); ++i) {
    if (i > 0) text += i % list.stride == 0 ? ", " : " ";
    if (i == mostShown) return text + "...]";
    text += constantText(list.layout->kinds[i % list.stride], list.slots()[i]);
  }
  return text + "]";
}

// The attributes that are members of an enum, and the kinds of stop, in words.
std::string_view wordFor(const Attribute& attribute) {
  using enum MathFunction;
  using enum StopKind;
  using enum Event::Kind;
  const auto stop = [](StopKind kind) { return StopSite{kind}; };
  // clang-format off
  static const std::vector<std::pair<Attribute, std::string_view>> words{
      {Sqrt, "sqrt"}, {Exp, "exp"}, {Ln, "ln"}, {Sin, "sin"}, {Cos, "cos"}, {NormalCdf, "normal cdf"},
      {NormalQuantile, "normal quantile"}, {Reals::Strict, "strict"}, {Reals::Tolerant, "tolerant"},
      {Roll, "roll"}, {Choice, "choice"}, {Log, "log"}, {Output, "output"}, {Note, "note"},
      {Event::Kind::Overview, "overview"}, {Event::Kind::Board, "board"},
      {Failure::Unreachable, "unreachable"}, {Failure::Assertion, "assertion"},
      {Failure::NoGoal, "no goal"}, {Shown, "shown"}, {Sight::Roll, "roll"}, {Sight::Choice, "choice"},
      {Sight::Shown, "shown"}, {Sight::ShownTo, "shown to"}, {Sight::Secretly, "secretly"},
      {Sight::Together, "together"}, {Sight::End, "end"},
      {PlanRole::DescribesDie, "describes die"},
      {PlanRole::Guesses, "guesses"}, {PlanRole::MaySummarise, "may summarise"},
      {stop(Land), "land"}, {stop(Split), "split"}, {stop(Deal), "deal"}, {stop(Collect), "collect"},
      {stop(Die), "die"}, {stop(Pick), "pick"}, {stop(DrawOne), "draw-one"}, {stop(CheckDraw), "check-draw"},
      {stop(Chance), "chance"}, {stop(Summary), "summary"}, {stop(Sum), "sum"}, {stop(Shares), "shares"},
      {stop(Normal), "normal"}, {stop(Uniform), "uniform"}, {stop(Guess), "guess"}, {stop(Reject), "reject"},
      {stop(Product), "product"}, {stop(Sets), "sets"}, {stop(Decide), "decide"}};
  // clang-format on
  for (const auto& [known, word] : words) {
    if (known == attribute) return word;
  }
  return {};
}

std::string textOf(const StopSite& stop) {
  return fmt::format("{} {}{}{}", stop.number, wordFor(StopSite{stop.kind}),
                     stop.function != 0 ? fmt::format(" {}", stop.function) : "",
                     stop.carriesTotal ? ", with total" : "");
}

// Values and labels are numbered as they appear, so that the text does not depend on what passes threw away.
class Printer {
 public:
  Printer(const Program& program, const Function& function, std::string& text)
      : program_(program), function_(function), text_(text) {}

  void region(const Region& region, std::size_t depth) {
    text_ += region.parameters.empty() ? " {\n" : " { " + list(region.parameters) + " =>\n";
    for (const Node& inner : region.nodes) node(inner, depth + 1);
    text_ += std::string(2 * depth, ' ') + "}";
  }

 private:
  static std::size_t renumbered(std::map<std::uint32_t, std::size_t>& numbers, std::uint32_t id) {
    return numbers.try_emplace(id, numbers.size()).first->second;
  }

  std::string attributeOf(const Node& node) const {
    if (const auto* stop = std::get_if<StopSite>(&node.attribute)) return textOf(*stop);
    if (const std::string_view word = wordFor(node.attribute); !word.empty()) return std::string(word);
    if (node.op == Op::Knob) return program_.rules->knobs[node.site()].name;
    if (node.op == Op::Choose) return printable(program_.rules->choices[node.site()].name);
    return std::to_string(numberIn(node.attribute));
  }

  std::string list(const Ids& ids) {
    std::string text;
    for (const Id id : ids) {
      const ValueInfo& info = function_.values[id];
      if (!text.empty()) text += ", ";
      text += info.isConstant
                  ? constantText(info.kind, info.constant)
                  : fmt::format("{}%{}", program_.rules->names[info.name], renumbered(values_, id));
    }
    return text;
  }

  void node(const Node& node, std::size_t depth) {
    text_ += std::string(2 * depth, ' ');
    if (!node.results.empty()) text_ += list(node.results) + " = ";
    text_ += nameOf(node.op);
    if (node.attribute != Attribute{}) text_ += "[" + attributeOf(node) + "]";
    if (!node.regions.empty() || node.op == Op::Exit || node.op == Op::Again)
      text_ += fmt::format(" @{}", renumbered(labels_, node.label));
    if (!node.arguments.empty()) text_ += " " + list(node.arguments);
    for (const Region& inner : node.regions) region(inner, depth);
    text_ += '\n';
  }

  const Program& program_;
  const Function& function_;
  std::string& text_;
  std::map<Id, std::size_t> values_;
  std::map<Label, std::size_t> labels_{{functionLabel, 0}};
};

}  // namespace

std::string_view nameOf(Op op) {
  static constexpr std::array names{
#define ODDSWORTH_OP_TEXT(name, traits) #name,
      ODDSWORTH_OPS(ODDSWORTH_OP_TEXT)
#undef ODDSWORTH_OP_TEXT
  };
  return names[static_cast<std::size_t>(op)];
}

std::uint32_t numberIn(const Attribute& attribute) {
  return std::visit(
      [](auto each) -> std::uint32_t {
        if constexpr (requires { each.number; }) return each.number;
        if constexpr (std::is_enum_v<decltype(each)>) return static_cast<std::uint32_t>(each);
        return 0;
      },
      attribute);
}

std::string print(const Program& program) {
  std::string text;
  for (std::size_t i = 0; i < program.functions.size(); ++i) {
    text += fmt::format("function {} {}", i, program.functions[i].name);
    Printer(program, program.functions[i], text).region(program.functions[i].body, 0);
    text += '\n';
  }
  return text;
}

}  // namespace oddsworth::ir
