#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "language/compiler/compiler.hpp"
#include "support/values/arithmetic.hpp"

namespace oddsworth::compiler {
namespace {

constexpr auto mathFunctions = std::to_array<std::pair<std::string_view, MathFunction>>({
    {"sqrt", MathFunction::Sqrt},
    {"exp", MathFunction::Exp},
    {"ln", MathFunction::Ln},
    {"sin", MathFunction::Sin},
    {"cos", MathFunction::Cos},
    {"normal_cdf", MathFunction::NormalCdf},
    {"normal_quantile", MathFunction::NormalQuantile},
});

}  // namespace

const std::vector<Compiler::Intrinsic>& Compiler::intrinsics() {
  static const std::vector<Intrinsic> all = [] {
    std::vector<Intrinsic> made;
    const auto add = [&](std::initializer_list<std::string_view> names, auto lower,
                         const std::vector<Formal>& formals) {
      for (const std::string_view name : names) made.push_back({name, lower, formals});
    };
    add({"min", "max"}, &Compiler::extreme, {});
    add({"abs", "floor", "ceil", "round"}, &Compiler::numeric, {{"x"}});
    for (const auto& [name, function] : mathFunctions) add({name}, &Compiler::numeric, {{"x"}});
    add({"hypot"}, &Compiler::numeric, {{"x"}, {"y"}});
    add({"clamp"}, &Compiler::numeric, {{"x"}, {"low"}, {"high"}});
    add({"size", "sum"}, &Compiler::onItems, {{"items"}});
    add({"count"}, &Compiler::onItems, {{"items"}, {"test"}});
    add({"map"}, &Compiler::onItems, {{"items"}, {"f"}});
    add({"add"}, &Compiler::addItem, {{"items"}, {"item"}});
    add({"reversed", "indices", "sorted"}, &Compiler::onList, {{"list"}});
    add({"zip"}, &Compiler::onList, {{"a"}, {"b"}});
    add({"ranked"}, &Compiler::onPool, {{"pool"}});
    add({"plus"}, &Compiler::onPool, {{"pool"}, {"other"}});
    add({"groups"}, &Compiler::groups, {});
    add({"with"}, &Compiler::with, {});
    add({"pool"}, &Compiler::gatherPool, {});
    add({"rolls", "_sum_of"}, &Compiler::repeatedly, {{"count"}, {"roll"}});
    add({"repeated"}, &Compiler::repeated, {{"item"}, {"count"}});
    add({"chance"}, &Compiler::continuous, {{"p"}});
    add({"normal"}, &Compiler::continuous, {{"mean"}, {"sd"}});
    add({"uniform"}, &Compiler::continuous, {{"low"}, {"high"}});
    add({"draw"}, &Compiler::draw, {{"pool"}, {"count", true}});
    add({"shuffled"}, &Compiler::shuffled, {{"items"}});
    add({"deck"}, &Compiler::makeDeck, {{"cards", true}});
    add({"peek", "draw_bottom"}, &Compiler::turnCards, {{"deck"}, {"count", true}});
    add({"put_on_top", "put_on_bottom"}, &Compiler::restack, {{"deck"}, {"cards"}});
    add({"shuffle"}, &Compiler::restack, {{"deck"}});
    add({"dice", "roll"}, &Compiler::onDice, {{"dice"}});
    add({"note"}, &Compiler::note, {{"text"}});
    add({"verdict", "headline", "tabulate", "rate_by", "draw_board", "draw_terrain", "draw_token"},
        &Compiler::display, {});
    add({"choose"}, &Compiler::choose, {{"options", true}, {"name", true}, {"by", true}, {"default", true}});
    add({"win"}, &Compiler::win, {{"players"}});
    add({"win_by"}, &Compiler::win, {{"scores"}});
    add({"secretly"}, &Compiler::conceal, {{"who"}, {"what"}});
    add({"together"}, &Compiler::conceal, {{"what"}});
    add({"show"}, &Compiler::showPlayers, {{"what"}, {"to", true}});
    add({"load"}, &Compiler::loadTable,
        {{"struct"}, {"file"}, {"sheet", true}, {"lenient", true}, {"headings", true}, {"ignore", true}});
    add({"_fail",       "_blank",   "_empty",   "_with",  "_without",     "_key",     "_below",
         "_same",       "_ordinal", "_letters", "_text",  "_terms",       "_bonus",   "_roll_one",
         "_sort_pairs", "_name_of", "_brief",   "_order", "_without_key", "_kinds_in"},
        &Compiler::internal, {});
    return made;
  }();
  return all;
}

const Compiler::Intrinsic* Compiler::findIntrinsic(std::string_view name) const {
  for (const Intrinsic& intrinsic : intrinsics()) {
    if (intrinsic.name == name) return &intrinsic;
  }
  return nullptr;
}

std::vector<std::string> Compiler::intrinsicNames() const {
  std::vector<std::string> names;
  for (const Intrinsic& intrinsic : intrinsics()) {
    if (intrinsic.name[0] != '_') names.emplace_back(intrinsic.name);
  }
  return names;
}

Operand Compiler::callIntrinsic(const Intrinsic& intrinsic, Call& call) {
  if (intrinsic.formals.empty()) return (this->*intrinsic.lower)(call, {});
  const std::optional<Bound> bound = bindArguments(call, intrinsic.formals);
  return bound ? (this->*intrinsic.lower)(call, *bound) : abandon(call);
}

Operand Compiler::extreme(Call& call, const Bound& /*bound*/) {
  std::vector<Argument>& arguments = call.arguments;
  const bool named =
      std::any_of(arguments.begin(), arguments.end(), [](const Argument& one) { return !one.name.empty(); });
  if (arguments.size() < 2 || named) return callLibrary(files_.library(call.name), call);

  const bool highest = call.name == "max";
  const Type first = evaluate(arguments[0]).type;
  if (call.isMethod && isPool(first)) {
    const std::string pool = quote(arguments[0].span);
    const std::string other = quote(arguments[1].span);
    refuse(call.span, fmt::format("`{}` here could work on the pool's total or on its dice", call.name),
           fmt::format("write `{0}.sum().{1}({2})` for the total, `{0}.{3}({2})` to keep dice, or "
                       "`{0}.{1}(default: {2})`",
                       pool, call.name, other, highest ? "highest" : "lowest"));
    return abandon(call);
  }
  std::vector<Operand> values;
  std::vector<std::pair<Type, Span>> found;
  for (Argument& argument : arguments) {
    const Operand& given = evaluatePresent(argument, first->form == Shape::Enum ? first : nullptr);
    if (isUnknown(given)) return abandon(call);
    values.push_back(types_.isNumber(given.type) ? addend(given) : given);
    found.emplace_back(values.back().type, argument.span);
  }
  const Type type = commonItem(found, fmt::format("the arguments of `{}`", call.name));
  Operand best = convert(values[0], type);
  for (std::size_t i = 1; i < values.size(); ++i) {
    const Operand next = convert(values[i], type);
    if (type == types_.real) {
      best.ids = {frame_->realOp(highest ? Op::RealMax : Op::RealMin, {best.id(), next.id()})};
    } else if (type->slots == Kinds{Kind::Int}) {
      best.ids = {frame_->intOp(highest ? Op::Max : Op::Min, {best.id(), next.id()})};
    } else {
      const Id better = highest ? ranksBelow(best, next, call.span) : ranksBelow(next, best, call.span);
      for (std::size_t k = 0; k < best.ids.size(); ++k) {
        best.ids[k] = frame_->primitive(Op::Select, {better, next.ids[k], best.ids[k]}, type->slots[k]);
      }
    }
  }
  return best;
}

Operand Compiler::numeric(Call& call, const Bound& bound) {
  Frame& frame = *frame_;
  Type type = types_.integer;
  for (Argument& argument : call.arguments) {
    argument.value =
        number(evaluate(argument), argument.span, fmt::format("the argument of `{}`", call.name));
    if (isUnknown(*argument.value)) return abandon(call);
    type = types_.widest(type, argument.value->type);
  }
  const auto math =
      std::ranges::find_if(mathFunctions, [&](const auto& each) { return each.first == call.name; });
  if (math != mathFunctions.end() || call.name == "hypot") type = types_.real;
  const bool whole = type == types_.integer;
  Ids x;
  for (const Argument* argument : bound) x.push_back(convert(*argument->value, type).id());

  if (math != mathFunctions.end()) return {type, {frame.realOp(Op::Math, x, math->second)}};
  if (call.name == "hypot") return {type, {frame.realOp(Op::Hypot, x)}};
  if (call.name == "abs") return {type, {frame.primitive(whole ? Op::Abs : Op::RealAbs, x, type->slots[0])}};
  if (call.name == "clamp") {
    require(frame.intOp(whole ? Op::LessEqual : Op::RealLessEqual, {x[1], x[2]}),
            "the low end of `clamp` is above its high end", "it is `clamp(x, low, high)`");
    const Id raised = frame.primitive(whole ? Op::Max : Op::RealMax, {x[0], x[1]}, type->slots[0]);
    return {type, {frame.primitive(whole ? Op::Min : Op::RealMin, {raised, x[2]}, type->slots[0])}};
  }
  if (whole) return {type, x};
  const Op rounding = call.name == "floor" ? Op::Floor : call.name == "ceil" ? Op::Ceil : Op::Round;
  return {types_.integer, {frame.intOp(rounding, x)}};
}

Operand Compiler::onItems(Call& call, const Bound& bound) {
  Frame& frame = *frame_;
  const Operand items = call.name == "size" ? evaluateToMeasure(*bound[0]) : evaluatePresent(*bound[0]);
  if (isDictionary(items.type) && call.name == "size") return {types_.integer, {keyCount(items)}};
  if (items.type == types_.dice && call.name == "size") return library("_dice_count", {ready(items)});
  if (isDeck(items.type) && call.name == "size") return library("_card_count", {ready(layersOf(items))});
  if (!hasItems(items.type)) return abandon(call, "a list or a pool", *bound[0]);
  const Type item = itemOf(items.type);
  if (call.name == "size")
    return {types_.integer, {frame.intOp(isPool(items.type) ? Op::PoolSize : Op::Length, items.ids)}};
  if (call.name == "sum") {
    if (types_.total(item) != nullptr) return sum(items);
    return refuse(call.span, fmt::format("`sum` needs numbers, but this is {}", phrase(items.type)),
                  isMaybe(item) ? "give each a fallback first, with `.map(x => x or 0)`"
                                : "turn each item into a number first, with `.map(x => ...)`");
  }

  Argument& given = *bound[1];
  const bool counts = call.name == "count";
  const Callable* function = counts ? asTest(given, item) : takeFunction(given, call.name);
  if (function == nullptr || item == types_.unknown) return unknown();
  const auto each = [&](const Operand& one) {
    const Operand result = applyTo(*function, one, call.name);
    if (counts) return Operand{types_.integer, {asCondition(result, given.span)}};
    return isPool(result.type) ? summed(result) : result;
  };
  if (isPool(items.type)) return overPool(counts ? Op::SumBy : Op::Map, items, each);
  if (!counts) return callAs("_map", call.name, {ready(items), ready(function)});
  return frame.foldItems(items, types_.integer, [&](const Operand& one, const Ids& total) {
    return Ids{frame.intOp(Op::Add, {total[0], each(one).id()})};
  });
}

Operand Compiler::onList(Call& call, const Bound& bound) {
  Frame& frame = *frame_;
  for (Argument& argument : call.arguments) {
    if (!isList((call.name == "indices" ? evaluateToMeasure(argument) : evaluatePresent(argument)).type))
      return abandon(call, "a list", argument);
  }
  const Operand& items = *bound[0]->value;
  const Type item = itemOf(items.type);
  if (call.name == "reversed") return {items.type, {frame.listOp(Op::Reverse, items.ids)}};
  if (call.name == "indices") {
    return {types_.listOf(types_.integer),
            {frame.listOp(Op::Range, {frame.integer(1), frame.intOp(Op::Length, items.ids)})}};
  }
  if (call.name == "zip") {
    const Type pair = types_.compose(Shape::Tuple, {item, itemOf(bound[1]->value->type)});
    if (pair == types_.unknown) return unknown();
    const Type type = types_.listOf(pair);
    return {type, {frame.listOp(Op::Zip, {items.id(), bound[1]->value->id()}, layoutOf(type))}};
  }
  if (types_.summed(item) != item) return library("_sorted_by_total", {ready(items)});
  if (!checkOrdered(item, call.span)) return unknown();
  return {items.type, {frame.primitive(Op::Sort, items.ids, Kind::List, ir::KeySlots(item->slots.size()))}};
}

Operand Compiler::onPool(Call& call, const Bound& bound) {
  Ids pools;
  const Type group = groupSources(call, pools);
  if (group == types_.unknown) return abandon(call);
  if (bound.size() == 2) return {types_.poolOf(group->parts[0]), {frame_->listOp(Op::PoolPlus, pools)}};
  const Type type = types_.listOf(group->parts[0]);
  return {type, {frame_->listOp(Op::Ranked, pools, layoutOf(type))}};
}

Operand Compiler::addItem(Call& call, const Bound& bound) {
  if (!takePlace(*bound[0], call.name)) return abandon(call);
  Place& place = *bound[0]->place;
  if (!hasItems(place.type)) return abandon(call, "a list or a pool", *bound[0]);
  const Type given = evaluate(*bound[1], itemOf(place.type)).type;
  if (!(isPool(place.type) && types_.isNumberPool(given)))
    settle(place, types_.compose(place.type->form, {given}));
  const Operand item = asItem(*bound[1], place.type, call.name);
  const bool wasRead = place.root->wasRead;
  const Id before = load(place).id();
  place.root->wasRead = wasRead;
  store(place,
        Ids{isPool(place.type) ? frame_->listOp(Op::PoolAdd, joined({before, frame_->integer(1)}, item.ids))
                               : frame_->listOp(Op::Append, joined({before}, item.ids))});
  return nothing();
}

Operand Compiler::groups(Call& call, const Bound& /*bound*/) {
  Ids pools;
  const Type group = groupSources(call, pools);
  if (group == types_.unknown) return abandon(call);
  const Type type = types_.listOf(group);
  return {type, frame_->fold(Op::Groups, pools, group->slots, frame_->blank(type),
                             [&](const Ids& one, const Ids& made) {
                               return Ids{frame_->listOp(Op::Append, joined(made, one))};
                             })};
}

// What only built-in files may call. library/prelude/about.odds describes each.
Operand Compiler::internal(Call& call, const Bound& /*bound*/) {
  Frame& frame = *frame_;
  const std::string_view name = call.name;
  std::vector<Operand> given;
  for (Argument& argument : call.arguments) {
    given.push_back(evaluate(argument));
    if (isUnknown(given.back())) return abandon(call);
  }
  const Operand& first = given[0];
  if (name == "_fail") {
    frame.leave(Op::Fail, 0, {first.id(), given[1].id()});
    return nothing();
  }
  if (name == "_name_of") {
    const std::optional<std::size_t> field = namingField(first.type);
    if (field) return first.part(*field);
    return refuse(call.span,
                  fmt::format("`named` needs structs with a name, but this is {}", phrase(first.type)),
                  "give the struct a field such as `name: Text`");
  }
  if (name == "_blank") return frame.blank(itemOf(first.type));
  if (name == "_empty") return frame.blank(first.type);
  if (name == "_with") {
    const Operand face = fit(given[1], itemOf(first.type), call.span, "an item of the other pool");
    return {first.type, {frame.listOp(Op::PoolAdd, joined({first.id(), given[2].id()}, face.ids))}};
  }
  if (name == "_without") return {first.type, {frame.listOp(Op::RemoveAt, {first.id(), given[1].id()})}};
  if (name == "_key") return checkOrdered(types_.summed(first.type), call.span) ? summed(first) : unknown();
  if (name == "_below") return {types_.boolean, {ranksBelow(first, given[1], call.span)}};
  if (name == "_same") return {types_.boolean, {same(first, given[1], call.span)}};
  if (name == "_brief") return {types_.text, {briefOf(first)}};
  if (name == "_order") return {types_.integer, {orderOf(first, given[1], Reals::Tolerant)}};
  if (name == "_without_key") return withoutKey(first, given[1]);
  if (name == "_kinds_in")
    return {types_.integer, {frame.primitive(Op::Length, first.ids, Kind::Int, ir::PoolsRead(1))}};
  if (name == "_letters") return {types_.listOf(types_.integer), first.ids};
  if (name == "_text") return {types_.text, first.ids};
  if (name == "_terms")
    return {types_.listOf(types_.compose(Shape::Tuple, {types_.integer, types_.integer, types_.integer})),
            {first.id()}};
  if (name == "_bonus") return {types_.integer, {first.ids[1]}};
  if (name == "_roll_one") return rollDie(first);
  if (name == "_sort_pairs") {
    return {first.type,
            {frame.primitive(Op::Sort, first.ids, Kind::List,
                             ir::KeySlots(itemOf(first.type)->parts[0]->slots.size()))}};
  }
  if (first.type->slots == Kinds{Kind::Int} && !hasFields(first.type)) return {types_.integer, first.ids};
  return refuse(call.span,
                fmt::format("a run is made of Ints or of an enum's members, but this pool holds {}",
                            phrase(first.type)),
                "pick out the rank first, as in `.map(card => card.rank)`");
}

// The prelude's `if`s on these are decided now, and the other branch is never checked.
std::optional<bool> Compiler::staticCondition(const Node& node) {
  if (!inPrelude() || !node.is(Form::Call)) return std::nullopt;
  const auto argument = [&](std::size_t i) -> const Node& { return *node.items[i]->value(); };
  if (node.name == "_given") {
    const Binding& binding = *findLocal(argument(0).name);
    return binding.callable != nullptr || binding.variable != nullptr;
  }
  if (node.name == "_is_int") return findVariable(argument(0).name)->type == types_.integer;
  if (node.name != "_rolls_dice") return std::nullopt;
  const std::size_t rolls = frame_->rollCount;
  const Scoped dry(frame_->reachable, false);
  const Operand item = frame_->blank(itemOf(findVariable(argument(1).name)->type));
  applyTo(*findLocal(argument(0).name)->callable, item, reporter_.callers.back().name);
  return frame_->rollCount != rolls;
}

}  // namespace oddsworth::compiler
