#include "ir/passes/list_fusion.hpp"

#include <algorithm>
#include <utility>

#include "ir/passes/list_growth.hpp"

namespace oddsworth::passes {
namespace {

// The one `PoolAdd` of a loop over groups that only keeps some of each face, as `filter` does.
const Node* keeperIn(const Node& loop, std::size_t position, const std::vector<std::uint32_t>& uses) {
  if (loop.op != Op::Groups) return nullptr;
  const Region& body = loop.regions[0];
  const Node& again = body.nodes.back();
  const Id kept = body.parameters[firstCarriedParameter(loop) + position];
  const Ids face = part(body.parameters, 0, firstCarriedParameter(loop) - loop.pools());
  const auto add = std::ranges::find_if(body.nodes, [&](const Node& node) {
    return node.op == Op::PoolAdd && node.arguments[0] == kept && part(node.arguments, 2) == face;
  });
  const auto leaves = [&](const Node& node) {
    return isJump(node) && node.label == loop.label && &node != &again;
  };
  const auto isUsedOnce = [&](Id id) { return id < uses.size() && uses[id] == 1; };
  const bool isPlain = add != body.nodes.end() && again.op == Op::Again && again.label == loop.label &&
                       again.arguments[position] == add->results[0] && isUsedOnce(kept) &&
                       isUsedOnce(add->results[0]) && !anyNode(loop, leaves);
  return isPlain ? &*add : nullptr;
}

class ListFuser {
 public:
  ListFuser(Function& function, const EffectTable& effects)
      : function_(function), effects_(effects), uses_(countUses(function)) {}

  bool run() {
    visitRegionsInsideOut(function_.body, [&](Region& region) {
      for (std::size_t at = 0; at < region.nodes.size(); ++at) {
        while (isCounted(region.nodes[at]) && fuse(region.nodes, at)) changed_ = true;
      }
    });
    return changed_;
  }

 private:
  std::size_t usesOf(Id id) const { return id < uses_.size() ? uses_[id] : 0; }

  bool fuse(Nodes& nodes, std::size_t at) {
    const Node& maker = nodes[at];
    for (std::size_t i = 0; i < maker.results.size(); ++i) {
      const Id list = maker.results[i];
      const Id start = maker.arguments[firstCarriedArgument(maker) + i];
      if (usesOf(list) == 0 || !isEmptyList(function_, start)) continue;
      if (joinPools(nodes, at, i)) return true;
      const auto length =
          std::find_if(nodes.begin() + static_cast<std::ptrdiff_t>(at), nodes.end(),
                       [&](const Node& node) { return node.op == Op::Length && node.arguments[0] == list; });
      if (length == nodes.end()) continue;
      const Growth growth(maker, i);
      if (!growth.isPlain()) continue;
      const auto lengthAt = static_cast<std::size_t>(length - nodes.begin());
      if (usesOf(list) == 1) return count(nodes, at, lengthAt, growth);
      if (join(nodes, at, lengthAt, growth)) return true;
    }
    return false;
  }

  // Groups come from high to low in both loops, so the reader's turn can follow the turn that keeps its face.
  bool joinPools(Nodes& nodes, std::size_t at, std::size_t position) {
    const Id pool = nodes[at].results[position];
    const Node* add = keeperIn(nodes[at], position, uses_);
    if (add == nullptr || usesOf(pool) != 1) return false;
    const auto reader =
        std::find_if(nodes.begin() + static_cast<std::ptrdiff_t>(at), nodes.end(), [&](const Node& node) {
          return node.op == Op::Groups && node.pools() == 1 && node.arguments[0] == pool;
        });
    const auto isRead = [&](Id id) { return id != pool && usesOf(id) != 0; };
    if (reader == nodes.end() || std::ranges::any_of(nodes[at].results, isRead)) return false;
    const bool breaks = anyNode(*reader, [&](const Node& node) { return isExitTo(node, reader->label); });
    const auto readerAt = static_cast<std::size_t>(reader - nodes.begin());
    // Reading the first pool any later would force a copy of it at each change on the way.
    const auto changesPools = [](const Node& node) {
      return anyNode(node, [](const Node& inner) {
        return isOneOf(inner.op, {Op::Set, Op::DrawOne, Op::Draw, Op::Call});
      });
    };
    if (breaks || !mayInterleave(nodes, at, readerAt, false) ||
        std::any_of(nodes.begin() + static_cast<std::ptrdiff_t>(at), reader + 1, changesPools))
      return false;

    const Ids given = joined(part(add->arguments, 2), {add->arguments[1]});
    Node loop = std::move(nodes[at]);
    Region& body = loop.regions[0];
    Node again = std::move(body.nodes.back());
    body.nodes.pop_back();
    Builder build(function_, body.nodes, reader->span);
    const Ids state = build.valuesLike(reader->results);
    visitNode(*reader, [&](Node& node) {
      if (node.op == Op::Again && node.label == reader->label) node.op = Op::Exit;
    });
    const auto turn = [&](Builder& inside) {
      return inside.expand(*reader, joined(given, state), kindsOf(function_, state));
    };
    const Ids after = build.when(build.op(Op::Less, {build.whole(0), given.back()}), turn, state);
    build.jump(Op::Again, loop.label, joined(again.arguments, after));
    body.parameters = joined(body.parameters, state);
    loop.arguments = joined(loop.arguments, part(reader->arguments, 1));
    loop.results = joined(loop.results, reader->results);
    uses_[pool] = 0;
    *reader = std::move(loop);
    nodes.erase(nodes.begin() + static_cast<std::ptrdiff_t>(at));
    return true;
  }

  bool count(Nodes& nodes, std::size_t at, std::size_t lengthAt, const Growth& growth) {
    const auto oneMore = [](Builder& build, const Ids& /*item*/, const Ids& state) {
      return Ids{build.op(Op::Add, {state[0], build.whole(1)})};
    };
    uses_[nodes[lengthAt].arguments[0]] = 0;
    Weaver(function_, growth, oneMore)
        .weave(nodes[at], {function_.constant(Kind::Int, 0)}, nodes[lengthAt].results);
    nodes.erase(nodes.begin() + static_cast<std::ptrdiff_t>(lengthAt));
    return true;
  }

  static bool readsItem(const Node& node, Id list, const Node& reader) {
    return node.op == Op::Item && node.arguments[0] == list &&
           node.arguments[1] == reader.regions[0].parameters[0];
  }

  // Whether the loop that builds the list may be moved down to the loop that reads it, past all between them.
  bool mayInterleave(const Nodes& nodes, std::size_t at, std::size_t readerAt, bool breaks) const {
    const Effects maker = effects_.of(function_, nodes[at]);
    Effects later;
    for (std::size_t i = at + 1; i <= readerAt; ++i) later |= effects_.of(function_, nodes[i]);
    const bool isSeen = maker.random || maker.records;
    if (maker.leaves || maker.endless || (isSeen && (later.random || later.records))) return false;
    return !(breaks || later.leaves || later.endless) || !(isSeen || maker.checks);
  }

  bool join(Nodes& nodes, std::size_t at, std::size_t lengthAt, const Growth& growth) {
    const Id list = nodes[lengthAt].arguments[0];
    const Id length = nodes[lengthAt].results[0];
    std::size_t readerAt = lengthAt;
    while (readerAt < nodes.size() &&
           (nodes[readerAt].op != Op::For || nodes[readerAt].arguments[1] != length))
      ++readerAt;
    if (readerAt == nodes.size() || usesOf(length) != 1 ||
        constantOf(function_, nodes[readerAt].arguments[0]) != 1)
      return false;
    const Ids& made = nodes[at].results;
    if (std::any_of(made.begin(), made.end(), [&](Id id) { return id != list && usesOf(id) != 0; }))
      return false;

    const Node& reader = nodes[readerAt];
    std::size_t reads = 0;
    bool breaks = false;
    visitNodes(reader.regions[0], [&](const Node& node) {
      reads += readsItem(node, list, reader) ? 1 : 0;
      breaks |= isExitTo(node, reader.label);
    });
    if (usesOf(list) != 1 + reads || !mayInterleave(nodes, at, readerAt, breaks)) return false;

    uses_[list] = 0;
    Node fused = joinLoops(std::move(nodes[at]), reader, list, growth, breaks);
    nodes[readerAt] = std::move(fused);
    nodes.erase(nodes.begin() + static_cast<std::ptrdiff_t>(lengthAt));
    nodes.erase(nodes.begin() + static_cast<std::ptrdiff_t>(at));
    return true;
  }

  // The state is how many items there have been, and then what the reader carries.
  Ids readOne(Builder& build, const Node& reader, Id list, const Ids& item, const Ids& state) {
    const Ids& parameters = reader.regions[0].parameters;
    const Id number = build.op(Op::Add, {state[0], build.whole(1)});
    Renaming renaming{{parameters[0], number}};
    for (std::size_t i = 1; i < parameters.size(); ++i) renaming[parameters[i]] = state[i];
    Node turn = build.open(Op::Block, {}, build.valuesLike(reader.results));
    turn.regions[0].nodes = reader.regions[0].nodes;
    visitRegionsInsideOut(turn.regions[0], [&](Region& region) {
      std::erase_if(region.nodes, [&](const Node& node) {
        if (!readsItem(node, list, reader)) return false;
        renaming[node.results[0]] = item[node.slot()];
        return true;
      });
      if (Node& last = region.nodes.back(); last.op == Op::Again && last.label == reader.label) {
        last.op = Op::Exit;
        last.label = turn.label;
      }
    });
    renameArguments(turn, renaming);
    const Ids after = joined({number}, turn.results);
    build.add(std::move(turn));
    return after;
  }

  Node joinLoops(Node maker, const Node& reader, Id list, const Growth& growth, bool breaks) {
    Node block{Op::Block, reader.span, {}, reader.results, std::vector<Region>(1), reader.label};
    Builder inside(function_, block.regions[0].nodes, reader.span);
    const Ids carried = breaks ? inside.valuesLike(reader.results) : reader.results;
    const auto update = [&](Builder& build, const Ids& item, const Ids& state) {
      return readOne(build, reader, list, item, state);
    };
    Weaver(function_, growth, update)
        .weave(maker, joined({inside.whole(0)}, part(reader.arguments, 2)),
               joined(inside.values({Kind::Int}), carried));
    if (!breaks) return maker;
    inside.add(std::move(maker));
    inside.jump(Op::Exit, reader.label, carried);
    return block;
  }

  Function& function_;
  const EffectTable& effects_;
  std::vector<std::uint32_t> uses_;
  bool changed_ = false;
};

}  // namespace

bool fuseLists(Program& program) {
  const EffectTable effects(program);
  bool changed = false;
  for (Function& function : program.functions) changed |= ListFuser(function, effects).run();
  return changed;
}

}  // namespace oddsworth::passes
