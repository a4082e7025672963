// Incremental computation, or finite differencing. A reading of a list is a fold, so it can be brought up to
// date as each item is added, and carried wherever the list is. If all the readings are, nothing needs the
// list, and hands with the same total are one state. A pool's fold must also be blind to order. A fold now
// runs whether or not it is read, so it must have no effect, and a fault in it may be none of the rules'.

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "engines/plan/collections.hpp"
#include "engines/plan/fold_names.hpp"
#include "engines/plan/fold_search.hpp"
#include "engines/plan/telling_apart.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::plan {
namespace {

// Each version of a list carries a copy of each.
constexpr std::size_t mostFolds = 40;

// Equal for two nodes that do the same to the same values, taking one list for the other.
std::vector<Slot> shapeOf(const Function& function, const Node& outer, const Ids& alike) {
  std::vector<Slot> shape;
  std::unordered_map<Id, Slot> own;
  std::unordered_map<Label, Slot> labels;
  for (const Id id : alike) own.emplace(id, own.size());
  visitNode(outer, [&](const Node& node) {
    const Slot label = labels.emplace(node.label, labels.size()).first->second;
    shape.insert(shape.end(), {static_cast<Slot>(node.op), numberIn(node.attribute), label,
                               static_cast<Slot>(node.arguments.size()),
                               static_cast<Slot>(reinterpret_cast<std::uintptr_t>(node.layout)),
                               static_cast<Slot>(reinterpret_cast<std::uintptr_t>(node.type))});
    for (const Id id : node.arguments) {
      const std::optional<Slot> known = constantOf(function, id);
      shape.push_back(known ? static_cast<Slot>(function.kind(id)) : -1);
      shape.push_back(known ? *known : own.contains(id) ? -1 - own[id] : Slot{id});
    }
    for (const Region& region : node.regions) {
      for (const Id id : region.parameters) own.emplace(id, own.size());
    }
    for (const Id id : node.results) own.emplace(id, own.size());
  });
  return shape;
}

// Copies the function, with the state of the folds beside each version of their list.
class ReadingKeeper {
 public:
  ReadingKeeper(Program& program, Function& function, const Flows& flows, NewNames& names)
      : program_(program), rules_(*program.rules), function_(function), flows_(flows), names_(names) {}

  Kept run(std::vector<FoldedList> variables, Techniques& techniques) {
    std::erase_if(variables, [&](FoldedList& variable) { return !findFolds(variable); });
    if (variables.empty()) return Kept::Nothing;
    Kept kept = Kept::Readings;
    for (FoldedList& variable : variables) {
      nameFolds(rules_, function_, variable, names_);
      for (const Id id : variable.members) variables_[id] = &variable;
      for (const ListReader& reader : variable.readers) readers_[reader.node] = &reader;
      for (const Fold& fold : variable.folds) {
        const auto isList = [&](Id id) { return function_.kind(id) == Kind::List; };
        if (fold.reader.reads == Reads::Loop && std::ranges::any_of(fold.start, isList))
          kept = Kept::MoreLists;
        if (!isOneOf(fold.reader.reads, {Reads::Size, Reads::SmallSize}) || &fold == &variable.folds.back())
          techniques.push_back(
              {fold.reader.node->span, "is kept up to date, in place of the items themselves"});
      }
    }
    function_.body = copy(function_.body);
    return kept;
  }

 private:
  Id emptyList(const FoldedList& variable) {
    return function_.constant(Kind::List,
                              fromList(addInterner(program_).intern(Layout::of(variable.item), nullptr, 0)));
  }

  // The slot, if any, that shows by itself whether a search has found something.
  std::optional<std::size_t> resultThatStops(const Node& loop) const {
    for (std::size_t i = 0; i < carriedCount(loop); ++i) {
      const auto start = constantOf(function_, loop.arguments[firstCarriedArgument(loop) + i]);
      const auto tells = [&](const Node* jump) {
        const auto given = constantOf(function_, jump->arguments[i]);
        return given && (given == start) == (jump->op == Op::Again);
      };
      if (start && function_.kind(loop.results[i]) == Kind::Int &&
          std::ranges::all_of(flows_.origins.jumpsTo(loop.label), tells)) {
        return i;
      }
    }
    return std::nullopt;
  }

  void makeTurn(const FoldedList& variable, Fold& fold) {
    const Node& loop = *fold.reader.node;
    const std::optional<ItemWalk> walk = walkOf(flows_, &loop);
    Nodes unused;
    Builder build(function_, unused, loop.span);
    fold.turn = loop;
    Region& body = fold.turn.regions[0];
    Ids item = walk ? build.values(variable.item) : part(body.parameters, 0, variable.item.size());
    body.parameters = joined(part(body.parameters, walk ? 0 : item.size()), item);
    Renaming reads;
    for (const Node* read : walk ? walk->reads : std::vector<const Node*>{})
      reads[read->results[0]] = item[read->slot()];
    eraseNodes(body,
               [&](const Node& node) { return node.op == Op::Item && reads.contains(node.results[0]); });
    renameArguments(body, reads);

    const bool ends = anyNode(body, [&](const Node& node) { return isExitTo(node, loop.label); });
    if (ends) fold.stop = resultThatStops(loop);
    const bool needsFlag = ends && !fold.stop;
    if (needsFlag) fold.stop = fold.start.size();
    fold.counts = walk && walk->usesCounter;
    for (int extra = int{needsFlag} + int{fold.counts}; extra > 0; --extra)
      fold.start.push_back(build.whole(0));
    visitNodes(body, [&](Node& node) {
      if (!isJump(node) || node.label != loop.label) return;
      const bool isLast = std::exchange(node.op, Op::Exit) == Op::Exit;
      if (needsFlag) node.arguments.push_back(build.whole(isLast ? 1 : 0));
      if (fold.counts) node.arguments.push_back(isLast ? build.whole(0) : body.parameters[0]);
    });
  }

  Fold foldOf(const FoldedList& variable, const ListReader& reader) {
    const Node& node = *reader.node;
    const Id zero = function_.constant(Kind::Int, 0);
    Fold fold{reader, {zero}};
    if (isOneOf(reader.reads, {Reads::First, Reads::Last, Reads::Sorted})) fold.start = {emptyList(variable)};
    if (reader.reads == Reads::Sum) fold.start.assign(node.results.size(), zero);
    if (reader.reads == Reads::Extreme) fold.start = {zero, zero};
    if (reader.reads == Reads::Loop) {
      fold.start = part(node.arguments, firstCarriedArgument(node));
      makeTurn(variable, fold);
    }
    return fold;
  }

  bool findFolds(FoldedList& variable) {
    std::map<std::vector<Slot>, std::size_t> numbers;
    for (ListReader& reader : variable.readers) {
      const Node& node = *reader.node;
      std::vector<Slot> key;
      if (isOneOf(reader.reads, {Reads::Count, Reads::Sum, Reads::Loop})) {
        key = shapeOf(function_, node,
                      node.op == Op::For ? Ids{reader.list, node.arguments[1]} : Ids{reader.list});
      }
      if (reader.reads == Reads::Extreme) key = {static_cast<Slot>(node.regions[0].nodes[0].op)};
      key.push_back(static_cast<Slot>(reader.reads));
      const auto [entry, isNew] = numbers.try_emplace(key, variable.folds.size());
      if (numbers.size() > mostFolds) return false;
      if (isNew) variable.folds.push_back(foldOf(variable, reader));
      Slot& most = variable.folds[reader.fold = entry->second].reader.most;
      most = std::max(most, reader.most);
    }
    for (Fold& fold : variable.folds) {
      fold.first = variable.start.size();
      variable.start = joined(variable.start, fold.start);
    }
    return true;
  }

  Id withLast(Builder& build, const FoldedList& variable, Id kept, Slot most, const Ids& item) {
    const Id length = build.op(Op::Length, {kept});
    const Id from =
        build.op(Op::Max, {build.whole(1), build.op(Op::Subtract, {length, build.whole(most - 2)})});
    const Id rest = forEach(build, variable, kept, from, {emptyList(variable)},
                            [](Builder& inside, const Ids& state, const Ids& each, Id) {
                              return Ids{inside.op(Op::Append, joined(state, each), Kind::List)};
                            })[0];
    return build.op(Op::Append, joined({rest}, item), Kind::List);
  }

  Ids stepped(Builder& build, const FoldedList& variable, const Fold& fold, Ids state, const Ids& item,
              Id count) {
    const Node& node = *fold.reader.node;
    const auto plus = [&](Id total, Id each) {
      return build.op(Op::Add, {total, build.op(Op::Multiply, {count, each})});
    };
    const Id most = build.whole(fold.reader.most);
    switch (fold.reader.reads) {
      case Reads::Size: return {build.op(Op::Add, {state[0], count})};
      case Reads::SmallSize: return {build.op(Op::Min, {build.op(Op::Add, {state[0], count}), most})};
      case Reads::Sorted: return {build.op(Op::InsertSorted, joined(state, item), Kind::List)};
      case Reads::Last: return {withLast(build, variable, state[0], fold.reader.most, item)};
      case Reads::First:
        return build.when(
            build.op(Op::Less, {build.op(Op::Length, state), most}),
            [&](Builder& inside) { return Ids{inside.op(Op::Append, joined(state, item), Kind::List)}; },
            state);
      case Reads::Count: {
        Id isIt = build.whole(1);
        for (std::size_t i = 0; i < item.size(); ++i) {
          const Id order =
              build.op(Op::Compare, {item[i], node.arguments[i + 1]}, Kind::Int, Reals::Tolerant);
          isIt = build.op(Op::And, {isIt, build.op(Op::Equal, {order, build.whole(0)})});
        }
        return {plus(state[0], isIt)};
      }
      case Reads::Sum: {
        const Ids each = build.expand(node, item, kindsOf(function_, state));
        for (std::size_t i = 0; i < state.size(); ++i) state[i] = plus(state[i], each[i]);
        return state;
      }
      case Reads::Extreme: {
        const Id best =
            build.op(node.regions[0].nodes[0].op == Op::Exit ? Op::Max : Op::Min, {state[0], item[0]});
        return {build.op(Op::Select, {state[1], best, item[0]}), build.whole(1)};
      }
      case Reads::Loop: break;
    }
    const auto turn = [&](Builder& inside) {
      const Id first = fold.counts ? inside.op(Op::Add, {state.back(), count}) : count;
      return inside.expand(fold.turn, joined(joined({first}, part(state, 0, node.results.size())), item),
                           kindsOf(function_, state));
    };
    if (!fold.stop) return turn(build);
    return build.when(build.op(Op::Equal, {state[*fold.stop], fold.start[*fold.stop]}), turn, state);
  }

  Ids withItem(Builder& build, const FoldedList& variable, const Ids& state, const Ids& item, Id count) {
    Ids next;
    for (const Fold& fold : variable.folds)
      next = joined(next,
                    stepped(build, variable, fold, part(state, fold.first, fold.start.size()), item, count));
    return next;
  }

  template <class Step>
  Ids forEach(Builder& build, const FoldedList& variable, Id list, Id from, const Ids& start, Step step) {
    const Ids bounds = variable.isPool ? Ids{list} : Ids{from, build.op(Op::Length, {list})};
    Node loop =
        build.open(variable.isPool ? Op::Groups : Op::For, joined(bounds, start), build.valuesLike(start));
    Builder inside = build.into(loop.regions[0]);
    const Id number = function_.newValue(Kind::Int);
    const Ids state = build.valuesLike(start);
    Ids item;
    if (variable.isPool) {
      loop.attribute = PoolsRead(1);
      item = build.values(variable.item);
    }
    loop.regions[0].parameters = joined(joined(item, {number}), state);
    for (std::size_t i = item.size(); i < variable.item.size(); ++i)
      item.push_back(inside.op(Op::Item, {list, number}, variable.item[i], ItemSlot(i)));
    inside.jump(Op::Again, loop.label, step(inside, state, item, variable.isPool ? number : build.whole(1)));
    Ids results = loop.results;
    build.add(std::move(loop));
    return results;
  }

  Ids withAll(Builder& build, const FoldedList& variable, Ids state, Id list) {
    if (isEmptyList(function_, list)) return state;
    const Node* spelledOut = flows_.origins.madeBy(list, Op::MakeList);
    if (spelledOut == nullptr) {
      return forEach(build, variable, list, build.whole(1), state,
                     [&](Builder& inside, const Ids& soFar, const Ids& item, Id count) {
                       return withItem(inside, variable, soFar, item, count);
                     });
    }
    const std::size_t width = variable.item.size();
    for (std::size_t i = 0; i < spelledOut->arguments.size(); i += width)
      state = withItem(build, variable, state, part(spelledOut->arguments, i, width), build.whole(1));
    return state;
  }

  Ids stateOf(Builder& build, const FoldedList& variable, Id list) {
    const auto known = states_.find(list);
    return known != states_.end() && variables_.at(list) == &variable
               ? known->second
               : withAll(build, variable, variable.start, list);
  }

  Ids keep(Id list, Ids state) {
    for (std::size_t i = 0; i < state.size(); ++i) {
      ValueInfo& info = function_.values[state[i]];
      if (!info.isConstant && state[i] >= flows_.uses.size()) info.name = variables_.at(list)->names[i];
    }
    return states_[list] = std::move(state);
  }

  // Beside each of the lists that has folds, a state for them.
  void addStates(Builder& build, Ids& defined, std::size_t from) {
    for (const Id id : part(defined, from)) {
      if (variables_.contains(id))
        defined = joined(defined, keep(id, build.values(kindsOf(function_, variables_[id]->start))));
    }
  }

  void passStates(Builder& build, Ids& given, std::size_t from, const Ids& receivers) {
    for (std::size_t i = 0; i < receivers.size(); ++i) {
      if (variables_.contains(receivers[i]))
        given = joined(given, stateOf(build, *variables_[receivers[i]], given[from + i]));
    }
  }

  void read(Builder& build, const ListReader& reader) {
    const Node& node = *reader.node;
    const Fold& fold = variables_[reader.list]->folds[reader.fold];
    Ids values = part(states_[reader.list], fold.first, fold.start.size());
    if (isOneOf(reader.reads, {Reads::SmallSize, Reads::First, Reads::Last})) {
      Node changed = node;
      if (reader.reads == Reads::SmallSize) {
        changed.arguments[function_.isConstant(node.arguments[0]) ? 1 : 0] = values[0];
      } else {
        // Where the index is out of range the items kept are the whole list, so the fault is the same.
        const Id length = build.op(Op::Length, values);
        Id index = node.arguments[1];
        if (reader.reads == Reads::Last) {
          index = build.op(Op::Subtract, {length, build.whole(reader.most - 1)});
        } else if (!function_.isConstant(index)) {
          index = build.op(Op::Min, {length, build.whole(reader.most)});
        }
        changed.arguments = {values[0], index};
      }
      return build.add(std::move(changed));
    }
    if (reader.reads == Reads::Extreme) {
      const Ids state = std::exchange(values, node.regions[0].nodes[0].arguments);
      for (std::size_t i = 0; i < values.size(); ++i) {
        const Id given = function_.isConstant(values[i]) ? values[i] : state[0];
        values[i] = build.op(Op::Select, {state[1], given, node.arguments[i + 1]}, function_.kind(given));
      }
    }
    Node block = build.open(Op::Block, {}, node.results);
    build.into(block.regions[0]).jump(Op::Exit, block.label, part(values, 0, node.results.size()));
    build.add(std::move(block));
  }

  void derive(Builder& build, const Node& node) {
    const Id list = node.results[0];
    const FoldedList& variable = *variables_[list];
    const Ids& given = node.arguments;
    if (node.op == Op::Select) {
      const auto chosen = [&](Builder& inside) { return stateOf(inside, variable, given[1]); };
      keep(list, build.when(given[0], chosen, stateOf(build, variable, given[2])));
      return;
    }
    const Ids before = stateOf(build, variable, given[0]);
    keep(list, node.op == Op::Append    ? withItem(build, variable, before, part(given, 1), build.whole(1))
               : node.op == Op::PoolAdd ? withItem(build, variable, before, part(given, 2), given[1])
                                        : withAll(build, variable, before, given[1]));
  }

  Region copy(const Region& region) {
    Region made{region.parameters, {}};
    for (const Node& node : region.nodes) {
      Builder build(function_, made.nodes, node.span);
      if (const auto found = readers_.find(&node);
          found != readers_.end() && states_.contains(found->second->list)) {
        read(build, *found->second);
        continue;
      }
      Node head{node.op,    node.span,      node.arguments, node.results, {},
                node.label, node.attribute, node.layout,    node.type};
      Ids parameters = node.regions.empty() ? Ids{} : node.regions[0].parameters;
      if (isLoop(node) || isBranching(node)) {
        targets_[node.label] = &node;
        if (isLoop(node)) {
          const std::size_t first = firstCarriedParameter(node);
          passStates(build, head.arguments, firstCarriedArgument(node), part(parameters, first));
          addStates(build, parameters, first);
        }
        addStates(build, head.results, 0);
      } else if (isJump(node) && targets_.contains(node.label)) {
        const Node& target = *targets_[node.label];
        passStates(build, head.arguments, 0,
                   node.op == Op::Exit ? target.results
                                       : part(target.regions[0].parameters, firstCarriedParameter(target)));
      } else if (node.results.size() == 1 && variables_.contains(node.results[0])) {
        derive(build, node);
      }
      for (const Region& inner : node.regions) head.regions.push_back({parameters, copy(inner).nodes});
      build.add(std::move(head));
    }
    return made;
  }

  Program& program_;
  const Rules& rules_;
  Function& function_;
  const Flows& flows_;
  NewNames& names_;
  std::unordered_map<Id, const FoldedList*> variables_;
  std::unordered_map<const Node*, const ListReader*> readers_;
  std::unordered_map<Id, Ids> states_;
  std::unordered_map<Label, const Node*> targets_;
};

}  // namespace

Kept keepReadings(Program& program, const Folding& folding, Techniques& techniques) {
  std::optional<EffectTable> effects;
  NewNames names;
  Kept kept = Kept::Nothing;
  for (Function& function : program.functions) {
    const auto mayKeep = [&](const Node& node) {
      const auto isList = [&](Id id) { return function.kind(id) == Kind::List; };
      return addsItems(function, node) ||
             (isLoop(node) && std::ranges::any_of(part(node.arguments, firstCarriedArgument(node)), isList));
    };
    if (anyNode(function.body, mayKeep)) {
      if (!effects) effects.emplace(program);
      tidyWalks(program, function, *effects);
      const Flows flows(function);
      std::vector<FoldedList> found = findFoldedLists(flows, *effects, folding);
      kept = std::max(kept, ReadingKeeper(program, function, flows, names).run(std::move(found), techniques));
    }
    if (folding.forGoal != nullptr) break;
  }
  if (!names.empty()) addNames(program, names);
  return kept;
}

}  // namespace oddsworth::plan
