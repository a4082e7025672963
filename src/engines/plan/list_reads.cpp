// Small rewrites that put the ways of reading a rolled list into one form.

#include "engines/plan/list_walks.hpp"

namespace oddsworth::plan {
namespace {

void knowLength(const ListFacts& facts, Edits& edits, const Node& length) {
  const Id list = length.arguments[0];
  const Node* maker = facts.origins[list].node;
  if (!facts.rolled.values.contains(list)) return;
  if (maker->op == Op::Sort || maker->op == Op::Reverse) {
    edits.replace(length).add({Op::Length, length.span, maker->arguments, length.results});
  } else if (const Node* addition = facts.steadyAddition(list);
             addition != nullptr && addition->op == Op::Append) {
    Builder build = edits.replace(length);
    define(build, length.results, {turnsOf(build, *maker)});
  }
}

// An item of `zip(a, b)` is an item of one of them.
void unzip(const ListFacts& facts, Edits& edits, const Node& item) {
  const Node* zip = facts.origins.madeBy(item.arguments[0], Op::Zip);
  if (zip == nullptr || !facts.rolled.values.contains(item.arguments[0])) return;
  const Layout* first = facts.layoutOf(zip->arguments[0]);
  const Layout* second = facts.layoutOf(zip->arguments[1]);
  if (first == nullptr && second == nullptr) return;
  const std::size_t split = first != nullptr ? first->stride : zip->layout->stride - second->stride;
  const std::size_t side = item.slot() < split ? 0 : 1;
  edits.replace(item).add({Op::Item,
                           item.span,
                           {zip->arguments[side], item.arguments[1]},
                           item.results,
                           {},
                           0,
                           ItemSlot(item.slot() - side * split)});
}

// `[d6, d6, d8, d8].sorted()` adds each roll to a pool, which `reformPools` takes further.
void poolSortedRolls(const ListFacts& facts, Edits& edits, const Node& sort) {
  const Node* list = facts.origins.madeBy(sort.arguments[0], Op::MakeList);
  if (list == nullptr || list->layout != Layout::ints() || !sort.has(KeySlots(1)) ||
      list->arguments.size() < fewestSortedAsPool || facts.uses(sort.arguments[0]).size() != 1)
    return;
  const auto isFresh = [&](Id id) {
    const Origins::Origin& origin = facts.origins[id];
    return origin.node != nullptr && !origin.isParameter && facts.uses(id).size() == 1 &&
           facts.parent(*origin.node) == facts.parent(*list) && !isLoop(*origin.node);
  };
  if (!std::ranges::all_of(list->arguments, isFresh)) return;
  Builder build = edits.replace(*list);
  Id pool = emptyPool(facts, {Kind::Int});
  for (const Id item : list->arguments)
    pool = build.op(Op::PoolAdd, {pool, build.whole(1), item}, Kind::List);
  build.add({Op::Ranked, list->span, {pool}, list->results, {}, 0, {}, list->layout});
}

// In `sorted_by(x => -x)`, items that tie are the same, so it makes no difference that ties keep their order.
void sortByWholeItem(const ListFacts& facts, Edits& edits, const Node& sort) {
  const Node* addition = sort.has(KeySlots(1)) ? facts.steadyAddition(sort.arguments[0]) : nullptr;
  if (addition == nullptr || addition->arguments.size() != 3) return;
  const Id key = addition->arguments[1];
  const Id item = addition->arguments[2];
  const Node* negation = facts.origins.madeBy(key, Op::Subtract);
  const bool isNegated = negation != nullptr && facts.function.isConstant(negation->arguments[0]) &&
                         negation->arguments[1] == item;
  if (key != item && !isNegated) return;
  Node whole = sort;
  whole.attribute = KeySlots(2);
  edits.replace(sort).add(std::move(whole));
}

// `pool.count(x)` tests every item, but where `x` goes through the faces it is the count of one face.
void countOneFace(const ListFacts& facts, Edits& edits, const Node& sum) {
  const Region& body = sum.regions[0];
  if (sum.results.size() != 1 || body.parameters.size() != 1 || body.nodes.size() < 2) return;
  const Node& test = body.nodes[body.nodes.size() - 2];
  const Id face = body.parameters[0];
  if (test.op != Op::Equal || !isExitTo(body.nodes.back(), sum.label) ||
      body.nodes.back().arguments != test.results || facts.uses(face).size() != 1 ||
      !contains(test.arguments, face))
    return;
  const Id wanted = test.arguments[test.arguments[0] == face ? 1 : 0];
  const Offset sought = facts.offsetOf(wanted);
  const auto isPlain = [](const Node& node) { return traitsOf(node.op) == Plain && isPrimitive(node.op); };
  if (!sought.base || !facts.origins[*sought.base].isParameter ||
      !std::all_of(body.nodes.data(), &test, isPlain))
    return;
  Builder build = edits.replace(sum);
  for (const Node* node = body.nodes.data(); node != &test; ++node) build.add(*node);
  build.add({Op::PoolCount, sum.span, {sum.arguments[0], wanted}, sum.results});
}

}  // namespace

void simplifyListReads(const ListFacts& facts, Edits& edits) {
  visitNodes(facts.function.body, [&](const Node& node) {
    if (node.op == Op::Length) knowLength(facts, edits, node);
    if (node.op == Op::Item) unzip(facts, edits, node);
    if (node.op == Op::Sort) poolSortedRolls(facts, edits, node);
    if (node.op == Op::Sort) sortByWholeItem(facts, edits, node);
    if (node.op == Op::SumBy && !facts.function.isConstant(node.arguments[0]))
      countOneFace(facts, edits, node);
  });
}

}  // namespace oddsworth::plan
