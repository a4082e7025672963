// Writes the loop of one team. Each turn draws how many of the dice that are left show the next face, and
// gives every reader its turn. The loop ends as soon as no reader has anything left to learn.

#include "engines/plan/face_streams.hpp"

namespace oddsworth::plan {
namespace {

constexpr Slot fewestLimited = 12;

// The lowest face that can add anything, if the reader only counts the dice that pass a test such as `>= 5`.
class LowestCounted {
 public:
  LowestCounted(const Function& function, const Node& reader) : function_(function), reader_(reader) {}

  std::optional<Slot> face() const {
    const Region& body = reader_.regions[0];
    const Node& again = body.nodes.back();
    const auto isPlain = [](const Node& node) { return isPrimitive(node.op) && traitsOf(node.op) == Plain; };
    if (reader_.pools() != 1 || reader_.results.size() != 1 || firstCarriedParameter(reader_) != 2 ||
        again.op != Op::Again || again.label != reader_.label ||
        !std::all_of(body.nodes.data(), &again, isPlain))
      return std::nullopt;
    const Node* sum = maker(again.arguments[0]);
    if (sum == nullptr || sum->op != Op::Add || sum->arguments[0] != body.parameters[2]) return std::nullopt;
    return zeroBelow(sum->arguments[1], deepest);
  }

 private:
  static constexpr int deepest = 4;

  const Node* maker(Id id) const {
    const Nodes& nodes = reader_.regions[0].nodes;
    const auto found =
        std::ranges::find_if(nodes, [&](const Node& node) { return contains(node.results, id); });
    return found == nodes.end() ? nullptr : &*found;
  }

  std::optional<Slot> zeroBelow(Id id, int depth) const {
    const Node* node = maker(id);
    if (node == nullptr || depth == 0) return std::nullopt;
    const Id a = node->arguments.front();
    const Id b = node->arguments.back();
    if (node->op == Op::Multiply || node->op == Op::And)
      return std::max(zeroBelow(a, depth - 1), zeroBelow(b, depth - 1));
    const Id face = reader_.regions[0].parameters[0];
    if (node->op == Op::Equal && a == face) return constantOf(function_, b);
    if (isOneOf(node->op, {Op::Equal, Op::Less, Op::LessEqual}) && b == face) return constantOf(function_, a);
    return std::nullopt;
  }

  const Function& function_;
  const Node& reader_;
};

// For a reader that takes dice until it has as many as it wants, as `highest` does: which of its carried
// values says how many more. It cannot tell that many from any more, and is then done.
std::optional<std::size_t> stillWanted(const Function& function, const Node& reader) {
  if (reader.pools() != 1) return std::nullopt;
  const Region& body = reader.regions[0];
  const Ids carried = part(body.parameters, firstCarriedParameter(reader));
  const Id count = body.parameters[firstCarriedParameter(reader) - 1];
  const Node& taken = body.nodes[0];
  if (taken.op != Op::Min || taken.arguments[0] != count || !contains(carried, taken.arguments[1]) ||
      countUsesIn(body).at(count) != 1)
    return std::nullopt;
  Ids left;
  Ids isMet;
  for (const Node& node : body.nodes) {
    if (node.op == Op::Subtract && node.arguments == Ids{taken.arguments[1], taken.results[0]})
      left = node.results;
    if (node.op == Op::Equal && Ids{node.arguments[0]} == left &&
        constantOf(function, node.arguments[1]) == 0)
      isMet = node.results;
    if (node.op == Op::If && node.arguments == isMet && isExitTo(node.regions[0].nodes[0], reader.label))
      return std::ranges::find(carried, taken.arguments[1]) - carried.begin();
    if (anyNode(node,
                [&](const Node& inner) { return inner.op == Op::Again && inner.label == reader.label; }))
      break;
  }
  return std::nullopt;
}

class FaceLoop {
 public:
  FaceLoop(Function& function, const EffectTable& effects, const Nodes& team,
           const std::unordered_set<Id>& streamed, const UseCounts& uses)
      : function_(function),
        effects_(effects),
        team_(team),
        streamed_(streamed),
        uses_(uses),
        before_(function, made_, team[0].span),
        loop_(before_.open(Op::Groups, {}, {})),
        inside_(before_.into(loop_.regions[0])) {}

  Nodes write() {
    face_ = before_.values(faceKinds(*team_[0].layout));
    for (const Node& member : team_) {
      for (const Id id : member.results) makers_[id] = &member;
      prepare(member);
    }
    for (const Node& member : team_) {
      if (member.op == Op::Groups) visit(member);
    }
    for (const Node& member : team_) visit(member);

    Id finished = inside_.whole(1);
    for (const Id over : awaited_) finished = inside_.op(Op::And, {finished, over});
    jumpIf(inside_, finished, Op::Exit, loop_.label, next_);
    inside_.jump(Op::Again, loop_.label, next_);

    loop_.attribute = PoolsRead(pools_.size());
    loop_.arguments = joined(pools_, starts_);
    loop_.regions[0].parameters = joined(joined(face_, counts_), carried_);
    made_.push_back(std::move(loop_));
    return std::move(made_);
  }

 private:
  // A pool as one turn sees it.
  struct Flow {
    Id count = 0;
    Id exhausted = 0;  // Whether it surely has nothing below this face.
  };

  // Writes what a member needs before the loop starts.
  void prepare(const Node& member) {
    if (member.op == Op::Rolls) {
      Renaming renaming;
      Node shares = copyNode(function_, member, renaming);
      shares.attribute = PlanRole::DescribesDie;
      shares_[member.results[0]] = shares.results[0];
      function_.values[shares.results[0]].name = 0;
      before_.add(std::move(shares));
    } else if (member.op == Op::Draw) {
      const Id deck = member.arguments[0];
      if (!sizes_.contains(deck)) sizes_[deck] = before_.op(Op::PoolSize, {deck});
      before_.add(stopNode(StopKind::CheckDraw, member.span, {member.arguments[1], sizes_[deck]}));
      sizes_[member.results[0]] = before_.op(Op::Subtract, {sizes_[deck], member.arguments[1]});
    }
  }

  // Returns its place among the carried values.
  std::size_t carry(Id start, Id result) {
    starts_.push_back(start);
    carried_.push_back(before_.valuesLike({result})[0]);
    next_.push_back(carried_.back());
    loop_.results.push_back(result);
    return next_.size() - 1;
  }
  std::size_t carry(Id start) { return carry(start, function_.newValue(function_.kind(start))); }

  Flow flowOf(Id pool) {
    if (streamed_.contains(pool)) visit(*makers_.at(pool));
    if (!flows_.contains(pool)) {
      pools_.push_back(pool);
      counts_.push_back(function_.newValue(Kind::Int));
      flows_[pool] = {counts_.back(), inside_.whole(0)};
    }
    return flows_[pool];
  }

  // Members take their turn only when their count is needed, so that counts are added up as they are drawn.
  void visit(const Node& member) {
    if (!visited_.insert(&member).second) return;
    if (member.op == Op::Groups) {
      read(member);
    } else if (member.op == Op::PoolPlus) {
      const Flow a = flowOf(member.arguments[0]);
      const Flow b = flowOf(member.arguments[1]);
      flows_[member.results[0]] = {inside_.op(Op::Add, {a.count, b.count}),
                                   inside_.op(Op::And, {a.exhausted, b.exhausted})};
    } else if (member.op == Op::Rolls) {
      Ids more{flowOf(shares_.at(member.results[0])).count};
      if (enough_.contains(member.results[0])) more.push_back(enough_.at(member.results[0]));
      const Flow rolled = take(member, StopKind::Split, member.arguments[0], more);
      give(member.results[0], rolled);
    } else {
      draw(member);
    }
  }

  Flow take(const Node& source, StopKind kind, Id wanted, const Ids& more) {
    const std::size_t left = carry(wanted);
    const Id count = function_.newValue(Kind::Int);
    inside_.add(stopNode(kind, source.span, joined({carried_[left]}, more), {count}));
    next_[left] = inside_.op(Op::Subtract, {carried_[left], count});
    return {count, inside_.op(Op::Equal, {next_[left], inside_.whole(0)})};
  }

  void draw(const Node& member) {
    const Id deck = member.arguments[0];
    const Id copies = flowOf(deck).count;
    const std::size_t cards = carry(sizes_.at(deck));
    const Flow hand = take(member, StopKind::Deal, member.arguments[1], {copies, carried_[cards]});
    next_[cards] = inside_.op(Op::Subtract, {carried_[cards], copies});
    give(member.results[1], hand);
    const Id rest = member.results[0];
    if (streamed_.contains(rest)) {
      flows_[rest] = {inside_.op(Op::Subtract, {copies, hand.count}), inside_.whole(0)};
    } else {
      gather(rest, deck, {inside_.op(Op::Subtract, {inside_.whole(0), hand.count}), hand.exhausted});
    }
  }

  void give(Id pool, Flow flow) {
    if (streamed_.contains(pool)) {
      flows_[pool] = flow;
      return;
    }
    std::vector<Kind> kinds = kindsOf(function_, face_);
    kinds.push_back(Kind::Int);
    gather(pool, before_.op(Op::MakeList, {}, Kind::List, {}, Layout::of(kinds)), flow);
  }

  void gather(Id pool, Id start, Flow flow) {
    const std::size_t place = carry(start, pool);
    next_[place] = inside_.op(Op::PoolAdd, joined({carried_[place], flow.count}, face_), Kind::List);
    awaited_.push_back(flow.exhausted);
  }

  // A copy of the reader in which each streamed pool that it builds is only the count of the face at hand.
  Node countingCopy(const Node& reader) {
    Renaming renaming;
    Node copy = copyNode(function_, reader, renaming);
    std::unordered_set<Id> counts;
    for (std::size_t i = 0; i < reader.results.size(); ++i) {
      if (streamed_.contains(reader.results[i]))
        counts.merge(poolBuiltBy(function_, copy, i).value().members);
    }
    for (const Id id : counts) function_.values[id] = {Kind::Int};
    const auto adds = [&](const Node& node) {
      return node.op == Op::PoolAdd && counts.contains(node.results[0]);
    };
    expandNodes(function_, copy.regions[0], adds, [](Builder& build, const Node& node) {
      const Id sum = build.op(Op::Add, part(node.arguments, 0, 2));
      build.add({Op::Max, node.span, {sum, build.whole(0)}, node.results});
    });
    return copy;
  }

  // When a roll has no other reader, all the counts that satisfy this one are rolled as one outcome.
  void limitRoll(const Node& reader) {
    const Id pool = reader.arguments[0];
    const auto reads = [&](const Node& member) { return contains(member.arguments, pool); };
    if (!streamed_.contains(pool) || makers_.at(pool)->op != Op::Rolls ||
        std::ranges::count_if(team_, reads) != 1)
      return;
    // With few dice there is little to save, and more for the engine to remember.
    if (constantOf(function_, makers_.at(pool)->arguments[0]).value_or(fewestLimited) < fewestLimited) return;
    const auto wanted = stillWanted(function_, reader);
    if (!wanted) return;
    const Id result = reader.results[*wanted];
    places_[result] = carry(reader.arguments[1 + *wanted], result);
    enough_[pool] = inside_.op(Op::Max, {carried_.back(), inside_.whole(1)});
  }

  void read(const Node& reader) {
    limitRoll(reader);
    Ids given = face_;
    Id total = inside_.whole(0);
    Id exhausted = inside_.whole(1);
    for (const Id pool : part(reader.arguments, 0, poolsRead(reader))) {
      const Flow flow = flowOf(pool);
      given.push_back(flow.count);
      total = inside_.op(Op::Max, {total, flow.count});
      exhausted = inside_.op(Op::And, {exhausted, flow.exhausted});
    }
    std::vector<std::size_t> places;
    Ids unchanged;
    bool matters = !effects_.of(function_, reader).isHarmless();
    for (std::size_t i = 0; i < reader.results.size(); ++i) {
      const Id result = reader.results[i];
      const bool counted = streamed_.contains(result);
      if (!counted && !places_.contains(result))
        places_[result] = carry(reader.arguments[poolsRead(reader) + i], result);
      places.push_back(counted ? 0 : places_.at(result));
      unchanged.push_back(counted ? inside_.whole(0) : carried_[places.back()]);
      matters = matters || (!counted && uses_.contains(result) && uses_.at(result) != 0);
    }
    const std::size_t done = carry(before_.whole(0));
    const Id present = inside_.op(Op::Less, {inside_.whole(0), total});
    const Id runs = inside_.op(Op::And, {present, inside_.op(Op::Not, {carried_[done]})});
    const Ids results = takeTurn(reader, runs, joined(given, unchanged), joined(unchanged, {carried_[done]}));

    next_[done] = results.back();
    if (const auto lowest = LowestCounted(function_, reader).face())
      exhausted =
          inside_.op(Op::Or, {exhausted, inside_.op(Op::LessEqual, {face_[0], inside_.whole(*lowest)})});
    const Id over = inside_.op(Op::Or, {results.back(), exhausted});
    if (matters) awaited_.push_back(over);
    for (std::size_t i = 0; i < reader.results.size(); ++i) {
      if (streamed_.contains(reader.results[i])) {
        flows_[reader.results[i]] = {results[i], over};
      } else {
        next_[places[i]] = results[i];
      }
    }
  }

  // Gives the reader's carried values after one turn, and then whether it is done.
  Ids takeTurn(const Node& reader, Id runs, const Ids& given, const Ids& otherwise) {
    Node copy = countingCopy(reader);
    Region& body = copy.regions[0];
    Renaming renaming;
    for (std::size_t i = 0; i < given.size(); ++i) renaming[body.parameters[i]] = given[i];
    renameArguments(body, renaming);
    visitNodes(body, [&](Node& node) {
      if (!isJump(node) || node.label != copy.label) return;
      node.arguments.push_back(inside_.whole(node.op == Op::Exit ? 1 : 0));
      node.op = Op::Exit;
    });
    Ids results = inside_.valuesLike(otherwise);
    Node turn{Op::If, reader.span, {runs}, results, {{{}, std::move(body.nodes)}, {}}, copy.label};
    inside_.into(turn.regions[1]).jump(Op::Exit, turn.label, otherwise);
    inside_.add(std::move(turn));
    return results;
  }

  Function& function_;
  const EffectTable& effects_;
  const Nodes& team_;
  const std::unordered_set<Id>& streamed_;
  const UseCounts& uses_;
  Nodes made_;
  Builder before_;
  Node loop_;
  Builder inside_;

  Ids face_;
  Ids pools_;
  Ids counts_;
  Ids starts_;
  Ids carried_;
  Ids next_;
  Ids awaited_;
  Renaming shares_;
  Renaming sizes_;
  Renaming enough_;
  std::unordered_map<Id, std::size_t> places_;  // Of each reader's results, among the carried values.
  std::unordered_map<Id, const Node*> makers_;
  std::unordered_map<Id, Flow> flows_;
  std::unordered_set<const Node*> visited_;
};

}  // namespace

Nodes faceLoop(Function& function, const EffectTable& effects, const Nodes& team,
               const std::unordered_set<Id>& streamed, const UseCounts& uses) {
  return FaceLoop(function, effects, team, streamed, uses).write();
}

}  // namespace oddsworth::plan
