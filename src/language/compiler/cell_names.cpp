#include "language/compiler/cell_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "language/compiler/knob_range.hpp"
#include "language/compiler/types.hpp"
#include "language/sheets/fields.hpp"
#include "support/base/collections.hpp"
#include "support/base/suggest.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::compiler {
namespace {

using sheets::nowhere;
using Words = std::vector<std::string>;
using Tables = std::vector<const ir::TableSite*>;

/// How well a name fits a row, best first. It is the order in which a roster looks.
enum class Fit : std::uint8_t { Whole, Plural, Place, SomeWords, None };

Fit fitOf(const Words& written, const Words& name) {
  const auto isFormOf = [](const std::string& word, const std::string& singular) {
    return word == singular || word == singular + "s" || word == singular + "es";
  };
  const auto isInName = [&](const std::string& word) {
    return std::ranges::any_of(name, [&](const std::string& other) { return isFormOf(word, other); });
  };
  if (written.empty()) return Fit::None;
  if (written == name) return Fit::Whole;
  if (std::ranges::equal(written, name, isFormOf)) return Fit::Plural;
  return std::ranges::all_of(written, isInName) ? Fit::SomeWords : Fit::None;
}

/// An item that has no name goes by its place, as in `#2`.
Words namesOfItems(Type item, const List& items) {
  const std::optional<std::size_t> field = namingField(item);
  Words names;
  for (std::size_t i = 0; i < items.length; ++i) {
    names.push_back(field ? textOf(*toList(items.item(i)[offsetOf(item, *field)])) : "");
    if (names.back().empty()) names.back() = fmt::format("#{}", i + 1);
  }
  return names;
}

struct Fitting {
  Fit fit = Fit::None;
  std::vector<std::size_t> places;
};

Fitting findAmong(const Words& names, std::string_view written) {
  const bool isPlace = written.starts_with('#');
  const Words words = sheets::wordsOf(written);
  Fitting best;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Fit fit = isPlace ? Fit::None : fitOf(words, sheets::wordsOf(names[i]));
    if (written.substr(isPlace ? 1 : 0) == std::to_string(i + 1)) fit = std::min(fit, Fit::Place);
    if (fit < best.fit) best = {fit};
    if (fit == best.fit && fit != Fit::None) best.places.push_back(i);
  }
  return best;
}

std::size_t fieldOf(Type type, std::string_view written, const sheets::OtherHeadings& headings = {}) {
  if (sheets::plainName(written).empty()) return nowhere;
  return sheets::Fields(*type, {}, headings).called(written);
}

std::string hintAmong(std::string_view written, const Words& known, std::string_view noun) {
  const std::string hint = didYouMean(written, known);
  return hint.empty() && !known.empty() ? fmt::format("the {} are {}", noun, sheets::listed(known, 20))
                                        : hint;
}

class CellFinder {
 public:
  CellFinder(const ir::Rules& rules, const std::string& name) : rules_(rules), name_(name) {}

  std::vector<ir::AddedKnobs::Cell> find(std::vector<Diagnostic>& notes) {
    const Tables tables = withTheColumn(narrowed());
    const auto [home, found] = findRow(tables);
    const std::string row = namesOfItems(home->row, *toList(home->rows))[found.places[0]];
    if (found.fit == Fit::SomeWords) {
      notes.push_back(diagnose(Cause::Assumed, fmt::format("`{}` was taken to be the row `{}`", row_, row)));
    }
    std::vector<ir::AddedKnobs::Cell> cells{follow(*home, found.places[0])};
    const Contents own = contentsOf(*home, cells[0].steps);
    for (const ir::TableSite* other : tables) {
      if (other->row == home->row || !isSameSheet(*other, *home)) continue;
      if (toList(other->rows)->length != toList(home->rows)->length) continue;
      cells.push_back(follow(*other, found.places[0]));
      const Contents theirs = contentsOf(*other, cells.back().steps);
      if (theirs.type != own.type || !std::equal(own.slots, own.slots + own.type->slots.size(), theirs.slots))
        reject(fmt::format("is read in two ways, by `{}` and by `{}`", home->row->name, other->row->name),
               "give that field the same type and default in both structs");
    }
    return cells;
  }

 private:
  static bool isSameSheet(const ir::TableSite& a, const ir::TableSite& b) {
    return a.path == b.path && a.sheet == b.sheet;
  }
  static const std::string& titleOf(const ir::TableSite& table) {
    return table.sheet.empty() ? table.path : table.sheet;
  }

  [[noreturn]] void reject(std::string_view problem, const Hint& hint) const {
    refuse(Cause::UnknownKnob, fmt::format("the cell `{}` {}", name_, problem), hint);
  }

  /// The tables that it could be in, given any `file.csv:` in front. Takes that off.
  Tables narrowed() {
    row_ = name_;
    Tables named;
    for (const ir::TableSite& table : rules_.tables) {
      if (!name_.starts_with(titleOf(table) + ":")) continue;
      named.push_back(&table);
      row_ = name_.substr(titleOf(table).size() + 1);
    }
    return named.empty() ? addressesOf(rules_.tables) : named;
  }

  /// Parts the row from the rest at the first dot that a column follows, as `sgt. gutsy` has one of its own.
  Tables withTheColumn(const Tables& tables) {
    const std::string whole = row_;
    for (std::size_t dot = whole.find('.'); dot != nowhere; dot = whole.find('.', dot + 1)) {
      row_ = sheets::trimmed(whole.substr(0, dot));
      rest_.assign(1, "");
      for (const char letter : whole.substr(dot + 1)) {
        if (letter == '.') rest_.emplace_back();
        if (letter != '.') rest_.back() += letter;
      }
      Tables having = tables;
      std::erase_if(
          having, [&](const auto* each) { return fieldOf(each->row, rest_[0], each->headings) == nowhere; });
      if (!having.empty()) return having;
    }
    if (rest_.empty()) reject("names no column", "write the row, a dot and the column, as in `ogre.hp`");
    Words columns;
    for (const ir::TableSite* table : tables) {
      for (const ir::TableSite::Unread& column : table->unread) {
        if (sheets::plainName(column.heading) != sheets::plainName(rest_[0])) continue;
        reject("is in a column that the rules do not read, so it can change nothing",
               "those that they read are " + sheets::listed(table->row->members, 20));
      }
      // The columns of the row's own table come first.
      const bool hasRow = findAmong(namesOfItems(table->row, *toList(table->rows)), row_).fit <= Fit::Plural;
      columns.insert(hasRow ? columns.begin() : columns.end(), table->row->members.begin(),
                     table->row->members.end());
    }
    refuse(Cause::UnknownKnob, fmt::format("no table has a column called `{}`", rest_[0]),
           hintAmong(rest_[0], columns, "columns"));
  }

  /// Where a row of the designer's fits as well as one of a bundled module's, it is theirs that is meant.
  std::pair<const ir::TableSite*, Fitting> findRow(const Tables& tables) const {
    std::pair<const ir::TableSite*, Fitting> best;
    const ir::TableSite* rival = nullptr;
    std::pair bestRank(Fit::None, false);
    Words all;
    for (const ir::TableSite* table : tables) {
      const Words names = namesOfItems(table->row, *toList(table->rows));
      const Fitting found = findAmong(names, row_);
      const std::pair rank(found.fit, !rules_.sources.isUsers(table->span));
      append(all, names);
      if (found.fit == Fit::None || rank > bestRank) continue;
      if (rank == bestRank && !isSameSheet(*table, *best.first)) rival = table;
      if (rank == bestRank) continue;
      best = {table, found};
      bestRank = rank;
      rival = nullptr;
    }
    if (best.first == nullptr) {
      refuse(Cause::UnknownKnob,
             fmt::format("there is no row called `{}` with a column `{}`", row_, rest_[0]),
             hintAmong(row_, all, "rows"));
    }
    if (rival != nullptr) {
      reject(fmt::format("could be in `{}` or in `{}`", titleOf(*best.first), titleOf(*rival)),
             fmt::format("say which, as in `{}:{}`", titleOf(*rival), name_));
    }
    checkOnlyOne(best.second, namesOfItems(best.first->row, *toList(best.first->rows)), row_);
    return best;
  }

  void checkOnlyOne(const Fitting& found, const Words& names, std::string_view written) const {
    if (found.places.size() == 1) return;
    Words fitting;
    for (const std::size_t place : found.places) fitting.push_back(names[place]);
    reject(fmt::format("is unclear: `{}` fits {}", written, sheets::listed(fitting, 8)),
           fmt::format("write a name that only one has, or its place, as in `#{}`", found.places[0] + 1));
  }

  ir::AddedKnobs::Cell follow(const ir::TableSite& table, std::size_t row) const {
    std::vector<std::size_t> steps{row, fieldOf(table.row, rest_[0], table.headings)};
    for (std::size_t next = 1;;) {
      const auto [type, slots] = contentsOf(table, steps);
      // A value that is none stays so until it is set.
      if (isMaybe(type) && slots[0] != 0) {
        steps.push_back(1);
      } else if (next < rest_.size()) {
        steps.push_back(partCalled({type, slots}, rest_[next], rest_[next - 1]));
        ++next;
      } else if (mayBeAKnob(*withoutNone(type))) {
        return {name_, table.path, table.sheet, table.row->name, steps};
      } else {
        checkFirstIsMeant({type, slots});
        steps.push_back(0);
      }
    }
  }

  /// The names of a struct's fields, or of the items of a list or a tuple.
  static Words partsOf(Contents whole) {
    if (isList(whole.type)) return namesOfItems(itemOf(whole.type), *toList(whole.slots[0]));
    Words names = isRecord(whole.type) ? whole.type->members : Words{};
    for (std::size_t i = 0; whole.type->form == Shape::Tuple && i < whole.type->parts.size(); ++i)
      names.push_back(fmt::format("#{}", i + 1));
    return names;
  }

  std::size_t partCalled(Contents whole, const std::string& written, const std::string& owner) const {
    const Words names = partsOf(whole);
    if (isRecord(whole.type)) {
      if (const std::size_t field = fieldOf(whole.type, written); field != nowhere) return field;
    } else if (const Fitting found = findAmong(names, written); found.fit != Fit::None) {
      checkOnlyOne(found, names, written);
      return found.places[0];
    }
    reject(fmt::format("is not there: `{}` has no `{}`", owner, written), hintAmong(written, names, "parts"));
  }

  /// As a sheet's cell of `15` fills a list of one struct whose first field is a number.
  void checkFirstIsMeant(Contents whole) const {
    const Words names = partsOf(whole);
    if (names.empty()) reject("is empty, so it has nothing to change", "fill it in the sheet");
    if (names.size() == 1) return;
    if (!isList(whole.type) && isOneOf(whole.type->parts[0]->form, {Shape::Int, Shape::Real, Shape::Dice}))
      return;
    reject("holds several things: " + sheets::listed(names),
           fmt::format("name one, as in `{}.{}`", name_, names[isList(whole.type) ? 0 : 1]));
  }

  const ir::Rules& rules_;
  const std::string& name_;
  std::string row_;
  Words rest_;  // The column, and then each step inside the cell.
};

}  // namespace

void addCell(const ir::Rules& rules, const std::string& name, ir::AddedKnobs& added,
             std::vector<Diagnostic>& notes) {
  using Cell = ir::AddedKnobs::Cell;
  if (rules.tables.empty() || name.find('.') == nowhere) return;
  if (std::ranges::count(added.cells, name, &Cell::name) > 0) return;
  const std::vector<Cell> cells = CellFinder(rules, name).find(notes);
  for (const Cell& other : added.cells) {
    const auto [own, theirs] = std::ranges::mismatch(cells[0].steps, other.steps);
    const bool overlaps = own == cells[0].steps.end() || theirs == other.steps.end();
    if (!overlaps || tableOf(rules, other) != tableOf(rules, cells[0])) continue;
    refuse(Cause::BadOption, fmt::format("`{}` and `{}` are the same cell", other.name, name),
           "write it the same way each time");
  }
  append(added.cells, cells);
}

const ir::TableSite* tableOf(const ir::Rules& rules, const ir::AddedKnobs::Cell& cell) {
  const auto found = std::ranges::find_if(rules.tables, [&](const ir::TableSite& table) {
    return table.path == cell.path && table.sheet == cell.sheet && table.row->name == cell.row;
  });
  return found != rules.tables.end() ? &*found : nullptr;
}

Contents contentsOf(const ir::TableSite& table, const std::vector<std::size_t>& steps) {
  Contents here{table.row, toList(table.rows)->item(steps[0])};
  for (std::size_t i = 1; i < steps.size(); ++i) {
    here = isList(here.type)
               ? Contents{itemOf(here.type), toList(here.slots[0])->item(steps[i])}
               : Contents{here.type->parts[steps[i]], here.slots + offsetOf(here.type, steps[i])};
  }
  return here;
}

}  // namespace oddsworth::compiler
