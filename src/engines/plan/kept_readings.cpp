// Incremental computation, or finite differencing. A reading of a list is a fold, so it can be brought up to
// date as each item is added, and carried wherever the list is. If all the readings are, nothing needs the
// list, and hands with the same total are one state. A pool's fold must also be blind to order. A fold now
// runs whether or not it is read, so it must have no effect, and a fault in it may be none of the rules'.

#include <fmt/core.h>

#include <algorithm>

#include "engines/plan/collections.hpp"
#include "engines/plan/telling_apart.hpp"
#include "ir/core/own_names.hpp"
#include "support/base/disjoint_sets.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::plan {
namespace {

// Each version of a list carries a copy of each.
constexpr std::size_t mostFolds = 40;
constexpr std::size_t largestFold = 400;
constexpr Slot mostEndItems = 32;
constexpr std::size_t longestName = 60;

const Type wholeType{Type::Form::Int, {}, {}, {}, {Kind::Int}};
const Type truthType{Type::Form::Bool, {}, {}, {}, {Kind::Int}};

enum class Reads : std::uint8_t { Size, SmallSize, First, Last, Sorted, Count, Sum, Extreme, Loop };

struct Reader {
  Reads reads = Reads::Size;
  const Node* node = nullptr;  // What is replaced.
  Id list = 0;
  Slot most = 0;  // How many items it needs, or up to what size.
  std::size_t fold = 0;
};

struct Fold {
  Reader reader;
  Ids start{};                        // These have the kinds of its state.
  std::size_t first = 0;              // Where that is, in the state of all the folds.
  Node turn{};                        // For a loop: {counter or count, carried..., item... => state...}.
  std::optional<std::size_t> stop{};  // The slot that leaves its start once the loop has ended early.
  bool counts = false;                // Its last slot is the number of items so far.
};

// The versions of a list that need not be made.
struct Variable {
  Ids members;
  std::vector<Reader> readers;
  std::vector<Kind> item;
  bool isPool = false;
  std::vector<Fold> folds;
  Ids start;
  std::vector<std::uint32_t> names;
};

using NewNames = std::vector<std::pair<std::string, const Type*>>;

bool grows(const Function& function, const Node& node) {
  if (node.op == Op::PoolAdd) return constantOf(function, node.arguments[1]) > 0;
  return isOneOf(node.op, {Op::Append, Op::Concat, Op::PoolPlus});
}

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

// Finds the lists that are only added to and read by folds.
class ReaderSearch {
 public:
  ReaderSearch(const Flows& flows, const EffectTable& effects, const Folding& folding)
      : flows_(flows), function_(flows.function), effects_(effects), folding_(folding) {
    if (folding.forGoal == nullptr) return;
    visitNodes(folding.forGoal->body, [&](const Node& node) {
      neededValues_.insert(node.results.begin(), node.results.end());
      if (node.regions.empty()) return;
      neededLabels_.insert(node.label);
      neededValues_.insert(node.regions[0].parameters.begin(), node.regions[0].parameters.end());
    });
  }

  std::vector<Variable> run() {
    const std::vector<bool> isGone = findGone();
    DisjointSets versions(isGone.size());
    for (Id id = 0; id < isGone.size(); ++id) {
      for (const Id earlier : isGone[id] ? earlierOf(id) : Ids{}) {
        if (isGone[earlier]) versions.unite(id, earlier);
      }
    }
    std::map<Id, Variable> variables;
    for (Id id = 0; id < isGone.size(); ++id) {
      if (isGone[id]) variables[versions.find(id)].members.push_back(id);
    }
    std::vector<Variable> found;
    for (auto& [leader, variable] : variables) {
      if (isWanted(variable) && findReaders(variable) && findItem(variable))
        found.push_back(std::move(variable));
    }
    return found;
  }

 private:
  bool isNeeded(Id id) const { return folding_.forGoal == nullptr || neededValues_.contains(id); }

  bool isNeeded(const Node& node) const {
    if (folding_.forGoal == nullptr) return true;
    if (!node.regions.empty()) return neededLabels_.contains(node.label);
    if (!node.results.empty()) return std::ranges::any_of(node.results, [&](Id id) { return isNeeded(id); });
    return node.op != Op::Output && (flows_.parentOf(node) == nullptr || isNeeded(*flows_.parentOf(node)));
  }

  Ids earlierOf(Id id) const {
    return flows_.isMerge(id) ? flows_.sources[id] : Ids{makerOf(id).arguments[0]};
  }
  const Node& makerOf(Id id) const { return *flows_.origins[id].node; }

  std::vector<bool> findGone() {
    std::vector<bool> isGone(flows_.uses.size());
    Ids kept;
    for (Id id = 0; id < isGone.size(); ++id) {
      if (function_.kind(id) != Kind::List || flows_.origins[id].node == nullptr) continue;
      // What a `Groups` builds is better read face by face.
      if (!flows_.isMerge(id) && !grows(function_, makerOf(id))) continue;
      isGone[id] = true;
      const auto readsAll = [&](Flows::Use use) {
        return isNeeded(*use.node) && !(use.position == 0 && grows(function_, *use.node)) && !readerOf(use);
      };
      if (makerOf(id).op == Op::Groups || std::ranges::any_of(flows_.uses[id], readsAll)) kept.push_back(id);
    }
    while (!kept.empty()) {
      const Id id = kept.back();
      kept.pop_back();
      if (!isGone[id]) continue;
      isGone[id] = false;
      if (isNeeded(id) || isCounted(makerOf(id))) std::ranges::copy(earlierOf(id), std::back_inserter(kept));
      if (flows_.origins[id].isParameter && isCounted(makerOf(id)))
        kept.push_back(makerOf(id).results[flows_.origins[id].position - firstCarriedParameter(makerOf(id))]);
    }
    return isGone;
  }

  bool isLengthOf(Id id, Id list) const {
    const Node* length = flows_.origins.madeBy(id, Op::Length);
    return length != nullptr && length->arguments[0] == list;
  }

  std::optional<Reader> endReader(const Node& read) const {
    const Id list = read.arguments[0];
    const Id index = read.arguments[1];
    Reader reader{Reads::First, &read, list, constantOf(function_, index).value_or(0)};
    const Node* least = flows_.origins.madeBy(index, Op::Min);
    const Node* back = flows_.origins.madeBy(index, Op::Subtract);
    if (isLengthOf(index, list)) {
      reader = {Reads::Last, &read, list, 1};
    } else if (back != nullptr && isLengthOf(back->arguments[0], list)) {
      reader = {Reads::Last, &read, list,
                std::min(constantOf(function_, back->arguments[1]).value_or(-1), mostEndItems) + 1};
    } else if (least != nullptr && isLengthOf(least->arguments[1], list)) {
      reader.most = constantOf(function_, least->arguments[0]).value_or(0);
    }
    return reader.most >= 1 && reader.most <= mostEndItems ? std::optional(reader) : std::nullopt;
  }

  // The highest or lowest of a pool of Ints.
  bool isExtreme(const Node& groups) const {
    const Region& body = groups.regions[0];
    const auto isPlain = [&](Id id) { return id == body.parameters[0] || function_.isConstant(id); };
    return body.nodes.size() == 1 && isJump(body.nodes[0]) && firstCarriedParameter(groups) == 2 &&
           function_.kind(body.parameters[0]) == Kind::Int &&
           std::ranges::all_of(body.nodes[0].arguments, isPlain);
  }

  // What it reads besides the list and its length.
  Ids inputsOf(const Reader& reader) const {
    const Node& node = *reader.node;
    if (!isOneOf(reader.reads, {Reads::Count, Reads::Sum, Reads::Extreme, Reads::Loop})) return {};
    Ids inputs = part(node.arguments, node.op == Op::For ? 2 : 1);
    if (!node.regions.empty()) inputs = joined(inputs, freeValues(function_, node.regions[0]));
    if (node.op == Op::For) std::erase(inputs, reader.list);
    return inputs;
  }

  bool areSettledBy(const Ids& inputs, std::uint32_t time) const {
    return std::ranges::all_of(inputs, [&](Id id) {
      const Origins::Origin& origin = flows_.origins[id];
      return origin.node == nullptr ||
             (origin.time <= time && !origin.isParameter && flows_.parentOf(*origin.node) == nullptr);
    });
  }

  std::optional<Reader> readerOf(Flows::Use use) const {
    const Node& node = *use.node;
    if (use.position != 0) return std::nullopt;
    Reader reader{Reads::Loop, &node, node.arguments[0]};
    if (node.op == Op::Length || node.op == Op::PoolSize) {
      reader.reads = Reads::Size;
    } else if (node.op == Op::Sort) {
      reader.reads = Reads::Sorted;
    } else if (node.op == Op::PoolCount) {
      reader.reads = Reads::Count;
    } else if (node.op == Op::SumBy) {
      // Reals would be rounded differently in another order.
      if (!std::ranges::all_of(node.results, [&](Id id) { return function_.kind(id) == Kind::Int; }))
        return std::nullopt;
      reader.reads = Reads::Sum;
    } else if (node.op == Op::Groups && node.pools() == 1) {
      if (isExtreme(node)) reader.reads = Reads::Extreme;
    } else if (const std::optional<ItemWalk> walk = walkReading(flows_, node)) {
      const auto readsMore = [&](Flows::Use other) {
        return flows_.isInside(*other.node, *walk->loop) && std::ranges::count(walk->reads, other.node) == 0;
      };
      if (std::ranges::any_of(flows_.uses[reader.list], readsMore)) return std::nullopt;
      const auto isInIt = [&](Id id) {
        return &makerOf(id) == walk->loop || flows_.isInside(makerOf(id), *walk->loop);
      };
      if (std::ranges::any_of(flows_.targets[reader.list], isInIt)) return std::nullopt;
      reader.node = walk->loop;
    } else {
      return node.op == Op::Get || node.op == Op::Item ? endReader(node) : std::nullopt;
    }
    if (!areSettledBy(inputsOf(reader), flows_.origins[reader.list].begun)) return std::nullopt;
    if (reader.node->regions.empty()) return reader;
    const Effects effects = effects_.inside(function_, *reader.node);
    if (effects.random || (folding_.mayFail ? effects.isBarrier() : !effects.isHarmless()) ||
        sizeOf(reader.node->regions[0]) > largestFold)
      return std::nullopt;
    if (reader.reads != Reads::Loop || node.op != Op::Groups) return reader;
    const std::optional<Blind> blind = orderBlind(flows_, effects_, node);
    return blind && !blind->appends() && countsAdd(flows_, node, *blind) ? std::optional(reader)
                                                                         : std::nullopt;
  }

  bool isWanted(const Variable& variable) const {
    const auto isHeld = [&](Id id) { return folding_.held.contains(id); };
    return (folding_.forGoal == nullptr || std::ranges::any_of(variable.members, isHeld)) &&
           std::ranges::any_of(variable.members, [&](Id id) {
             return isLoop(makerOf(id)) || isOneOf(makerOf(id).op, {Op::Append, Op::PoolAdd, Op::Concat});
           });
  }

  // From what size on it makes no difference to this use, if that is known.
  std::optional<Slot> sizeNeededBy(Flows::Use use) const {
    const Op op = use.node->op;
    const auto bound =
        isComparison(op) || op == Op::Min ? constantOf(function_, Flows::otherOf(use)) : std::nullopt;
    if (!bound || *bound < 0 || *bound == INT64_MAX) return std::nullopt;
    const bool isReached = op == Op::Min || op == (use.position == 0 ? Op::Less : Op::LessEqual);
    return *bound + (isReached ? 0 : 1);
  }

  // A size that is only compared need not be counted far, and one that only finds items is not needed at all.
  void addSmallSizes(Variable& variable) const {
    std::unordered_set<const Node*> replaced;
    for (const Reader& reader : variable.readers) replaced.insert(reader.node);
    const auto isReplaced = [&](Flows::Use use) { return replaced.contains(use.node) && use.position == 1; };
    std::vector<Reader> small;
    for (const Reader& reader : variable.readers) {
      if (reader.reads != Reads::Size) continue;
      const Id size = reader.node->results[0];
      if (std::ranges::any_of(flows_.targets[size], [&](Id id) { return isNeeded(id); })) return;
      for (const Flows::Use use : flows_.uses[size]) {
        if (!isNeeded(*use.node) || isReplaced(use)) continue;
        if (const std::optional<Slot> most = sizeNeededBy(use)) {
          small.push_back({Reads::SmallSize, use.node, reader.list, *most});
        } else if (use.node->op != Op::Subtract || !flows_.targets[use.node->results[0]].empty() ||
                   !std::ranges::all_of(flows_.uses[use.node->results[0]], isReplaced)) {
          return;
        }
      }
    }
    variable.readers.insert(variable.readers.end(), small.begin(), small.end());
  }

  bool findReaders(Variable& variable) const {
    std::uint32_t begun = UINT32_MAX;
    for (const Id id : variable.members) begun = std::min(begun, flows_.origins[id].begun);
    std::unordered_set<const Node*> seen;
    for (const Id id : variable.members) {
      for (const Flows::Use use : flows_.uses[id]) {
        const std::optional<Reader> reader = readerOf(use);
        if (!reader || !seen.insert(reader->node).second) continue;
        if (areSettledBy(inputsOf(*reader), begun)) {
          variable.readers.push_back(*reader);
        } else if (isNeeded(*use.node)) {
          return false;
        }
      }
    }
    addSmallSizes(variable);
    return !variable.readers.empty();
  }

  bool findItem(Variable& variable) const {
    bool isList = false;
    const auto note = [&](const Node& node) {
      using enum Op;
      const bool isOnPool = isOneOf(node.op, {PoolAdd, PoolPlus, PoolSize, PoolCount, SumBy, Groups});
      variable.isPool |= isOnPool;
      isList |= isOneOf(node.op, {Append, Concat, Length, Sort});
      if (node.op == Append || node.op == PoolCount || node.op == PoolAdd)
        variable.item = kindsOf(function_, part(node.arguments, node.op == PoolAdd ? 2 : 1));
      if (node.op == SumBy) variable.item = kindsOf(function_, node.regions[0].parameters);
      if (node.op == Groups)
        variable.item =
            kindsOf(function_, part(node.regions[0].parameters, 0, firstCarriedParameter(node) - 1));
    };
    const Layout* spelledOut = nullptr;
    for (const Id id : variable.members) {
      if (!flows_.isMerge(id)) note(makerOf(id));
      for (const Id given : flows_.isMerge(id) ? flows_.sources[id] : makerOf(id).arguments) {
        if (const Node* made = flows_.origins.madeBy(given, Op::MakeList)) spelledOut = made->layout;
      }
    }
    for (const Reader& reader : variable.readers) {
      note(*reader.node);
      isList |= reader.reads == Reads::First;
    }
    if (variable.item.empty() && !variable.isPool && spelledOut != nullptr) variable.item = spelledOut->kinds;
    // A pool may be read as the list of its groups, which adding to it does not just lengthen.
    return !variable.item.empty() && !(isList && variable.isPool) &&
           std::ranges::all_of(variable.readers, [&](const Reader& reader) {
             return reader.reads != Reads::Sorted || reader.node->has(KeySlots(variable.item.size()));
           });
  }

  const Flows& flows_;
  const Function& function_;
  const EffectTable& effects_;
  const Folding& folding_;
  std::unordered_set<Id> neededValues_;
  std::unordered_set<Label> neededLabels_;
};

// Copies the function, with the state of the folds beside each version of their list.
class ReadingKeeper {
 public:
  ReadingKeeper(Program& program, Function& function, const Flows& flows, NewNames& names)
      : program_(program), rules_(*program.rules), function_(function), flows_(flows), names_(names) {}

  Kept run(std::vector<Variable> variables, Techniques& techniques) {
    std::erase_if(variables, [&](Variable& variable) { return !findFolds(variable); });
    if (variables.empty()) return Kept::Nothing;
    Kept kept = Kept::Readings;
    for (Variable& variable : variables) {
      nameFolds(variable);
      for (const Id id : variable.members) variables_[id] = &variable;
      for (const Reader& reader : variable.readers) readers_[reader.node] = &reader;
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
  Id emptyList(const Variable& variable) {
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

  void makeTurn(const Variable& variable, Fold& fold) {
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

  Fold foldOf(const Variable& variable, const Reader& reader) {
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

  bool findFolds(Variable& variable) {
    std::map<std::vector<Slot>, std::size_t> numbers;
    for (Reader& reader : variable.readers) {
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

  // The reading as the designer wrote it, but of this variable and not of some function's parameter.
  std::string wordsFor(Span span, const std::string& list) const {
    const std::string text(rules_.sources.isUsers(span) ? rules_.sources.text(span) : "");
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

  std::pair<std::string, const Type*> nameOf(const Fold& fold, std::size_t slot, const std::string& list,
                                             const Type* type) const {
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
    const std::string_view text = rules_.sources.text(node.span);
    const bool addsMore = text.starts_with('(') || text.find(".plus(") != std::string_view::npos;
    const std::string words = addsMore ? "" : wordsFor(node.span, list);
    const bool isWhole = function_.kind(fold.start[slot]) == Kind::Int;
    if (fold.start.size() == 1 && isWhole && !words.empty()) {
      if (fold.reader.reads == Reads::Count)
        return {list + ".count" + words.substr(words.find('(')), &wholeType};
      return {words, fold.stop ? &truthType : &wholeType};
    }
    if (slot == 0 && fold.start.size() == 2 && (words == list + ".max()" || words == list + ".min()"))
      return {words, item};
    const std::uint32_t own = slot < node.results.size() ? function_.values[node.results[slot]].name : 0;
    if (own != 0 && !addsMore)
      return {fmt::format("{} of {}", rules_.names[own], list), rules_.nameTypes[own]};
    return {fmt::format("(kept of {} for line {})", list, rules_.sources.line(node.span)), nullptr};
  }

  // Advice and `--explain` speak of values by their names.
  void nameFolds(Variable& variable) {
    std::uint32_t name = 0;
    for (const Id id : variable.members) name = name != 0 ? name : function_.values[id].name;
    variable.names.resize(variable.start.size());
    if (name == 0) return;
    for (const Fold& fold : variable.folds) {
      for (std::size_t slot = 0; slot < fold.start.size(); ++slot) {
        variable.names[fold.first + slot] = static_cast<std::uint32_t>(rules_.names.size() + names_.size());
        names_.push_back(nameOf(fold, slot, rules_.names[name], rules_.nameTypes[name]));
      }
    }
  }

  Id withLast(Builder& build, const Variable& variable, Id kept, Slot most, const Ids& item) {
    const Id length = build.op(Op::Length, {kept});
    const Id from =
        build.op(Op::Max, {build.whole(1), build.op(Op::Subtract, {length, build.whole(most - 2)})});
    const Id rest = forEach(build, variable, kept, from, {emptyList(variable)},
                            [](Builder& inside, const Ids& state, const Ids& each, Id) {
                              return Ids{inside.op(Op::Append, joined(state, each), Kind::List)};
                            })[0];
    return build.op(Op::Append, joined({rest}, item), Kind::List);
  }

  Ids stepped(Builder& build, const Variable& variable, const Fold& fold, Ids state, const Ids& item,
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

  Ids withItem(Builder& build, const Variable& variable, const Ids& state, const Ids& item, Id count) {
    Ids next;
    for (const Fold& fold : variable.folds)
      next = joined(next,
                    stepped(build, variable, fold, part(state, fold.first, fold.start.size()), item, count));
    return next;
  }

  template <class Step>
  Ids forEach(Builder& build, const Variable& variable, Id list, Id from, const Ids& start, Step step) {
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

  Ids withAll(Builder& build, const Variable& variable, Ids state, Id list) {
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

  Ids stateOf(Builder& build, const Variable& variable, Id list) {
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

  void read(Builder& build, const Reader& reader) {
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
    const Variable& variable = *variables_[list];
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
  std::unordered_map<Id, const Variable*> variables_;
  std::unordered_map<const Node*, const Reader*> readers_;
  std::unordered_map<Id, Ids> states_;
  std::unordered_map<Label, const Node*> targets_;
};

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

}  // namespace

Kept keepReadings(Program& program, const Folding& folding, Techniques& techniques) {
  std::optional<EffectTable> effects;
  NewNames names;
  Kept kept = Kept::Nothing;
  for (Function& function : program.functions) {
    const auto mayKeep = [&](const Node& node) {
      const auto isList = [&](Id id) { return function.kind(id) == Kind::List; };
      return grows(function, node) ||
             (isLoop(node) && std::ranges::any_of(part(node.arguments, firstCarriedArgument(node)), isList));
    };
    if (anyNode(function.body, mayKeep)) {
      if (!effects) effects.emplace(program);
      tidyWalks(program, function, *effects);
      const Flows flows(function);
      std::vector<Variable> found = ReaderSearch(flows, *effects, folding).run();
      kept = std::max(kept, ReadingKeeper(program, function, flows, names).run(std::move(found), techniques));
    }
    if (folding.forGoal != nullptr) break;
  }
  if (!names.empty()) addNames(program, names);
  return kept;
}

}  // namespace oddsworth::plan
