// A note is an event, which the engines drop so that it costs them nothing. So the rules are cut down to what
// their notes depend on, and that is played a few times. The same goes for the layout of an overview.

#include "questions/odds/notes.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "engines/simulate/display.hpp"
#include "ir/passes/simplify.hpp"
#include "ir/passes/slicer.hpp"
#include "ir/passes/staging.hpp"
#include "runtime/play/play.hpp"
#include "support/base/collections.hpp"
#include "support/base/diagnostic.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::odds {
namespace {

constexpr std::uint64_t playsForNotes = 100;
constexpr std::uint64_t stepsForNotes = 20'000'000;
constexpr std::size_t mostNotes = 100;
constexpr std::size_t mostEventsHeard = 10'000;

class Listener final : public vm::Recorder {
 public:
  explicit Listener(Event::Kind wanted) : wanted_(wanted) {}
  void event(Event::Kind kind, Span /*span*/, const List& text) override {
    if (kind != wanted_ || text.length == 0 || texts.size() == mostEventsHeard) return;
    const auto [heard, isNew] = heard_.insert(textOf(text));
    if (isNew) texts.push_back(*heard);
  }

  std::vector<std::string> texts;

 private:
  Event::Kind wanted_;
  std::unordered_set<std::string> heard_;
};

ir::Program cutDownTo(Event::Kind kind, const ir::Program& program) {
  const passes::Slicer slicer(program);
  std::vector<passes::Slicer::Place> roots;
  for (passes::Slicer::Place place = 0; place < slicer.entries().size(); ++place) {
    const ir::Node* node = slicer.entries()[place].node;
    if (node != nullptr && node->has(kind)) roots.push_back(place);
  }
  return slicer.cut(slicer.select(roots));
}

// Calls that name the same columns add to one table. One that names no rows is for whatever is left.
void addRows(std::vector<Overview::Table>& tables, const std::vector<std::string>& fields) {
  const auto firstRow = fields.begin() + 3 + std::stoi(fields[2]);
  const std::vector<std::string> columns(fields.begin() + 3, firstRow);
  auto table = std::ranges::find_if(tables, [&](const Overview::Table& each) {
    return each.columns == columns && each.rows.empty() == (firstRow == fields.end());
  });
  if (table == tables.end()) table = tables.insert(table, {columns, {}});
  for (auto name = firstRow; name != fields.end(); ++name) {
    if (std::ranges::count(table->rows, *name, &Overview::Table::Row::name) == 0)
      table->rows.push_back({*name, fields[1]});
  }
}

}  // namespace

EventFinder::EventFinder(const ir::Program& program, Event::Kind kind, const Budget& budget)
    : kind_(kind), knobs_(program.rules->knobs.size()) {
  bool hasAny = false;
  ir::visitProgram(program, [&](const ir::Node& node) { hasAny |= node.has(kind); });
  if (!hasAny) return;
  std::iota(knobs_.begin(), knobs_.end(), 0);
  ir::Program cut = cutDownTo(kind, program);
  passes::passKnobsDown(cut, knobs_);
  cut = passes::lowerForMachine(cut, {.events = passes::Events::Kept, .runsConstants = false});
  rolls_ = ir::EffectTable(cut).ofFunction(0).random;
  code_.emplace(std::move(cut), Options{.threads = 1}, budget);
}

std::vector<std::string> EventFinder::at(const ir::KnobValues& knobs) const {
  if (!code_) return {};
  Listener listener(kind_);
  runtime::Play play(*code_, listener);
  const std::vector<Slot> slots = passes::slotsOfKnobs(knobs, knobs_);
  play.setInputs(&slots);
  for (std::uint64_t number = 1, steps = 0; number <= playsForNotes && steps < stepsForNotes; ++number) {
    // A fault or an endless play is for the question itself to report.
    if (play.start(1, number, stepsForNotes - steps) != vm::Halt::Finished || !rolls_) break;
    steps += play.stepsUsed();
  }
  return std::move(listener.texts);
}

std::vector<Diagnostic> notesFrom(std::vector<std::string> texts) {
  std::vector<Diagnostic> notes;
  for (std::string& text : texts) {
    if (notes.size() < mostNotes) notes.push_back(diagnose(Cause::RulesNote, std::move(text)));
  }
  return notes;
}

std::optional<Overview> overviewOf(const ir::Program& program, const ir::KnobValues& knobs,
                                   const Budget& budget) {
  Overview overview;
  for (const std::string& event : eventsOf(program, knobs, Event::Kind::Overview, budget)) {
    const std::vector<std::string> fields = simulate::fieldsOf(event);
    for (std::size_t i = 1; fields[0] == "verdict" && i < fields.size(); ++i)
      addOnce(overview.verdict, fields[i]);
    if (fields[0] == "headline") overview.headlines.push_back({fields[1], fields[2]});
    if (fields[0] == "table") addRows(overview.tables, fields);
  }
  if (overview.verdict.empty() && overview.headlines.empty() && overview.tables.empty()) return std::nullopt;
  return overview;
}

}  // namespace oddsworth::odds
