#include "engines/plan/list_feed.hpp"

namespace oddsworth::plan {
namespace {

constexpr Slot mostItemsKept = 16;

}  // namespace

std::optional<Feed> Feed::of(const ListFacts& facts, const Walk& walk, std::optional<Excess> excess,
                             std::optional<Id> size, std::vector<Kind> item) {
  const Offset first = facts.offsetOf(walk.loop->arguments[0]);
  if (first.base || !first.isExact() || first.low + walk.ahead < 1) return std::nullopt;
  Feed feed(facts, walk, std::move(item));
  const bool isExact = excess && excess->isExact;
  // A loop that stops short of an end that is not known yet must wait to see whether more items come.
  if (isExact && !size) feed.walk_.ahead = std::max(walk.ahead, -excess->most);
  feed.first_ = first.low;
  feed.size_ = size;
  feed.isBounded_ = !isExact || excess->most + feed.walk_.ahead < 0;
  feed.mayOverrun_ = !excess || excess->most + feed.walk_.ahead > 0;
  // The fault at an index below 1 tells the size.
  if (feed.width() > mostItemsKept || (feed.firstWanted() < 1 && !size)) return std::nullopt;
  visitNode(feed.loop_, [&](Node& node) {
    for (const Walk::Read& read : walk.reads) {
      if (node.results == read.node->results && first.low + read.index.low >= 1) node.op = Op::Item;
    }
  });
  return feed;
}

Ids Feed::blanks(Slot items) const {
  Ids made;
  for (Slot i = 0; i < items; ++i) {
    for (const Kind kind : item_) made.push_back(blank(facts_->function, facts_->interner, kind));
  }
  return made;
}

Ids Feed::start() const {
  return joined(joined({facts_->function.constant(Kind::Int, 0)}, blanks(width() - 1)),
                part(loop_.arguments, 2));
}

// `last` is the position of the last item in the window.
Ids Feed::turn(Builder& build, Id counter, const Ids& carried, const Ids& window, Id last,
               bool isLate) const {
  Function& function = facts_->function;
  Renaming renaming;
  Node copy = turnOf(function, loop_, joined({counter}, carried), renaming);
  std::unordered_map<Id, const Walk::Read*> reads;
  for (const Walk::Read& read : walk_.reads) reads[renaming.at(read.node->results[0])] = &read;
  const auto isRead = [&](const Node& node) {
    return node.results.size() == 1 && reads.contains(node.results[0]);
  };
  expandNodes(function, copy.regions[0], isRead, [&](Builder& here, const Node& node) {
    const Walk::Read& read = *reads.at(node.results[0]);
    const Id index = node.arguments[1];
    if (isLate || node.op == Op::Get) checkIndex(here, index, isLate ? last : size_.value());
    Ids slots;
    for (std::size_t i = read.slot; i < window.size(); i += item_.size()) slots.push_back(window[i]);
    const Id place = !isLate && read.index.isExact()
                         ? here.whole(read.index.low - walk_.back + 1)
                         : addTo(here, here.op(Op::Subtract, {index, last}), width());
    const Id kept = here.op(Op::MakeList, slots, Kind::List, {}, Layout::of({item_[read.slot]}));
    here.add({Op::Item, node.span, {kept, place}, node.results, {}, 0, ItemSlot(0)});
  });
  Ids results = copy.results;
  build.add(std::move(copy));
  return results;
}

Ids Feed::take(Builder& build, Id position, const Ids& item, const Ids& state) const {
  const Ids nothing = blanks(width() - 1);
  const Ids window = joined(part(state, 1, nothing.size()), item);
  const Ids carried = part(state, 1 + nothing.size());
  const auto proceed = [&](Builder& inside) {
    const Id counter = addTo(inside, position, -walk_.ahead);
    const Id high = loop_.arguments[1];
    Id isDue = inside.whole(1);
    if (first_ + walk_.ahead > 1) isDue = inside.op(Op::LessEqual, {inside.whole(first_), counter});
    if (isBounded_) isDue = inside.op(Op::And, {isDue, inside.op(Op::LessEqual, {counter, high})});
    const auto run = [&](Builder& due) { return turn(due, counter, carried, window, position, false); };
    const Ids after = inside.when(isDue, run, joined(carried, {inside.whole(0)}));
    Id hasEnded = after.back();
    if (isBounded_) hasEnded = inside.op(Op::Or, {hasEnded, inside.op(Op::LessEqual, {high, counter})});
    // Items that will never be looked at again must not keep states apart.
    const auto keep = [&](Builder& /*going*/) { return part(window, item_.size()); };
    const Ids kept = inside.when(inside.op(Op::Not, {hasEnded}), keep, nothing);
    return joined(joined({hasEnded}, kept), part(after, 0, carried.size()));
  };
  const bool mayEnd =
      isBounded_ || anyNode(loop_, [&](const Node& node) { return isExitTo(node, loop_.label); });
  return mayEnd ? build.when(build.op(Op::Not, {state[0]}), proceed, state) : proceed(build);
}

void Feed::finish(Builder& build, Id size, const Ids& state) const {
  const std::size_t kept = static_cast<std::size_t>(width() - 1) * item_.size();
  const Ids carried = part(state, 1 + kept);
  if (!mayOverrun_) return define(build, loop_.results, carried);
  const Ids window = joined(blanks(1), part(state, 1, kept));
  const auto lateTurn = [&](Builder& inside, Label label, const Ids& counter, const Ids& soFar) {
    Ids after = turn(inside, counter[0], soFar, window, size, true);
    jumpIf(inside, after.back(), Op::Exit, label, part(after, 0, soFar.size()));
    after.pop_back();
    return after;
  };
  const auto lateTurns = [&](Builder& inside) {
    const Id low = inside.op(Op::Max, {inside.whole(first_), addTo(inside, size, 1 - walk_.ahead)});
    return addLoop(inside, Op::For, {low, loop_.arguments[1]}, {Kind::Int}, carried, lateTurn);
  };
  define(build, loop_.results, build.when(build.op(Op::Not, {state[0]}), lateTurns, carried));
}

}  // namespace oddsworth::plan
