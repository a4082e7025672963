// The functions that roll, apart from dice terms, and the lines that a trace shows for them.

#include <fmt/core.h>

#include "language/compiler/compiler.hpp"
#include "oddsworth/result.hpp"

namespace oddsworth::compiler {

Id Compiler::concat(const Ids& texts) {
  Id all = texts[0];
  for (std::size_t i = 1; i < texts.size(); ++i) all = frame_->listOp(Op::Concat, {all, texts[i]});
  return all;
}

Id Compiler::shown(const Operand& value) {
  return isPool(value.type) && !types_.isUnsettled(value.type) ? library("_listed", {ready(value)}).id()
                                                               : briefOf(value);
}

// Shows the expression being compiled, or the `subject` that it rolled, and its result.
void Compiler::showRoll(const Operand& result, const Operand* subject) {
  show(
      Event::Kind::Roll,
      [&] {
        return concat({subject != nullptr ? textOf(*subject) : frame_->text(sourceOf(frame_->span)),
                       frame_->text(" → "), shown(result)});
      },
      result);
}

Operand Compiler::repeatedly(Call& call, const Bound& bound) {
  const bool sums = call.name == "_sum_of";
  const Operand count = evaluateAs(*bound[0], types_.integer, "the number of `rolls`");
  Builder::Open open = frame_->open(sums ? Op::SumOf : Op::Rolls, count.ids);
  frame_->enter(open);
  Operand each;
  {
    const Scoped quiet(quiet_, true);
    const auto sealed = seal("what `rolls` repeats");
    const Scoped open(frame_->effects.hides, false);
    each = evaluate(*bound[1]);
    if (frame_->effects.hides) {
      reporter_.error(bound[1]->span, "what `rolls` repeats cannot keep a secret of its own",
                      "put the whole roll inside, as in `secretly(1, rolls(5, d6))`");
    }
    if (each.type == types_.dice) {
      each = refuse(bound[1]->span, "a Dice is not rolled yet",
                    fmt::format("write `roll({})`", quote(bound[1]->span)));
    }
    each = sums ? addend(each) : isPool(each.type) ? summed(each) : each;
  }
  const Operand result = gather(open, each);
  showRoll(result);
  return result;
}

Operand Compiler::repeated(Call& call, const Bound& bound) {
  const std::size_t rolls = frame_->rollCount;
  const Operand item = evaluate(
      *bound[0], call.expected != nullptr && isList(call.expected) ? itemOf(call.expected) : nullptr);
  const bool rolled = frame_->rollCount != rolls;
  const Operand count = evaluateAs(*bound[1], types_.integer, "the `count` of `repeated`");
  if (rolled) {
    reporter_.note(call.span,
                   fmt::format("`{}` is rolled once, and that result is repeated", quote(bound[0]->span)),
                   fmt::format("to roll each time, write `rolls({1}, {0})` or `[{0} for i in 1..{1}]`",
                               quote(bound[0]->span), quote(bound[1]->span)));
  }
  return library("_repeated", {ready(item), ready(count)});
}

Operand Compiler::continuous(Call& call, const Bound& bound) {
  for (Argument& argument : call.arguments)
    evaluateAs(argument, types_.real, fmt::format("the argument of `{}`", call.name));
  Ids arguments;
  for (const Argument* argument : bound) arguments.push_back(argument->value->id());
  noteRoll();
  const Op op = call.name == "chance" ? Op::Chance : call.name == "normal" ? Op::Normal : Op::Uniform;
  const Type type = op == Op::Chance ? types_.boolean : types_.real;
  const Operand result{type, frame_->emit(op, std::move(arguments), type->slots)};
  showRoll(result);
  return result;
}

Operand Compiler::draw(Call& call, const Bound& bound) {
  if (!takePlace(*bound[0], call.name)) return abandon(call);
  const Place& place = *bound[0]->place;
  if (isDeck(place.type)) return turnCards(call, bound);
  if (!isPool(place.type)) return abandon(call, "a pool", *bound[0]);
  const bool several = bound[1] != nullptr;
  const Ids count = several ? evaluateAs(*bound[1], types_.integer, "the number to draw").ids : Ids{};
  const Type type = several ? place.type : itemOf(place.type);
  Kinds kinds{Kind::List};
  kinds.insert(kinds.end(), type->slots.begin(), type->slots.end());
  noteRoll();
  const Ids results = frame_->emit(several ? Op::Draw : Op::DrawOne, joined(load(place).ids, count), kinds);
  if (frame_->reachable) frame_->region->nodes.back().layout = layoutOf(place.type);
  store(place, Ids{results[0]});
  // A draw reads the pool, so there must be no note that this change is never used.
  place.root->unreadChange = {};
  const Operand drawn{type, Ids(results.begin() + 1, results.end())};
  showRoll(drawn);
  return drawn;
}

// A test that rolls is tried on all the copies of a face at once, so it is the result that players see.
Operand Compiler::filter(const std::vector<const Node*>& overloads, Call& call) {
  if (!call.arguments.empty() && call.arguments[0].name.empty()) evaluate(call.arguments[0]);
  const std::size_t rolls = frame_->rollCount;
  const Operand kept = callLibrary(overloads, call);
  if (isPool(kept.type) && frame_->rollCount != rolls) showRoll(kept);
  return kept;
}

Operand Compiler::onDice(Call& call, const Bound& bound) {
  const Operand dice = evaluateAs(*bound[0], types_.dice, fmt::format("the argument of `{}`", call.name));
  return call.name == "dice" ? dice : rollNow(dice);
}

Operand Compiler::rollNow(const Operand& dice) {
  const Operand total = library("_roll", {ready(dice)});
  showRoll(total, &dice);
  return total;
}

Operand Compiler::asPool(Argument& argument, Type expectedItem) {
  if (argument.isPending() && argument.node->is(Form::Dice) && argument.node->items.empty()) {
    const Scoped span(frame_->span, argument.span);
    return diceTerm(*argument.node, true);
  }
  const Operand given = evaluate(
      argument, expectedItem != nullptr && expectedItem->form == Shape::Enum ? expectedItem : nullptr);
  if (isPool(given.type) || isUnknown(given)) return given;
  if (isDeck(given.type)) return library("_all_cards", {ready(layersOf(given))});
  if (given.type == types_.dice) {
    const Operand rolled = library("_rolled_dice", {ready(given)});
    showRoll(rolled, &given);
    return rolled;
  }
  if (!isList(given.type)) {
    const Type type = types_.poolOf(given.type);
    return {type, {frame_->pool(type, {joined(given.ids, {frame_->integer(1)})})}};
  }
  const Type item = itemOf(given.type);
  if (item == types_.unknown) return frame_->blank(types_.poolOf(item));
  if (types_.isNumberPool(item)) {
    return refuse(argument.span, "a pool made from a list of pools could hold their totals or all their dice",
                  "write `.map(p => p.sum())` on the list for the totals, or join them with `.plus` in a "
                  "loop for the dice");
  }
  return library("_pool_of", {ready(given)});
}

Operand Compiler::gatherPool(Call& call, const Bound& /*bound*/) {
  const Type expectedItem =
      call.expected != nullptr && isPool(call.expected) ? itemOf(call.expected) : nullptr;
  std::vector<Operand> pools;
  std::vector<std::pair<Type, Span>> found;
  for (Argument& argument : call.arguments) {
    if (!argument.name.empty()) {
      reporter_.error(argument.span, "`pool( )` takes no names",
                      fmt::format("for several copies, use braces: `pool{{{}: {}}}`", argument.name,
                                  quote(argument.span)));
      return unknown();
    }
    pools.push_back(asPool(argument, expectedItem));
    if (isUnknown(pools.back())) return unknown();
    found.emplace_back(itemOf(pools.back().type), argument.span);
  }
  const Type type = types_.poolOf(commonItem(found, "the items of a pool"));
  Operand all = pools.empty() ? frame_->blank(type) : convert(pools[0], type);
  for (std::size_t i = 1; i < pools.size(); ++i)
    all.ids = {frame_->listOp(Op::PoolPlus, {all.id(), convert(pools[i], type).id()})};
  return all;
}

}  // namespace oddsworth::compiler
