// A fold is named in the words of the rules where they fit, and otherwise by its result or its line.

#include "engines/plan/fold_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <string_view>

#include "ir/core/own_names.hpp"

namespace oddsworth::plan {
namespace {

constexpr std::size_t longestName = 60;

const Type wholeType{Type::Form::Int, {}, {}, {}, {Kind::Int}};
const Type truthType{Type::Form::Bool, {}, {}, {}, {Kind::Int}};

// The reading as the designer wrote it, but of this variable and not of some function's parameter.
std::string wordsFor(const Rules& rules, Span span, const std::string& list) {
  const std::string text(rules.sources.isUsers(span) ? rules.sources.text(span) : "");
  if (text.size() > longestName || text.find_first_of("{\n") != std::string::npos) return "";
  const std::size_t dot = text.find_first_of(".([ ");
  const std::size_t in = text.rfind(" in ");
  if (list.find_first_of("( ") != std::string::npos)
    return text.ends_with(')') && text.find('(') != std::string::npos ? text : "";
  if (dot != std::string::npos && text[dot] == '.' && text.back() == ')')
    return list + text.substr(text.rfind('.', text.find('(')));
  if (in == std::string::npos || text.find_first_of("([", in) != std::string::npos) return "";
  return fmt::format("{}.contains({})", list, text.substr(0, std::min(in, text.find(" not in "))));
}

std::pair<std::string, const Type*> nameOfFold(const Rules& rules, const Function& function, const Fold& fold,
                                               std::size_t slot, const std::string& list, const Type* type) {
  const Node& node = *fold.reader.node;
  const Slot most = fold.reader.most;
  const Type* item = type != nullptr && type->parts.size() == 1 ? type->parts[0] : nullptr;
  switch (fold.reader.reads) {
    case Reads::Size: return {list + ".size()", &wholeType};
    case Reads::SmallSize: return {fmt::format("min({}.size(), {})", list, most), &wholeType};
    case Reads::First: return {fmt::format("the first {} of {}", most, list), type};
    case Reads::Last: return {fmt::format("the last {} of {}", most, list), type};
    case Reads::Sorted: return {list + ".sorted()", type};
    case Reads::Extreme:
      if (slot == 1) return {"min(" + list + ".size(), 1)", &wholeType};
      return {list + (node.regions[0].nodes[0].op == Op::Exit ? ".max()" : ".min()"), item};
    default: break;
  }
  // A reading of the list with more put in is kept for the list alone, which its words would not fit.
  const std::string_view text = rules.sources.text(node.span);
  const bool addsMore = text.starts_with('(') || text.find(".plus(") != std::string_view::npos;
  const std::string words = addsMore ? "" : wordsFor(rules, node.span, list);
  const bool isWhole = function.kind(fold.start[slot]) == Kind::Int;
  if (fold.start.size() == 1 && isWhole && !words.empty()) {
    if (fold.reader.reads == Reads::Count)
      return {list + ".count" + words.substr(words.find('(')), &wholeType};
    return {words, fold.stop ? &truthType : &wholeType};
  }
  if (slot == 0 && fold.start.size() == 2 && (words == list + ".max()" || words == list + ".min()"))
    return {words, item};
  const std::uint32_t own = slot < node.results.size() ? function.values[node.results[slot]].name : 0;
  if (own != 0 && !addsMore) return {fmt::format("{} of {}", rules.names[own], list), rules.nameTypes[own]};
  const bool isQuotable = rules.sources.isUsers(node.span) && text.size() <= longestName &&
                          text.find('\n') == std::string_view::npos;
  const std::string reader =
      isQuotable ? std::string(text) : fmt::format("line {}", rules.sources.line(node.span));
  const std::string part = fold.start.size() == 1 ? "" : fmt::format("part {} of ", slot + 1);
  return {fmt::format("({}what {} has read of {})", part, reader, list), nullptr};
}

}  // namespace

void nameFolds(const Rules& rules, const Function& function, FoldedList& variable, NewNames& names) {
  std::uint32_t name = 0;
  for (const Id id : variable.members) name = name != 0 ? name : function.values[id].name;
  variable.names.resize(variable.start.size());
  if (name == 0) return;
  for (const Fold& fold : variable.folds) {
    for (std::size_t slot = 0; slot < fold.start.size(); ++slot) {
      variable.names[fold.first + slot] = static_cast<std::uint32_t>(rules.names.size() + names.size());
      names.push_back(nameOfFold(rules, function, fold, slot, rules.names[name], rules.nameTypes[name]));
    }
  }
}

// They are numbered as if they followed all the others, but the solver's own names must stay last.
void addNames(Program& program, const NewNames& names) {
  // The copy still points to the types of the original.
  const auto both =
      std::make_shared<std::pair<std::shared_ptr<const Rules>, Rules>>(program.rules, *program.rules);
  Rules& rules = both->second;
  const std::size_t own = numberOf(rules, OwnName{});
  for (Function& function : program.functions) {
    for (ValueInfo& value : function.values) {
      if (value.name < own) continue;
      value.name = static_cast<std::uint32_t>(value.name < rules.names.size() ? value.name + names.size()
                                                                              : value.name - ownNames.size());
    }
  }
  for (const auto& [name, type] : names) {
    rules.names.insert(rules.names.end() - std::ssize(ownNames), name);
    rules.nameTypes.insert(rules.nameTypes.end() - std::ssize(ownNames), type);
  }
  program.rules = std::shared_ptr<const Rules>(both, &rules);
}

}  // namespace oddsworth::plan
