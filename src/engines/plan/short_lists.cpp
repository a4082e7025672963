// Scalar replacement of a short list whose length never changes, such as a party's hit points. Each slot of
// each item becomes a variable, and an index that is worked out in play selects among them. All that is done
// for numbers then applies to the items. A list that a loop also needs whole, as to sort it, stays a list.
//
// A dictionary is such a list if it never gains a key. That is first supposed, with a mark where a key would
// be added. Its keys are then constants, so the searches for them fold, and if no mark is left it was right.

#include <algorithm>
#include <map>

#include "engines/plan/accumulators.hpp"
#include "ir/passes/simplify.hpp"
#include "support/base/disjoint_sets.hpp"

namespace oddsworth::plan {
namespace {

constexpr std::size_t mostSeparateItems = 12;
constexpr std::size_t mostSeparateSlots = 48;
// No pass drops or moves one, and the rules have none yet.
constexpr Op markOfGrowth = Op::AddToTotal;

// The versions of one list.
struct ShortList {
  const Layout* layout = nullptr;
  std::size_t length = 0;
  bool isChanged = false;
  bool mustStayWhole = false;
  std::optional<Span> loop{};  // One that rolls, and carries it.
  std::uint32_t name = 0;

  void mayBe(const Layout* given, std::size_t items) {
    mustStayWhole |= layout != nullptr && (layout != given || length != items);
    mustStayWhole |= items == 0 || items > mostSeparateItems || items * given->stride > mostSeparateSlots;
    layout = given;
    length = items;
  }
  bool comesApart() const { return isChanged && loop && layout != nullptr && !mustStayWhole; }
};

class ListSplitter {
 public:
  ListSplitter(Function& function, const EffectTable& effects, bool supposes)
      : function_(function),
        effects_(effects),
        supposes_(supposes),
        webs_(function.values.size()),
        values_(function.values.size()) {}

  bool run(const ir::Rules& rules, Techniques& techniques) {
    findLists();
    std::erase_if(lists_, [](const auto& entry) { return !entry.second.comesApart(); });
    for (const auto& [web, list] : lists_) {
      if (list.name != 0)
        techniques.push_back(
            {*list.loop, "keeps each item of `" + rules.names[list.name] + "` as a variable of its own"});
    }
    if (!lists_.empty()) rewrite(function_.body);
    return !lists_.empty();
  }

 private:
  bool isList(Id id) const { return function_.kind(id) == Kind::List && !function_.isConstant(id); }
  bool grows(const Node& node) const { return supposes_ && node.op == Op::InsertSorted; }
  ShortList& listOf(Id id) { return lists_[webs_.find(id)]; }
  const ShortList* split(Id id) {
    const auto found = id < values_ ? lists_.find(webs_.find(id)) : lists_.end();
    return found == lists_.end() ? nullptr : &found->second;
  }

  void findLists() {
    std::vector<std::pair<const List*, Id>> starts;
    const auto flow = [&](Id from, Id to) {
      if (isList(from)) webs_.unite(from, to);
      if (const List* start = constantList(function_, from)) starts.emplace_back(start, to);
    };
    for (const Node& top : function_.body.nodes) {
      visitFlows(top, {}, flow, [&](const Node& node, std::size_t position) {
        if ((node.op == Op::Set || grows(node)) && position == 0) flow(node.arguments[0], node.results[0]);
        if (position != 0 || !(isOnOneSlot(node.op) || node.op == Op::Length || grows(node)))
          wholeUses_.emplace(&node, node.arguments[position]);
      });
    }
    for (const auto& [start, id] : starts) listOf(id).mayBe(start->layout, start->length);
    for (const Id id : function_.body.parameters) listOf(id).mustStayWhole = true;
    inspect(function_.body, false);
  }

  void inspect(const Region& region, bool repeats) {
    for (const Node& node : region.nodes) {
      for (auto [use, end] = wholeUses_.equal_range(&node); repeats && use != end; ++use) {
        if (isList(use->second)) listOf(use->second).mustStayWhole = true;
      }
      for (const Id id : node.results) {
        if (!isList(id)) continue;
        ShortList& list = listOf(id);
        if (node.op == Op::MakeList && !node.arguments.empty()) {
          list.mayBe(node.layout, node.arguments.size() / node.layout->stride);
        } else if (node.op == Op::Set) {
          list.isChanged = true;
        } else if (node.op != Op::Select && !grows(node) && !isLoop(node) && !isBranching(node)) {
          list.mustStayWhole = true;
        }
      }
      const bool rolls = isLoop(node) && effects_.of(function_, node).random;
      for (const Region& inner : node.regions) {
        for (std::size_t i = 0; i < inner.parameters.size(); ++i) {
          if (!isList(inner.parameters[i])) continue;
          ShortList& list = listOf(inner.parameters[i]);
          list.mustStayWhole |= !isLoop(node) || i < firstCarriedParameter(node);
          if (!rolls || list.loop) continue;
          list.loop = node.span;
          list.name = function_.values[inner.parameters[i]].name;
        }
        inspect(inner, repeats || rolls);
      }
    }
  }

  Ids slotsOf(Id id) {
    const List* fixed = constantList(function_, id);
    if (fixed == nullptr) return slots_.at(id);
    Ids slots;
    for (std::size_t i = 0; i < fixed->slotCount(); ++i)
      slots.push_back(function_.constant(fixed->layout->kinds[i % fixed->stride], fixed->slots()[i]));
    return slots;
  }

  // These values, where each that goes to a list that is split is replaced by its slots.
  Ids spread(const Ids& values, const Ids& targets) {
    Ids made = part(values, 0, values.size() - targets.size());
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const Id value = values[values.size() - targets.size() + i];
      made = joined(std::move(made), split(targets[i]) != nullptr ? slotsOf(value) : Ids{value});
    }
    return made;
  }

  Ids define(const Ids& ids) {
    for (const Id id : ids) {
      const ShortList* list = split(id);
      for (std::size_t i = 0; list != nullptr && i < list->length * list->layout->stride; ++i)
        slots_[id].push_back(function_.newValue(list->layout->kinds[i % list->layout->stride], list->name));
    }
    return spread(ids, ids);
  }

  void rewrite(Region& region) {
    for (Node& node : std::exchange(region.nodes, {})) {
      Builder build(function_, region.nodes, node.span);
      if (takeApart(node, build)) continue;
      const auto targets = isJump(node) ? targets_.find({node.label, node.op}) : targets_.end();
      if (targets != targets_.end()) node.arguments = spread(node.arguments, targets->second);
      if (isLoop(node)) {
        Ids& parameters = node.regions[0].parameters;
        const Ids& carried = targets_[{node.label, Op::Again}] =
            part(parameters, firstCarriedParameter(node));
        node.arguments = spread(node.arguments, carried);
        parameters = define(parameters);
      }
      if (isLoop(node) || isBranching(node)) {
        targets_[{node.label, Op::Exit}] = node.results;
        node.results = define(node.results);
      }
      for (Id& id : node.arguments) id = whole(id, build);
      for (Region& inner : node.regions) rewrite(inner);
      build.add(std::move(node));
    }
  }

  Id whole(Id id, Builder& build) {
    const ShortList* list = split(id);
    return list == nullptr ? id : build.op(Op::MakeList, slotsOf(id), Kind::List, {}, list->layout);
  }

  // Returns whether the node makes or reads a list that is split, and so has been replaced.
  bool takeApart(Node& node, Builder& build) {
    const bool reads = node.op == Op::Get || node.op == Op::Item || node.op == Op::Length;
    if (!reads && !grows(node) && !isOneOf(node.op, {Op::MakeList, Op::Set, Op::Select})) return false;
    Ids& in = node.arguments;
    const Id result = node.results[0];
    const ShortList* list = split(reads ? in[0] : result);
    if (list == nullptr) return false;
    const auto select = [&](Id condition, Id a, Id b) {
      const Id made = build.op(Op::Select, {condition, a, b}, function_.kind(b));
      function_.values[made].name = reads ? 0 : list->name;
      return made;
    };
    const auto give = [&](Id value) {
      build.add({Op::Select, node.span, {build.whole(1), value, value}, {result}});
    };
    const Id length = build.whole(static_cast<Slot>(list->length));
    if (node.op == Op::Length) {
      give(length);
    } else if (node.op == Op::MakeList) {
      for (const Id id : in) slots_[result].push_back(whole(id, build));
    } else if (grows(node)) {
      build.add({markOfGrowth, node.span, {length}});
      slots_[result] = slotsOf(in[0]);
    } else if (node.op == Op::Select) {
      const Ids a = slotsOf(in[1]);
      const Ids b = slotsOf(in[2]);
      for (std::size_t i = 0; i < a.size(); ++i) slots_[result].push_back(select(in[0], a[i], b[i]));
    } else {
      // Any list of this length refuses a bad index in the same words.
      if (node.op != Op::Item)
        build.op(Op::Get, {build.op(Op::Range, {build.whole(1), length}, Kind::List), in[1]}, Kind::Int,
                 ItemSlot(0));
      Ids slots = slotsOf(in[0]);
      Id value = reads ? slots[node.slot()] : whole(in[2], build);
      for (std::size_t i = reads ? 1 : 0; i < list->length; ++i) {
        const Id isThis = build.op(Op::Equal, {in[1], build.whole(static_cast<Slot>(i + 1))});
        Id& slot = slots[i * list->layout->stride + node.slot()];
        (reads ? value : slot) = reads ? select(isThis, slot, value) : select(isThis, value, slot);
      }
      if (reads) give(value);
      if (!reads) slots_[result] = std::move(slots);
    }
    return true;
  }

  Function& function_;
  const EffectTable& effects_;
  bool supposes_;
  DisjointSets webs_;
  std::size_t values_;                      // Before any were added.
  std::map<std::size_t, ShortList> lists_;  // By web.
  std::unordered_multimap<const Node*, Id> wholeUses_;
  std::unordered_map<Id, Ids> slots_;
  std::map<std::pair<Label, Op>, Ids> targets_;  // Where each sort of jump put its values.
};

}  // namespace

void splitShortLists(Program& program, Techniques& techniques) {
  if (!holdsAny(program, {Op::Set})) return;
  const EffectTable effects(program);
  for (const bool supposes : {true, false}) {
    Program made = program;
    Techniques said = techniques;
    bool changed = false;
    for (Function& function : made.functions)
      changed |= ListSplitter(function, effects, supposes).run(*made.rules, said);
    if (!changed) return;
    // The second time, for what the keys' being constant lets it work out.
    made = simplify(made, {.unroll = true}, RollOrder::Free);
    if (holdsAny(made, {markOfGrowth})) made = simplify(made, {.unroll = true}, RollOrder::Free);
    if (holdsAny(made, {markOfGrowth})) continue;
    program = std::move(made);
    techniques = std::move(said);
    return;
  }
}

}  // namespace oddsworth::plan
