#include "engines/plan/list_walks.hpp"

#include "engines/plan/accumulators.hpp"

namespace oddsworth::plan {
namespace {

// Larger constants are treated as unknown numbers, so that offsets cannot overflow.
constexpr Slot largestOffset = 1 << 30;
constexpr int deepestOffset = 8;

Offset shifted(Offset offset, Slot low, Slot high) {
  return {offset.base, offset.low + low, offset.high + high};
}

// The first item of a constant such as `1..12`.
std::optional<Slot> startOfRange(const List* list) {
  if (list == nullptr || list->layout != Layout::ints() || list->length == 0) return std::nullopt;
  const Slot first = list->slots()[0];
  if (first < -largestOffset || first > largestOffset) return std::nullopt;
  for (std::uint32_t i = 0; i < list->length; ++i) {
    if (list->slots()[i] != first + i) return std::nullopt;
  }
  return first;
}

}  // namespace

ListFacts::ListFacts(Function& given, const EffectTable& table, Interner& home)
    : function(given),
      effects(table),
      interner(home),
      origins(given),
      rolled(given, table),
      uses_(given.values.size()),
      labelled_(given.labels) {
  if (rolled.values.empty()) return;
  for (const Node& node : function.body.nodes) parents_[&node] = nullptr;
  visitNodes(function.body, [&](const Node& node) {
    for (std::size_t i = 0; i < node.arguments.size(); ++i) uses_[node.arguments[i]].push_back({&node, i});
    for (const Region& region : node.regions) {
      labelled_[node.label] = &node;
      for (const Node& inner : region.nodes) parents_[&inner] = &node;
    }
  });
}

bool ListFacts::isBefore(Id id, const Node& node) const {
  const Ids& own = node.regions[0].parameters.empty() ? node.results : node.regions[0].parameters;
  return function.isConstant(id) || origins[id].time <= origins[own[0]].begun;
}

const Node* ListFacts::loopCountedBy(std::optional<Id> id) const {
  if (!id) return nullptr;
  const Origins::Origin& origin = origins[*id];
  return origin.isParameter && origin.position == 0 && origin.node->op == Op::For ? origin.node : nullptr;
}

// The counter of a loop with constant bounds is also just a number between them.
Offset ListFacts::flattened(Offset offset, int depth) const {
  const Node* loop = loopCountedBy(offset.base);
  if (loop == nullptr) return offset;
  const Offset low = offsetOf(loop->arguments[0], depth + 1);
  const Offset high = offsetOf(loop->arguments[1], depth + 1);
  if (low.base || high.base || high.high <= low.low) return offset;
  return {std::nullopt, offset.low + low.low, offset.high + high.high};
}

Offset ListFacts::offsetOf(Id id, int depth) const {
  const Offset itself{id};
  if (const auto known = constantOf(function, id))
    return *known < -largestOffset || *known > largestOffset ? itself : Offset{std::nullopt, *known, *known};
  const Node* node = origins[id].node;
  if (node == nullptr || depth > deepestOffset) return itself;
  if (loopCountedBy(id) != nullptr) {
    const Offset low = offsetOf(node->arguments[0], depth + 1);
    const Offset high = offsetOf(node->arguments[1], depth + 1);
    const bool slides = low.base == high.base && loopCountedBy(low.base) != nullptr && low.low < high.high;
    return slides ? Offset{low.base, low.low, high.high} : itself;
  }
  if (node->op == Op::Item) {
    const auto first = startOfRange(constantList(function, node->arguments[0]));
    return first ? shifted(offsetOf(node->arguments[1], depth + 1), *first - 1, *first - 1) : itself;
  }
  if (node->op != Op::Add && node->op != Op::Subtract) return itself;
  Offset a = offsetOf(node->arguments[0], depth + 1);
  Offset b = offsetOf(node->arguments[1], depth + 1);
  if (node->op == Op::Add && (!a.base || (b.base && origins[*a.base].time > origins[*b.base].time)))
    std::swap(a, b);
  if (node->op == Op::Subtract && a.base == b.base) a.base = b.base = std::nullopt;
  if (a.base) b = flattened(b, depth);
  if (b.base) return itself;
  return node->op == Op::Add ? shifted(a, b.low, b.high) : shifted(a, -b.high, -b.low);
}

ListFacts::Uses ListFacts::walksThrough(Id list) const {
  Uses found;
  std::unordered_map<const Node*, std::size_t> places;
  for (const Use& use : uses(list)) {
    const bool looksUp = use.node->op == Op::Get || use.node->op == Op::Item;
    const Offset index = looksUp ? offsetOf(use.node->arguments[1]) : Offset{};
    const Node* loop = loopCountedBy(index.base);
    if (loop == nullptr || !isBefore(list, *loop)) {
      found.others.push_back(use);
      continue;
    }
    const auto [place, isNew] = places.try_emplace(loop, found.walks.size());
    if (isNew) found.walks.push_back({loop, {}, index.low, index.high});
    Walk& walk = found.walks[place->second];
    walk.reads.push_back({use.node, index, use.node->slot()});
    walk.back = std::min(walk.back, index.low);
    walk.ahead = std::max(walk.ahead, index.high);
  }
  return found;
}

// The earliest list or pool that must have as many items, and whether it is a pool.
std::pair<Id, bool> ListFacts::rootOf(Id id, bool isPool) const {
  for (const Node* node = origins[id].node; node != nullptr && !origins[id].isParameter;
       node = origins[id].node) {
    if (isPool ? node->op != Op::Map : !isOneOf(node->op, {Op::Sort, Op::Reverse, Op::Ranked})) break;
    isPool = isPool || node->op == Op::Ranked;
    id = node->arguments[0];
  }
  return {id, isPool};
}

std::optional<Slot> ListFacts::fixedSize(Id pool, int depth) const {
  const Id root = rootOf(pool, true).first;
  if (const Node* rolls = origins.madeBy(root, Op::Rolls); rolls != nullptr && !mayRefuse(function, *rolls))
    return constantOf(function, rolls->arguments[0]);
  const Node* plus = origins.madeBy(root, Op::PoolPlus);
  if (plus == nullptr || depth > deepestOffset) return std::nullopt;
  const auto a = fixedSize(plus->arguments[0], depth + 1);
  const auto b = fixedSize(plus->arguments[1], depth + 1);
  return a && b ? std::optional(*a + *b) : std::nullopt;
}

std::optional<Excess> ListFacts::excessOf(Id number, Id list, int depth) const {
  const Offset given = offsetOf(number);
  if (!given.isExact() || depth > deepestOffset) return std::nullopt;
  const auto root = rootOf(list, false);
  if (const auto size = root.second && !given.base ? fixedSize(root.first, 0) : std::nullopt)
    return Excess{given.low - *size};
  // A size that is worked out as less than 0 is really 0, and there is then no item to miss.
  const auto beyond = [&](Id size, Slot less) -> std::optional<Excess> {
    const Offset own = offsetOf(size);
    if (own.base != given.base || !own.isExact()) return std::nullopt;
    return Excess{given.low - own.low + less};
  };
  const Node* maker = origins[root.first].node;
  if (root.second && maker != nullptr && isOneOf(maker->op, {Op::Rolls, Op::Draw}) &&
      maker->results.back() == root.first) {
    if (const auto found = beyond(maker->arguments.back(), 0)) return found;
    const Node* count = origins.madeBy(maker->arguments.back(), Op::Max);
    if (count != nullptr && constantOf(function, count->arguments[0]) == 0) {
      if (const auto found = beyond(count->arguments[1], 0)) return found;
    }
  } else if (!root.second && steadyAddition(root.first) != nullptr) {
    const Offset low = offsetOf(maker->arguments[0]);
    if (const auto found = beyond(maker->arguments[1], low.low - 1); found && !low.base && low.isExact())
      return found;
  }
  const Node* node = given.base && !origins[*given.base].isParameter ? origins[*given.base].node : nullptr;
  if (node == nullptr) return std::nullopt;
  if (node->op == Op::Length || node->op == Op::PoolSize) {
    const bool isOwn = rootOf(node->arguments[0], node->op == Op::PoolSize) == root;
    return isOwn ? std::optional(Excess{given.low}) : std::nullopt;
  }
  if (node->op != Op::Min && node->op != Op::Max) return std::nullopt;
  const auto b = excessOf(node->arguments[1], list, depth + 1);
  if (node->op == Op::Max) {
    if (constantOf(function, node->arguments[0]) != 0 || !b || b->most > 0) return std::nullopt;
    return Excess{given.low, b->isExact && b->most == 0};
  }
  const auto a = excessOf(node->arguments[0], list, depth + 1);
  if (!a && !b) return std::nullopt;
  if (!a || !b) return Excess{(a ? a : b)->most + given.low, false};
  return Excess{std::min(a->most, b->most) + given.low, a->isExact && b->isExact};
}

const Layout* ListFacts::layoutOf(Id list) const {
  const Origins::Origin& origin = origins[list];
  const Layout* layout = nullptr;
  if (const List* known = constantList(function, list)) {
    layout = known->layout;
  } else if (origin.node == nullptr || origin.isParameter) {
    return nullptr;
  } else if (isOneOf(origin.node->op, {Op::Sort, Op::Reverse})) {
    return layoutOf(origin.node->arguments[0]);
  } else if (isBuiltBy(function, *origin.node, origin.position)) {
    return layoutOf(origin.node->arguments[firstCarriedArgument(*origin.node) + origin.position]);
  } else if (isOneOf(origin.node->op, {Op::Ranked, Op::Zip, Op::MakeList})) {
    layout = origin.node->layout;
  } else if (origin.node->op == Op::Range) {
    layout = Layout::ints();
  }
  return layout != nullptr && layout->stride != 0 ? layout : nullptr;
}

const Node* ListFacts::steadyAddition(Id result) const {
  const Node* loop = origins.madeBy(result, Op::For);
  const std::size_t position = origins[result].position;
  if (loop == nullptr || !isBuiltBy(function, *loop, position)) return nullptr;
  const Region& body = loop->regions[0];
  const Node& again = body.nodes.back();
  const Id soFar = body.parameters[1 + position];
  if (again.op != Op::Again || again.label != loop->label || origins.jumpsTo(loop->label).size() != 1 ||
      uses(soFar).size() != 1)
    return nullptr;
  const auto [addition, place] = uses(soFar)[0];
  const bool addsOne = addition->op == Op::Append ||
                       (addition->op == Op::PoolAdd && constantOf(function, addition->arguments[1]) == 1);
  const bool isSteady = addsOne && place == 0 && addition->results[0] == again.arguments[position] &&
                        uses(addition->results[0]).size() == 1;
  return isSteady ? addition : nullptr;
}

bool ListFacts::visitsEachItem(const Walk& walk, Id list) const {
  const auto excess = excessOf(walk.loop->arguments[1], list);
  const auto isAtCounter = [&](const Walk::Read& read) { return read.node->arguments[1] == walk.counter(); };
  return constantOf(function, walk.loop->arguments[0]) == 1 && excess && excess->isExact &&
         excess->most == 0 && uses(walk.counter()).size() == walk.reads.size() &&
         std::ranges::all_of(walk.reads, isAtCounter);
}

bool ListFacts::commutes(const Node& loop) const {
  std::unordered_set<Id> assumed;
  return commutes(loop, assumed);
}

bool ListFacts::commutes(const Node& loop, std::unordered_set<Id>& assumed) const {
  // A look-up at the counter is taken to be in range. The caller sees to that.
  Node safe = loop;
  std::vector<const Node*> breaks;
  std::unordered_set<Label> inside;
  visitNodes(safe.regions[0], [&](Node& node) {
    if (node.op == Op::Get && loop.op == Op::For && node.arguments[1] == loop.regions[0].parameters[0]) {
      const auto excess = excessOf(loop.arguments[1], node.arguments[0]);
      if (excess && excess->most <= 0 && constantOf(function, loop.arguments[0]) >= 1) node.op = Op::Item;
    }
    if (!node.regions.empty()) inside.insert(node.label);
    if (isJump(node) && !inside.contains(node.label) && (node.op == Op::Exit || node.label != loop.label))
      breaks.push_back(&node);
  });
  // Whichever turn breaks off, it must be for the same end, and with no fault that the order could hide.
  const Effects own = effects.of(function, safe);
  const auto isSameEnd = [&](const Node* jump) {
    return jump->op == breaks[0]->op && jump->label == breaks[0]->label &&
           jump->arguments == breaks[0]->arguments &&
           std::ranges::all_of(jump->arguments, [&](Id id) { return isBefore(id, loop); });
  };
  if (own.records || own.chooses || (own.checks && own.endless) || !std::ranges::all_of(breaks, isSameEnd) ||
      (!breaks.empty() && (own.checks || own.endless)))
    return false;

  const Accumulators accumulators(loop);
  for (std::size_t i = 0; i < carriedCount(loop); ++i) {
    const Id start = loop.arguments[firstCarriedArgument(loop) + i];
    const Id parameter = loop.regions[0].parameters[firstCarriedParameter(loop) + i];
    const auto keepsStart = [&](const Node* jump) {
      return jump->op == Op::Exit || jump->arguments[i] == start;
    };
    if (uses(parameter).empty() && std::ranges::all_of(origins.jumpsTo(loop.label), keepsStart)) continue;
    const auto gathersBy = [&](Op op) {
      const auto adds = [&](const Node& node, std::size_t position) {
        if (op == Op::Add) return Accumulators::addsInts(node, position);
        return node.op == op && (familyOf(op) == OpFamily::Int || position == 0) &&
               (op != Op::PoolAdd || constantOf(function, node.arguments[1]) >= 0);
      };
      return accumulators.ofCarried(i, adds).has_value() &&
             (op != Op::Append || isUnordered(loop.results[i], nullptr, assumed));
    };
    const auto ways = {Op::Add, Op::Max, Op::Min, Op::And, Op::Or, Op::PoolAdd, Op::Append};
    if (std::ranges::none_of(ways, gathersBy)) return false;
  }
  return true;
}

std::optional<Ids> ListFacts::passedOn(Use use) const {
  const Node& node = *use.node;
  const Node* to = isJump(node) ? target(node) : &node;
  if (to == nullptr || !(isLoop(*to) || (isBranching(*to) && to != &node))) return std::nullopt;
  if (node.op == Op::Exit) return Ids{to->results[use.position]};
  const std::size_t first = isLoop(node) ? firstCarriedArgument(node) : 0;
  if (use.position < first) return std::nullopt;
  Ids next{to->regions[0].parameters[firstCarriedParameter(*to) + use.position - first]};
  if (isCounted(*to)) next.push_back(to->results[use.position - first]);
  return next;
}

bool ListFacts::isUnordered(Id list, const Layout* layout) const {
  std::unordered_set<Id> assumed;
  return isUnordered(list, layout, assumed);
}

bool ListFacts::isUnordered(Id list, const Layout* layout, std::unordered_set<Id>& assumed) const {
  if (!assumed.insert(list).second) return true;
  if (layout == nullptr) layout = layoutOf(list);
  const Uses found = walksThrough(list);
  const auto isAlsoUnordered = [&](Id id) { return isUnordered(id, layout, assumed); };
  const auto ignoresOrder = [&](const Use& use) {
    const Node& node = *use.node;
    if (const auto next = passedOn(use)) return std::ranges::all_of(*next, isAlsoUnordered);
    if (node.op == Op::Reverse || isExtendedBy(use)) return isAlsoUnordered(node.results[0]);
    if (node.op != Op::Sort) return node.op == Op::Length;
    // Items that tie keep their order, so they must be the same.
    return (layout != nullptr && node.has(KeySlots(layout->stride))) || isAlsoUnordered(node.results[0]);
  };
  return std::ranges::all_of(found.others, ignoresOrder) &&
         std::ranges::all_of(found.walks, [&](const Walk& walk) {
           return visitsEachItem(walk, list) && commutes(*walk.loop, assumed);
         });
}

bool Edits::apply() {
  if (replacements_.empty() && followers_.empty()) return false;
  replaceNodes(function_.body, replacements_);
  renameArguments(function_.body, renaming_);
  if (followers_.empty()) return true;
  visitRegionsInsideOut(function_.body, [&](Region& region) {
    Nodes old = std::exchange(region.nodes, {});
    const auto follow = [&](const Ids& defined) {
      for (const Id id : defined) {
        if (auto found = followers_.extract(id))
          insertNodes(region.nodes, region.nodes.size(), found.mapped());
      }
    };
    follow(region.parameters);
    for (Node& node : old) follow(Ids(region.nodes.emplace_back(std::move(node)).results));
  });
  return true;
}

bool editLists(Program& program, const std::function<void(const ListFacts&, Edits&)>& plan) {
  const EffectTable effects(program);
  Interner& interner = addInterner(program);
  bool changed = false;
  for (Function& function : program.functions) {
    const ListFacts facts(function, effects, interner);
    if (facts.rolled.values.empty()) continue;
    Edits edits(function);
    plan(facts, edits);
    changed |= edits.apply();
  }
  return changed;
}

void define(Builder& build, const Ids& results, const Ids& values) {
  Node block = build.open(Op::Block, {}, results);
  build.into(block.regions[0]).jump(Op::Exit, block.label, values);
  build.add(std::move(block));
}

Id addTo(Builder& build, Id number, Slot more) {
  return more == 0 ? number : build.op(Op::Add, {number, build.whole(more)});
}

Id checkIndex(Builder& build, Id index, Id size) {
  return build.op(Op::Get, {build.op(Op::Range, {build.whole(1), size}, Kind::List), index}, Kind::Int,
                  ItemSlot(0));
}

Id turnsOf(Builder& build, const Node& loop) {
  const Id turns = build.op(Op::Subtract, {loop.arguments[1], addTo(build, loop.arguments[0], -1)});
  return build.op(Op::Max, {build.whole(0), turns});
}

const Layout* poolLayout(std::vector<Kind> item) {
  item.push_back(Kind::Int);
  return Layout::of(item);
}

Id emptyPool(const ListFacts& facts, std::vector<Kind> item) {
  return facts.function.constant(Kind::List,
                                 fromList(facts.interner.intern(poolLayout(std::move(item)), nullptr, 0)));
}

Id Mirrors::make(Id pool, const Layout* item, Span span) {
  if (const auto known = find(pool)) return *known;
  Builder build = edits_.after(pool, span);
  const auto mirror = [&](Id given) {
    Node map = build.open(Op::Map, {given}, build.valuesLike({pool}));
    map.layout = poolLayout(item->kinds);
    Ids face = map.regions[0].parameters = build.values(item->kinds);
    Builder inside = build.into(map.regions[0]);
    for (Id& slot : face) slot = mirrored(inside, slot);
    inside.jump(Op::Exit, map.label, face);
    const Id result = map.results[0];
    build.add(std::move(map));
    return result;
  };
  // Its other readers get the image's image. Then the first map has the pool to itself, and joins the roll.
  const Id image = made_[pool] = mirror(pool);
  edits_.rename(pool, mirror(image));
  return image;
}

Node turnOf(Function& function, const Node& loop, const Ids& parameters, Renaming& renaming) {
  const Ids& own = loop.regions[0].parameters;
  for (std::size_t i = 0; i < own.size(); ++i) renaming[own[i]] = parameters[i];
  Node turn =
      copyNode(function, {Op::Block, loop.span, {}, loop.results, {{{}, loop.regions[0].nodes}}, loop.label},
               renaming);
  turn.results.push_back(function.newValue(Kind::Int));
  visitNode(turn, [&](Node& node) {
    if (!isJump(node) || node.label != turn.label) return;
    node.arguments.push_back(function.constant(Kind::Int, node.op == Op::Exit ? 1 : 0));
    node.op = Op::Exit;
  });
  return turn;
}

Node yieldingItems(Function& function, const Node& loop, const Node& addition) {
  const Ids item = part(addition.arguments, addition.op == Op::Append ? 1 : 2);
  Node copy = loop;
  Region& body = copy.regions[0];
  std::erase_if(body.nodes, [&](const Node& node) { return node.results == addition.results; });
  body.parameters.resize(1);
  body.nodes.back().arguments = item;
  copy.results = Builder(function, body.nodes, loop.span).valuesLike(item);
  return copy;
}

bool onlyAddsUp(const ListFacts& facts, const Node& loop) {
  const Accumulators accumulators(loop);
  for (std::size_t i = 0; i < loop.results.size(); ++i) {
    if (!accumulators.ofCarried(i, Accumulators::addsInts)) return false;
  }
  return !loop.results.empty() && !facts.effects.of(facts.function, loop).isBarrier() &&
         !anyNode(loop, [&](const Node& node) { return isExitTo(node, loop.label); });
}

}  // namespace oddsworth::plan
