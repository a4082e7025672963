#include "language/sheets/rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "language/sheets/cell_values.hpp"
#include "language/sheets/strays.hpp"
#include "language/syntax/problem.hpp"
#include "support/base/bounds.hpp"
#include "support/base/commas.hpp"
#include "support/base/diagnostic.hpp"
#include "support/base/one_of.hpp"

namespace oddsworth::sheets {
namespace {

using Form = ir::Type::Form;

constexpr std::size_t mostRowsNamed = 8;
constexpr std::size_t mostCounted = 1000;
constexpr std::size_t mostUnreadCells = 200'000;
constexpr std::size_t longestUnreadCell = 40;

/// Gathers the rows that have one fault, so that three or more make a single message.
struct Repeated {
  std::vector<Diagnostic> firstTwo;
  std::size_t count = 0;
  std::string laterRows;

  void add(const Row& row, std::string_view cell, const auto& describe) {
    if (++count <= 2) firstTwo.push_back(describe());
    if (count == 1 || count > mostRowsNamed + 1) return;
    laterRows += fmt::format("{}{}", count == 2 ? "" : ", ", row.number);
    if (!cell.empty()) laterRows += fmt::format(" (`{}`)", shortened(cell));
  }

  void tell(std::vector<Diagnostic>& messages) {
    if (count > 2) {
      firstTwo.pop_back();
      firstTwo[0].message +=
          fmt::format("; likewise {} more rows: {}{}",
                      count > mostCounted ? "at least " + withCommas(mostCounted) : withCommas(count - 1),
                      laterRows, count > mostRowsNamed + 1 ? " and others" : "");
    }
    messages.insert(messages.end(), firstTwo.begin(), firstTwo.end());
  }
};

// A row's name, as it follows the row's number in a message.
std::string aside(std::string_view label) {
  return label.empty() ? "" : fmt::format(", `{}`,", shortened(label));
}

void sortByLine(std::vector<Diagnostic>& messages) {
  std::stable_sort(messages.begin(), messages.end(),
                   [](const auto& a, const auto& b) { return a.line < b.line; });
}

class RowReader {
 public:
  RowReader(const Sheet& sheet, const Fields& fields, const Request& request, Interner& interner)
      : sheet_(sheet),
        fields_(fields),
        type_(fields.type),
        request_(request),
        columns_(findColumns(sheet, fields)),
        reader_(request.defaults, interner) {}

  Table run() {
    for (const Unreadable& note : sheet_.notes)
      notes_.push_back(about(": " + note.message, note.hint, note.line));
    if (sheet_.origin == Origin::Grid || sheet_.rows.size() > 1) {
      checkHeadings();
      stopAtErrors();
      keepRows();
      noteOddRows();
      readCells();
      checkLabels();
      stopAtErrors();
    }
    sortByLine(notes_);
    for (Diagnostic& note : notes_) note.cause = Cause::Assumed;
    Table table{reader_.list(type_, slots_), std::move(notes_)};
    keepColumns(table);
    return table;
  }

 private:
  // A question may name a column by its heading, or ask about one that the rules do not read.
  void keepColumns(Table& table) const {
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      const std::size_t column = columns_.columns[field];
      if (column == nowhere) continue;
      const Heading& heading = columns_.headings[column];
      table.headings.emplace_back(heading.text, field);
      if (!heading.lowerPart.empty()) table.headings.emplace_back(heading.lowerPart, field);
    }
    if (rows_.size() * columns_.headings.size() > mostUnreadCells) return;
    for (std::size_t column = 0; column < columns_.headings.size(); ++column) {
      if (columns_.uses(column) || columns_.headings[column].text.empty()) continue;
      table.unread.push_back({columns_.headings[column].text});
      for (const Row* row : rows_) {
        const std::string& text = (*row)[column].text;
        table.unread.back().cells.push_back(text.size() <= longestUnreadCell ? text : "");
      }
    }
  }

  void stopAtErrors() {
    if (errors_.empty()) return;
    sortByLine(errors_);
    errors_.resize(std::min(errors_.size(), syntax::mostErrors));
    throw Error(Error::Kind::Fault, std::move(errors_));
  }

  Diagnostic about(const std::string& message, std::string_view hint, int line) const {
    return {.message = fmt::format("`{}`{}", request_.name, message),
            .hint = std::string(hint),
            .file = request_.name,
            .line = line,
            .cause = Cause::BadTable};
  }

  Diagnostic aboutRow(const Row& row, const std::string& message, std::string_view hint) const {
    return about(fmt::format(", {}{} {}{}", sheet_.name.empty() ? "" : "sheet " + sheet_.name + ", ",
                             sheet_.origin == Origin::DeckList ? "line" : "row", row.number, message),
                 hint, row.line);
  }

  const Row& headingRow() const { return sheet_.rows[columns_.top]; }

  void checkHeadings() {
    if (sheet_.origin == Origin::Grid && columns_.found == 0) {
      throw Unreadable{fmt::format("no row names the columns of a `{}`", type_.name),
                       "above the data, add a row with the headings " + listed(type_.members)};
    }
    if (columns_.clash) throw Unreadable{columns_.clash->message, columns_.clash->hint, headingRow().line};
    std::vector<std::string> all;
    std::vector<std::string> unused;
    for (std::size_t column = 0; column < columns_.headings.size(); ++column) {
      const std::string& heading = columns_.headings[column].text;
      if (heading.empty()) continue;
      all.push_back(heading);
      const bool isIgnored =
          std::any_of(request_.ignored.begin(), request_.ignored.end(),
                      [&](const std::string& one) { return plainName(one) == plainName(heading); });
      if (!columns_.uses(column) && !isIgnored) unused.push_back(heading);
    }
    std::vector<std::string> absent;
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      if (columns_.columns[field] != nowhere) continue;
      absent.push_back(type_.members[field]);
      checkAbsent(field, all);
    }
    // Nothing in the spelling shows that `Hit Points` was meant for `hp`, so list what is left on both sides.
    if (absent.empty() || unused.empty()) return;
    notes_.push_back(about(
        " has columns that are not used: " + listed(unused),
        "rename any that is meant for a field that now takes its default: " + listed(absent, absent.size()),
        headingRow().line));
  }

  // A misspelt heading must not pass for an extra column while its field quietly takes the default.
  void checkAbsent(std::size_t field, const std::vector<std::string>& headings) {
    const std::string& name = type_.members[field];
    const auto near = std::find_if(headings.begin(), headings.end(),
                                   [&](const std::string& one) { return fields_.isNear(field, one); });
    const std::string hint = near == headings.end() ? "its columns are " + listed(headings)
                                                    : fmt::format("if `{}` is that column, rename it `{}`",
                                                                  shortened(*near), name);
    const std::string message = fmt::format(" has no column called `{}`", name);
    if (fields_.defaultOf(field) == nullptr) {
      const Remedy match{"to fill it from another, add {}", "column", "HEADING", name};
      errors_.push_back(about(message, {}, headingRow().line));
      Hint(hint).then("\n", match).giveTo(errors_.back());
    } else if (near != headings.end()) {
      notes_.push_back(about(message + ", so every row takes the default", hint, headingRow().line));
    }
  }

  // Leaves out whatever is not a row, and says so.
  void keepRows() {
    const std::vector<Stray> strays = findStrays(sheet_, columns_, fields_);
    std::map<std::pair<Stray::Verdict, std::string_view>, Repeated> kinds;
    Repeated tooWide;
    auto stray = strays.begin();
    for (std::size_t at = columns_.first; at < sheet_.rows.size(); ++at) {
      const Row& row = sheet_.rows[at];
      if (stray != strays.end() && stray->row == &row) {
        kinds[{stray->verdict, stray->reason}].add(row, stray->label, [&] { return describe(*stray); });
        if (stray++->verdict != Stray::Verdict::Read) continue;
      }
      if (fitsUnderHeadings(row, tooWide)) rows_.push_back(&row);
    }
    for (auto& [kind, repeated] : kinds)
      repeated.tell(kind.first == Stray::Verdict::Refuse ? errors_ : notes_);
    tooWide.tell(errors_);
  }

  Diagnostic describe(const Stray& stray) const {
    const std::string what = stray.verdict == Stray::Verdict::Skip
                                 ? fmt::format(" is left out as {}", stray.reason)
                             : stray.verdict == Stray::Verdict::Refuse
                                 ? fmt::format(" could be {} or a `{}`", stray.reason, type_.name)
                                 : fmt::format(" is read as a `{}` like the others", type_.name);
    return aboutRow(*stray.row, aside(stray.label) + what, stray.hint);
  }

  // A stray separator moves every later cell into the wrong column.
  bool fitsUnderHeadings(const Row& row, Repeated& faults) const {
    for (std::size_t i = columns_.headings.size(); sheet_.separator != 0 && i < row.cells.size(); ++i) {
      if (row[i].text.empty()) continue;
      faults.add(row, row[i].text, [&] {
        return aboutRow(
            row,
            fmt::format(", column {}: `{}` has no heading above it", columnLetters(i),
                        shortened(row[i].text)),
            fmt::format("add a heading, or if a cell in this row holds {}, put it in quotes",
                        sheet_.separator == '\t' ? "a tab" : fmt::format("`{}`", sheet_.separator)));
      });
      return false;
    }
    return true;
  }

  void noteOddRows() {
    Repeated hidden;
    const std::size_t name = fields_.nameField();
    for (const Row* row : rows_) {
      if (!row->isHidden) continue;
      const std::string& label = (*row)[name != nowhere ? columns_.columns[name] : nowhere].text;
      hidden.add(*row, label, [&] {
        return aboutRow(*row, aside(label) + " is hidden, and is read like the others",
                        "to leave a row out, delete it");
      });
    }
    hidden.tell(notes_);
    if (sheet_.separator != 0) noteMiscounted();
    for (std::size_t field = 0; field < fields_.size(); ++field) noteSlips(field);
  }

  // A row that is filled out with separators, but not to the width of the others, may have slipped sideways.
  void noteMiscounted() {
    const std::size_t width = columns_.headings.size();
    const auto odd = std::find_if(rows_.begin(), rows_.end(), [&](const Row* row) {
      return row->cells.size() != width && row->cells.back().text.empty();
    });
    if (odd == rows_.end() ||
        std::none_of(rows_.begin(), rows_.end(), [&](const Row* row) { return row->cells.size() == width; }))
      return;
    notes_.push_back(
        aboutRow(**odd, fmt::format(" has {} cells, and the headings have {}", (*odd)->cells.size(), width),
                 "check that each is under its heading; a cell that holds the separator needs quotes"));
  }

  // A key that is misspelt in a few objects makes a column of its own beside the right one.
  void noteSlips(std::size_t field) {
    const std::size_t own = columns_.columns[field];
    for (std::size_t column = 0; own != nowhere && column < columns_.headings.size(); ++column) {
      const std::string& heading = columns_.headings[column].text;
      if (columns_.uses(column) || !fields_.isNear(field, heading)) continue;
      const auto hasBoth = [&](const Row* row) {
        return !(*row)[own].isBlank() && !(*row)[column].isBlank();
      };
      if (std::any_of(rows_.begin(), rows_.end(), hasBoth)) continue;
      Repeated slips;
      for (const Row* row : rows_) {
        if ((*row)[column].isBlank()) continue;
        slips.add(*row, {}, [&] {
          return aboutRow(*row, fmt::format(" has no `{}`, so it takes the default", type_.members[field]),
                          fmt::format("if `{}` is meant for it, rename it `{}`", shortened(heading),
                                      type_.members[field]));
        });
      }
      slips.tell(notes_);
    }
  }

  // Returns whether each field's column has a plain whole number. In a list or a text, `1,5` tells nothing.
  std::vector<bool> learnNumberStyle() {
    std::vector<bool> hasPlainWholes(fields_.size());
    reader_.style.separator = sheet_.separator;
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      if (!isOneOf(filledType(*type_.parts[field]).form, {Form::Int, Form::Real})) continue;
      for (const Row* row : rows_) {
        const Cell& cell = (*row)[columns_.columns[field]];
        if (isDigits(cell.text)) hasPlainWholes[field] = true;
        if (cell.sort == Sort::Text) reader_.style.learnFrom(cell.text);
      }
    }
    return hasPlainWholes;
  }

  void readCells() {
    const std::vector<bool> hasPlainWholes = learnNumberStyle();
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      const std::size_t column = columns_.columns[field];
      if (column != nowhere) reader_.seen(type_, field).heading = columns_.headings[column].text;
    }
    std::vector<Repeated> faults(fields_.size());
    for (const Row* row : rows_) {
      reader_.row = row;
      for (std::size_t field = 0; field < fields_.size(); ++field) {
        reader_.style.hasPlainWholes = hasPlainWholes[field];
        readCell(*row, field, faults[field]);
      }
    }
    for (std::size_t field = 0; field < fields_.size(); ++field)
      faults[field].tell(isForgiven(field) ? notes_ : errors_);
  }

  bool isForgiven(std::size_t field) const {
    return request_.lenient &&
           (fields_.defaultOf(field) != nullptr || type_.parts[field]->form == Form::List);
  }

  void readCell(const Row& row, std::size_t field, Repeated& faults) {
    if (faults.count > mostCounted && !isForgiven(field)) return;
    keepToBudget(2 * slots_.size() * sizeof(Slot));
    const std::size_t column = columns_.columns[field];
    const Cell& cell = row[column];
    if (cell.item == nullptr) {
      static_cast<Cell&>(item_) = cell;
      item_.line = row.line;
    }
    const bool isMissing = sheet_.origin == Origin::Objects && cell.item == nullptr && cell.isBlank();
    const std::size_t before = slots_.size();
    try {
      reader_.field(fields_, field, isMissing ? nullptr : cell.item != nullptr ? cell.item : &item_, slots_);
    } catch (const Misfit& misfit) {
      faults.add(row, misfit.text, [&] { return describe(misfit, row, field); });
      slots_.resize(before);
      if (!isForgiven(field)) return;
      const Slots* fallback = fields_.defaultOf(field);
      for (const Slot slot :
           fallback != nullptr ? *fallback : Slots{reader_.list(*type_.parts[field]->parts[0], {})})
        slots_.push_back(slot);
    }
  }

  Diagnostic describe(const Misfit& misfit, const Row& row, std::size_t field) const {
    const std::size_t column = columns_.columns[field];
    const std::string place =
        sheet_.origin == Origin::Grid
            ? fmt::format(", column {} ({}", columnLetters(column), columns_.headings[column].text)
            : " (" + type_.members[field];
    const std::string what =
        misfit.text.empty() ? "" : fmt::format("cannot read `{}`: ", shortened(misfit.text));
    Diagnostic found =
        aboutRow(row, fmt::format("{}{}): {}{}", place, misfit.path, what, misfit.problem.message),
                 misfit.problem.hint);
    if (misfit.problem.line != 0) found.line = misfit.problem.line;
    if (isForgiven(field))
      found.message +=
          fields_.defaultOf(field) != nullptr ? "; it takes its default" : "; it is read as an empty list";
    return found;
  }

  void checkLabels() {
    for (const ValueReader::Seen& seen : reader_.allSeen()) {
      const std::string column = fmt::format(", `{}`: ", shortened(seen.heading));
      if (const std::optional<Unreadable> mixed = seen.labels.mixture(seen.heading, seen.areDice)) {
        errors_.push_back(about(column + mixed->message, mixed->hint, mixed->line));
      } else if (const std::vector<std::string> words = seen.labels.written();
                 seen.areDice && !words.empty()) {
        notes_.push_back(about(column + "the dice are read without the words after them: " + listed(words),
                               "if those matter, make the field a Text and read it in the rules",
                               headingRow().line));
      }
      if (seen.openEnded && seen.hasClosed)
        errors_.push_back(
            about(column + seen.openEnded->message, seen.openEnded->hint, seen.openEnded->line));
      if (seen.slip.empty()) continue;
      notes_.push_back(
          about(fmt::format(": an object has no `{}`, so it takes the default", seen.heading),
                fmt::format("if `{}` is meant for it, rename it `{}`", shortened(seen.slip), seen.heading),
                seen.slipLine));
    }
  }

  const Sheet& sheet_;
  const Fields& fields_;
  const ir::Type& type_;
  const Request& request_;
  const Columns columns_;
  std::vector<const Row*> rows_;  // Without the headings and the strays.
  ValueReader reader_;
  Item item_;  // For a cell that has none of its own.
  Slots slots_;
  std::vector<Diagnostic> errors_;
  std::vector<Diagnostic> notes_;
};

}  // namespace

Table readRows(const Sheet& sheet, const Fields& fields, const Request& request, Interner& interner) {
  return RowReader(sheet, fields, request, interner).run();
}

}  // namespace oddsworth::sheets
