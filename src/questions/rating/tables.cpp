#include "questions/rating/tables.hpp"

#include <algorithm>

#include "ir/core/catalogue.hpp"
#include "language/compiler/types.hpp"
#include "support/values/heap.hpp"

namespace oddsworth::rating {
namespace {

using Card = ir::Catalogue::Card;

Table tableOf(const ir::Type& row, const std::vector<Card>& cards) {
  Table table;
  for (std::size_t field = 0, first = 0; field < row.parts.size();
       first += row.parts[field++]->slots.size()) {
    const ir::Type& type = *row.parts[field];
    if (type.form > ir::Type::Form::Text && type.guise != ir::Type::Guise::Maybe) continue;
    Table::Column column{row.members[field], {}};
    for (const Card& card : cards) {
      std::vector<Slot> slots;
      for (std::size_t i = 0; i < type.slots.size(); ++i) {
        if (const std::optional<Slot> slot = card[first + i]) slots.push_back(*slot);
      }
      column.cells.push_back(slots.size() == type.slots.size() ? ir::describe(type, slots.data()).toString()
                                                               : "");
    }
    if (field == compiler::namingField(&row)) table.names = column.cells;
    table.columns.push_back(std::move(column));
  }
  return table;
}

}  // namespace

std::vector<Table> tablesOf(const ir::Rules& rules) {
  std::vector<Table> tables;
  for (const ir::TableSite& site : rules.tables) {
    const List& rows = *toList(site.rows);
    std::vector<Card> cards;
    for (std::size_t i = 0; i < rows.length; ++i)
      cards.emplace_back(rows.item(i), rows.item(i) + rows.stride);
    Table& table = tables.emplace_back(tableOf(*site.row, cards));
    for (const auto& [heading, cells] : site.unread) table.columns.push_back({heading, cells});
    table.isLoadedByUser = rules.sources.isUsers(site.span);
  }
  for (const ir::Type& type : rules.types) {
    if (!type.catalogue || std::ranges::count(rules.tables, &type, &ir::TableSite::row) > 0) continue;
    std::vector<Card> cards;
    for (auto& [name, card] : type.catalogue->cards()) cards.push_back(std::move(card));
    tables.push_back(tableOf(type, cards));
  }
  std::erase_if(tables, [](const Table& table) { return table.names.empty(); });
  return tables;
}

}  // namespace oddsworth::rating
