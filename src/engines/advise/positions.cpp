#include "engines/advise/positions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <span>
#include <unordered_set>

#include "support/values/pools.hpp"

namespace oddsworth::advise {
namespace {

constexpr double noise = 1e-11;
constexpr std::size_t visitsBetweenLooks = 4096;
constexpr std::size_t longestQuote = 30;

class Browser {
 public:
  using Visit = std::function<bool(const Slot*, const Verdict&)>;

  Browser(const Perfect& perfect, const Choice& choice, const Browsing& browsing, const Budget& budget,
          const Visit& visit)
      : perfect_(perfect),
        choice_(choice),
        browsing_(browsing),
        budget_(budget),
        visit_(visit),
        path_(perfect.game().outline.pathTo(choice.mark)),
        inputs_(choice.kinds.size()) {}

  void run() { descend(0, inputs_.size(), nullptr); }

 private:
  bool isRepeat() {
    if (!browsing_.skipsRepeats || choice_.spent.empty()) return false;
    std::uint64_t hash = 1;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (std::ranges::count(choice_.spent, i) == 0) hash = solve::hashOf(hash, choice_.kinds[i], inputs_[i]);
    }
    return !seen_.insert(hash).second;
  }

  // Returns whether anything was kept.
  bool descend(std::size_t level, std::size_t end, const Perfect::Place* outer) {
    const game::Positions& positions = perfect_.game().positions[path_[level]];
    const std::uint32_t subgame = outer == nullptr ? 0 : perfect_.positionsIn(*outer);
    if (fruitless_.contains(subgame)) return false;
    const auto [first, last] =
        std::equal_range(positions.subgames.begin(), positions.subgames.end(), subgame);
    const std::size_t start = end - positions.width;
    bool any = false;
    for (auto row = static_cast<std::size_t>(first - positions.subgames.begin());
         row < static_cast<std::size_t>(last - positions.subgames.begin()) && !done_;
         row += level == 0 ? browsing_.stride : 1) {
      if (++visits_ % visitsBetweenLooks == 0) budget_.check();
      std::copy_n(positions.row(row), positions.width, inputs_.data() + start);
      if (browsing_.keeps && !browsing_.keeps(inputs_.data(), start, end)) continue;
      const Perfect::Place place = perfect_.placeOf(positions, row, outer);
      if (level + 1 < path_.size()) {
        any = descend(level + 1, start, &place) || any;
        continue;
      }
      any = true;
      if (isRepeat()) continue;
      perfect_.judge(place, verdict_);
      done_ = !visit_(inputs_.data(), verdict_);
    }
    if (!any) fruitless_.insert(subgame);
    return any;
  }

  const Perfect& perfect_;
  const Choice& choice_;
  const Browsing& browsing_;
  const Budget& budget_;
  const Visit& visit_;
  std::vector<std::uint32_t> path_;
  std::vector<Slot> inputs_;
  std::unordered_set<std::uint32_t> fruitless_;  // Subgames in which nothing is kept.
  boost::unordered_flat_set<std::uint64_t> seen_;
  Verdict verdict_;
  std::size_t visits_ = 0;
  bool done_ = false;
};

// Its type is lost, so this is only enough to tell positions apart.
std::string rawText(Kind kind, Slot slot, bool isPool = false) {
  if (kind != Kind::List) return kind == Kind::Int ? std::to_string(slot) : fmt::format("{}", toReal(slot));
  const List& list = *toList(slot);
  const std::size_t width = list.stride - (isPool ? 1 : 0);
  std::string text;
  for (std::size_t i = 0; i < list.length; ++i) {
    std::string item;
    for (std::size_t k = 0; k < width; ++k)
      item.append(k == 0 ? "" : ", ").append(rawText(list.layout->kinds[k], list.item(i)[k]));
    for (Slot copy = isPool ? groupCount(list, i) : 1; copy > 0; --copy)
      text.append(text.empty() ? "" : ", ").append(width == 1 ? item : "(" + item + ")");
  }
  return "[" + text + "]";
}

// The inside of a deck has a name that rules cannot use, so advice must not. A reading of a hand, such as
// `hand.count(>= 5)`, can be written.
bool canBeWritten(const std::string& name) {
  return name.find(' ') == std::string::npos || (name.ends_with(')') && !name.starts_with('('));
}

Unnamed unnamedOf(const ir::Program& program, ir::Id id, std::size_t input) {
  const ir::Rules& rules = *program.rules;
  const ir::Function& play = program.functions[0];
  Unnamed made{rules.names[play.values[id].name], input, rules.nameTypes[play.values[id].name]};
  if (made.type != nullptr) made.name = (canBeWritten(made.name) ? "(earlier " : "(") + made.name + ")";
  if (made.type != nullptr && made.type->slots != std::vector{play.kind(id)}) made.type = nullptr;
  if (!made.name.empty()) return made;
  made.name = "(a value)";
  ir::visitNodes(play.body, [&](const ir::Node& node) {
    const int line = rules.sources.line(node.span);
    if (!node.regions.empty() && ir::contains(node.regions[0].parameters, id)) {
      const bool isCounter = node.op == ir::Op::For && node.regions[0].parameters[0] == id;
      made.name = fmt::format("({} the loop on line {})", isCounter ? "turn of" : "kept by", line);
    } else if (node.op == ir::Op::For && node.arguments[1] == id) {
      made.name = fmt::format("(last turn of the loop on line {})", line);
    } else if (ir::contains(node.results, id)) {
      const std::string_view text = rules.sources.isUsers(node.span) ? rules.sources.text(node.span) : "";
      const bool isShort =
          !text.empty() && text.size() <= longestQuote && text.find_first_of("{\n") == std::string_view::npos;
      made.name = fmt::format("({} on line {})", isShort ? text : "a value", line);
      made.isPool = node.op == ir::Op::Rolls || node.op == ir::Op::Draw || node.op == ir::Op::Map ||
                    node.op == ir::Op::PoolAdd || node.op == ir::Op::PoolPlus;
    }
  });
  return made;
}

void addPlaces(const solve::BestPlay& best, std::vector<Choice>& choices) {
  std::map<std::string, std::vector<Span>> namesakes;
  for (const Choice& choice : choices) namesakes[choice.site->name].push_back(choice.site->span);
  std::map<std::pair<std::string, std::string>, int> copies;
  for (Choice& choice : choices) {
    const std::vector<Span>& spans = namesakes[choice.site->name];
    if (spans.size() == 1) continue;
    choice.place =
        game::placeOf(best.open().rules->sources, choice.site->span, spans) + best.trails().at(choice.label);
    if (const int copy = ++copies[{choice.site->name, choice.place}]; copy > 1)
      choice.place += fmt::format(", case {}", copy);
  }
}

}  // namespace

std::string Choice::describe(const Slot* inputs) const {
  std::string text;
  for (const Variable& variable : variables) {
    // The flag of a Maybe or of a key is named by a test in brackets. That a value is there goes without
    // saying.
    if (variable.name.starts_with('(') && inputs[variable.input] != 0) continue;
    const char* quote = variable.type->form == ir::Type::Form::Text ? "\"" : "";
    text += fmt::format("{0}{1} == {2}{3}{2}", text.empty() ? "" : ", ", variable.name, quote,
                        ir::describe(*variable.type, inputs + variable.input).brief());
  }
  const std::string rest = describeRest(inputs);
  return text.empty() || rest.empty() ? text + rest : text + ", " + rest;
}

std::string Choice::describeRest(const Slot* inputs) const {
  std::string text;
  for (const Unnamed& value : unnamed) {
    text +=
        fmt::format("{}{} == {}", text.empty() ? "" : ", ", value.name,
                    value.type != nullptr ? ir::describe(*value.type, inputs + value.input).brief()
                                          : rawText(kinds[value.input], inputs[value.input], value.isPool));
  }
  return place.empty() ? text : fmt::format("{}{}(on {})", text, text.empty() ? "" : ", ", place);
}

const Variable* Choice::find(const std::string& name) const {
  const auto found = std::ranges::find_if(variables, [&](const Variable& each) { return each.name == name; });
  return found == variables.end() ? nullptr : &*found;
}

Choice choiceOf(const ir::Program& program, const ir::Node& node, const ir::Ids& inputs, ir::Ids live) {
  const ir::Rules& rules = *program.rules;
  const ir::Function& play = program.functions[0];
  const bool isChoice = node.op == ir::Op::Choose;
  Choice choice{0, node.label, isChoice ? &rules.choices[node.site()] : nullptr, ir::kindsOf(play, inputs)};
  choice.optionsVary = isChoice && !play.isConstant(inputs[0]);
  const std::string& picked = rules.names[node.results.empty() ? 0 : play.values[node.results[0]].name];
  choice.pickName =
      picked.empty() || node.results.size() > 1 || picked.find_first_of(".[") != std::string::npos ? "option"
                                                                                                   : picked;
  // The latest first, as an earlier value under the same name is no longer what the name means.
  std::sort(live.rbegin(), live.rend());
  for (const ir::Id id : live) {
    const auto input = static_cast<std::size_t>(std::ranges::find(inputs, id) - inputs.begin());
    if (input == inputs.size() || play.isConstant(id)) continue;
    const std::uint32_t name = play.values[id].name;
    const ir::Type* type = rules.nameTypes[name];
    if (type != nullptr && type->slots == std::vector{play.kind(id)} && canBeWritten(rules.names[name]) &&
        choice.find(rules.names[name]) == nullptr) {
      choice.variables.push_back({rules.names[name], type, input});
    } else if (input >= node.arguments.size()) {
      choice.unnamed.insert(choice.unnamed.begin(), unnamedOf(program, id, input));
    }
  }
  std::ranges::sort(choice.variables, [&](const Variable& a, const Variable& b) {
    return play.values[inputs[a.input]].name < play.values[inputs[b.input]].name;
  });
  for (std::size_t input = 2; input < inputs.size(); ++input) {
    if (!ir::contains(live, inputs[input])) choice.spent.push_back(input);
  }
  return choice;
}

std::vector<Choice> choicesOf(const solve::BestPlay& best) {
  std::vector<Choice> choices;
  ir::visitNodes(best.open().functions[0].body, [&](const ir::Node& node) {
    if (node.op != ir::Op::Choose) return;
    if (const solve::RolloutWorths* policy = best.rolloutWorths()) {
      if (!game::isOpen(best.open().functions[0], node, policy->settling().asWritten)) return;
      const ir::Ids inputs = policy->inputsOf(node.label);
      return choices.push_back(choiceOf(best.open(), node, inputs, inputs));
    }
    const game::Game& game = best.perfect()->game();
    for (std::uint32_t number = 0; number < game.outline.marks.size(); ++number) {
      const game::Mark& mark = game.outline.marks[number];
      if (mark.kind != game::Mark::Kind::Choice || mark.label != node.label ||
          game.positions[number].size() == 0)
        continue;
      choices.push_back(choiceOf(best.open(), node, best.perfect()->inputsOf(mark.label), mark.live));
      choices.back().mark = number;
      for (Variable& variable :
           game.outline.standIns.empty() ? std::span<Variable>() : choices.back().variables) {
        const auto found = game.outline.standIns.find(mark.position[variable.input]);
        if (found != game.outline.standIns.end()) variable.standIn = found->second.get();
      }
    }
  });
  std::ranges::stable_sort(
      choices, [](const Choice& a, const Choice& b) { return a.site->span.begin < b.site->span.begin; });
  addPlaces(best, choices);
  return choices;
}

std::vector<std::vector<const Choice*>> groupedByName(const std::vector<Choice>& choices) {
  std::vector<std::vector<const Choice*>> groups;
  for (const Choice& choice : choices) {
    const auto isIts = [&](const auto& group) { return group[0]->site->name == choice.site->name; };
    const auto known = std::ranges::find_if(groups, isIts);
    (known != groups.end() ? *known : groups.emplace_back()).push_back(&choice);
  }
  return groups;
}

std::uint64_t hashOf(const ir::Type& type, const Slot* slots) {
  std::uint64_t hash = 1;
  for (std::size_t i = 0; i < type.slots.size(); ++i) hash = solve::hashOf(hash, type.slots[i], slots[i]);
  return hash;
}

double regretOf(const Verdict& verdict, std::size_t option, bool wantsMost) {
  const double best = verdict.worths[verdict.pick];
  const double own = verdict.worths[option];
  if (own == best) return 0;
  if (std::isinf(own) || std::isinf(best)) return HUGE_VAL;
  if (std::abs(best - own) <= noise * std::max(std::abs(best), std::abs(own))) return 0;
  // An option that is worth more, and yet is not picked, gives up the certain end of the play.
  return (best > own) == wantsMost                                 ? std::abs(best - own)
         : !verdict.mayNotEnd.empty() && verdict.mayNotEnd[option] ? HUGE_VAL
                                                                   : 0;
}

void browse(const Perfect& perfect, const Choice& choice, const Browsing& browsing, const Budget& budget,
            const std::function<bool(const Slot*, const Verdict&)>& visit) {
  Browser(perfect, choice, browsing, budget, visit).run();
}

}  // namespace oddsworth::advise
