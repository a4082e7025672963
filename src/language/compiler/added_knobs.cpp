// The knobs that a question adds. A cell is one by being written into its table, where that is loaded, and a
// count by being written into its Text. The passes fold both, so a play pays nothing for them.

#include <algorithm>

#include "language/compiler/cell_names.hpp"
#include "language/compiler/compiler.hpp"
#include "language/compiler/knob_range.hpp"
#include "support/base/collections.hpp"

namespace oddsworth::compiler {
namespace {

/// Each once, as a file that is loaded twice has a cell of that name in each table.
std::vector<std::string> namesOfCells(const ir::AddedKnobs& added) {
  std::vector<std::string> names;
  for (const ir::AddedKnobs::Cell& cell : added.cells) addOnce(names, cell.name);
  return names;
}

}  // namespace

Id Compiler::withCells(const std::string& path, const std::string& sheet, Type row, Slot rows) {
  Operand table{types_.listOf(row), {frame_->constant(Kind::List, rows)}};
  // A knob's own value and range come from the table as it was saved.
  if (!frame_->constantSubject.empty()) return table.id();
  for (const ir::AddedKnobs::Cell& cell : rules_->added.cells) {
    const ir::TableSite* home = tableOf(*rules_, cell);
    if (home == nullptr || home->path != path || home->sheet != sheet || home->row != row) continue;
    if (home->rows == rows) table.ids = withCell(table, cell, 0);
  }
  return table.id();
}

Ids Compiler::withCell(const Operand& whole, const ir::AddedKnobs::Cell& cell, std::size_t depth) {
  if (depth == cell.steps.size()) {
    const std::vector<std::string> names = namesOfCells(rules_->added);
    const auto place = static_cast<std::size_t>(std::ranges::find(names, cell.name) - names.begin());
    noteEffects({.readsKnobs = true});
    Ids ids = frame_->emit(Op::Knob, {}, whole.type->slots, ir::SiteNumber(rules_->added.first + place));
    for (const Id id : ids) frame_->markSteady(id);
    return ids;
  }
  const std::size_t step = cell.steps[depth];
  Ids ids = whole.ids;
  if (!isList(whole.type)) {
    std::ranges::copy(withCell(whole.part(step), cell, depth + 1), ids.begin() + offsetOf(whole.type, step));
    return ids;
  }
  const Id index = frame_->integer(static_cast<Slot>(step) + 1);
  const Operand item = frame_->item(Op::Get, whole, index, itemOf(whole.type));
  const Ids changed = withCell(item, cell, depth + 1);
  for (std::uint32_t slot = 0; slot < changed.size(); ++slot) {
    if (changed[slot] == item.ids[slot]) continue;
    ids[0] = frame_->primitive(Op::Set, {ids[0], index, changed[slot]}, Kind::List, ir::ItemSlot(slot),
                               layoutOf(whole.type));
  }
  return ids;
}

std::optional<Id> Compiler::withCounts(std::size_t knob) {
  const ir::AddedKnobs& added = rules_->added;
  Ids pieces;
  for (std::size_t i = 0; i < added.counts.size(); ++i) {
    const ir::AddedKnobs::Count& count = added.counts[i];
    if (count.knob != knob) continue;
    const ir::SiteNumber site(added.first + namesOfCells(added).size() + i);
    const Operand number{types_.integer, frame_->emit(Op::Knob, {}, {Kind::Int}, site)};
    frame_->markSteady(number.id());
    append(pieces, {frame_->text(count.before), textOf(number), frame_->text(count.after)});
  }
  return pieces.empty() ? std::nullopt : std::optional(concat(pieces));
}

void Compiler::settleAddedKnobs() {
  const ir::AddedKnobs& added = rules_->added;
  for (const std::string& name : namesOfCells(added)) {
    const ir::AddedKnobs::Cell& cell = *std::ranges::find(added.cells, name, &ir::AddedKnobs::Cell::name);
    const ir::TableSite& table = *tableOf(*rules_, cell);
    const auto [type, slots] = contentsOf(table, cell.steps);
    rules_->knobs.push_back(
        {name, table.span, type, {slots, slots + type->slots.size()}, everyValueOf(*type)});
    if (isList(type)) rules_->knobs.back().itemRange = everyValueOf(*itemOf(type));
  }
  for (const ir::AddedKnobs::Count& count : added.counts) {
    ir::KnobSite site{count.name, rules_->knobs[count.knob].span, types_.integer, {count.values[0]}};
    for (const Slot value : count.values) site.range.push_back({value});
    rules_->knobs.push_back(std::move(site));
  }
}

}  // namespace oddsworth::compiler
