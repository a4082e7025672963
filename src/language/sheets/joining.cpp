// Several sheets as one table.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "language/sheets/fields.hpp"
#include "support/base/collections.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::sheets {
namespace {

/// What each row is called, or an empty text.
std::vector<std::string> namesOfRows(const List& rows, const Fields& fields) {
  std::vector<std::string> names(rows.length);
  const std::size_t field = fields.nameField();
  if (field == nowhere) return names;
  std::size_t offset = 0;
  for (std::size_t i = 0; i < field; ++i) offset += fields.type.parts[i]->slots.size();
  for (std::size_t i = 0; i < rows.length; ++i) names[i] = textOf(*toList(rows.item(i)[offset]));
  return names;
}

/// The unread columns of both, for the rows of `table` that are `kept` and then all those of `more`.
void joinUnread(Table& table, const std::vector<std::size_t>& kept, const Table& more) {
  const std::size_t rows = kept.size() + toList(more.rows)->length;
  for (ir::TableSite::Unread& column : table.unread) {
    std::vector<std::string> cells(rows);
    for (std::size_t i = 0; i < kept.size(); ++i) cells[i] = std::move(column.cells[kept[i]]);
    column.cells = std::move(cells);
  }
  for (const ir::TableSite::Unread& column : more.unread) {
    auto same = std::ranges::find_if(table.unread, [&](const ir::TableSite::Unread& each) {
      return plainName(each.heading) == plainName(column.heading);
    });
    if (same == table.unread.end())
      same = table.unread.insert(same, {column.heading, std::vector<std::string>(rows)});
    std::ranges::copy(column.cells, same->cells.begin() + std::ssize(kept));
  }
}

}  // namespace

void join(Table& table, const Request& request, Interner& interner) {
  Table more = load(request, interner);
  const Fields fields(*request.row, request.defaults);
  const List& earlier = *toList(table.rows);
  const List& later = *toList(more.rows);
  std::set<std::vector<std::string>> newNames;
  for (const std::string& name : namesOfRows(later, fields)) newNames.insert(wordsOf(name));
  newNames.erase(std::vector<std::string>{});

  const std::vector<std::string> names = namesOfRows(earlier, fields);
  std::vector<std::string> replaced;
  std::vector<std::size_t> kept;
  std::vector<Slot> slots;
  for (std::size_t i = 0; i < earlier.length; ++i) {
    if (newNames.contains(wordsOf(names[i]))) {
      replaced.push_back(names[i]);
      continue;
    }
    kept.push_back(i);
    slots.insert(slots.end(), earlier.item(i), earlier.item(i + 1));
  }
  slots.insert(slots.end(), later.item(0), later.item(later.length));
  table.rows = fromList(interner.intern(earlier.layout, slots.data(), kept.size() + later.length));

  joinUnread(table, kept, more);
  append(table.headings, std::move(more.headings));
  append(table.notes, std::move(more.notes));
  if (replaced.empty()) return;
  table.notes.push_back(
      {.message = fmt::format("`{}` replaces the earlier {}", request.name, listed(replaced)),
       .hint = "to keep both, give one of them another name",
       .file = request.name,
       .cause = Cause::Assumed});
}

}  // namespace oddsworth::sheets
