#include <fmt/format.h>

#include <algorithm>

#include "advise/advise.hpp"
#include "advise/positions.hpp"

namespace oddsworth::advise {
namespace {

constexpr std::size_t bytesInAPiece = 1 << 20;

void addCell(std::string& out, std::string_view text, bool isText = true) {
  // A spreadsheet would run text that starts like a formula, even after spaces, and some split at semicolons.
  const std::size_t first = text.find_first_not_of(" \n");
  const bool isRisky = isText && first != std::string_view::npos &&
                       std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
  if (!isRisky && text.find_first_of(",;\t\"\n\r") == std::string_view::npos) {
    out += text;
  } else {
    out += isRisky ? "\"'" : "\"";
    for (const char letter : text) out.append(letter == '"' ? 2 : 1, letter);
    out += '"';
  }
  out += ',';
}

void addValue(std::string& out, const ir::Type& type, const Slot* slots) {
  const Value value = ir::describe(type, slots);
  addCell(out, value.toString(), !value.isNumber());
}

}  // namespace

void writeTable(const solve::BestPlay& best, const Budget& budget,
                const std::function<void(std::string_view)>& write) {
  const std::vector<Choice> choices = choicesOf(best);
  std::vector<std::string> names;
  bool anyUnnamed = false;
  bool optionsVary = false;
  for (const Choice& choice : choices) {
    for (const Variable& variable : choice.variables) {
      if (std::find(names.begin(), names.end(), variable.name) == names.end()) names.push_back(variable.name);
    }
    anyUnnamed |= !choice.unnamed.empty() || !choice.place.empty();
    optionsVary |= choice.optionsVary;
  }
  std::string out = "choice,by,";
  for (const std::string& name : names) addCell(out, name);
  out.append(anyUnnamed ? "(also)," : "")
      .append(optionsVary ? "options," : "")
      .append("pick,goal,margin,next best\n");

  const solve::Solution& solution = best.perfect()->solution();
  std::uint64_t rows = 0;
  for (const Choice& choice : choices) {
    const ir::Type& item = *choice.site->type;
    const ir::Type list{ir::Type::Form::List, {}, {}, {&item}, {Kind::List}};
    std::vector<const Variable*> columns;
    for (const std::string& name : names) columns.push_back(choice.find(name));
    browse(*best.perfect(), choice, {.skipsRepeats = true}, budget,
           [&](const Slot* inputs, const Verdict& verdict) {
             const List& options = optionsIn(inputs);
             if (options.length < 2) return true;
             addCell(out, choice.site->name);
             out += wantsMost(inputs) ? "1," : "2,";
             for (const Variable* column : columns)
               column == nullptr ? addCell(out, "") : addValue(out, *column->type, inputs + column->input);
             if (anyUnnamed) addCell(out, choice.describeRest(inputs));
             if (optionsVary) addValue(out, list, inputs);
             addValue(out, item, options.item(verdict.pick));
             const std::size_t next = verdict.runnerUp(wantsMost(inputs));
             fmt::format_to(std::back_inserter(out), "{:.12g},{:.6g},",
                            solution.tidy(verdict.worths[verdict.pick] * solution.sign),
                            regretOf(verdict, next, wantsMost(inputs)));
             addValue(out, item, options.item(next));
             out.back() = '\n';
             ++rows;
             if (out.size() < bytesInAPiece) return true;
             write(out);
             out.clear();
             budget.report({"rows", rows, best.goal().positions});
             return true;
           });
  }
  write(out);
}

}  // namespace oddsworth::advise
