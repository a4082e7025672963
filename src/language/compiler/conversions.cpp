#include <fmt/core.h>

#include "language/compiler/compiler.hpp"

namespace oddsworth::compiler {

// The types must be ones that `Types::converts` accepts.
Operand Compiler::convert(const Operand& value, Type to) {
  Frame& frame = *frame_;
  if (areAlike(value.type, to)) return {to, value.ids};
  if (isUnknown(value) || to == types_.unknown) {
    unknown();
    return frame.blank(to);
  }
  if (isMaybe(to)) return wrap(value, to);
  if (isDictionary(to)) return convertDictionary(value, to);
  if (types_.isScalar(to)) {
    const Operand total = isPool(value.type) ? sum(value) : value;
    if (total.type->form != Shape::Int || to != types_.real) return convert(total, to);
    return {to, {frame.realOp(Op::ToReal, total.ids)}};
  }
  if (!hasItems(to)) {
    Operand made{to, {}};
    for (std::size_t i = 0; i < to->parts.size(); ++i)
      made.ids = joined(std::move(made.ids), convert(value.part(i), to->parts[i]).ids);
    return made;
  }
  const Type from = itemOf(value.type);
  if (from == types_.unknown) return frame.blank(to);
  if (isPool(to))
    return overPool(Op::Map, value, [&](const Operand& face) { return convert(face, itemOf(to)); });
  return frame.foldItems(value, to, [&](const Operand& item, const Ids& made) {
    return Ids{frame.listOp(Op::Append, joined(made, convert(item, itemOf(to)).ids))};
  });
}

Operand Compiler::fit(const Operand& value, Type to, Span span, std::string_view subject) {
  if (types_.converts(value.type, to)) return convert(value, to);
  if (isMaybe(value.type) && value.type != types_.none && types_.converts(heldBy(value.type), to))
    return convert(present(value, span), to);
  return convert(
      refuse(span, fmt::format("{} must be {}, but this is {}", subject, phrase(to), phrase(value.type)),
             conversionHint(value.type, to, span)),
      to);
}

std::string Compiler::conversionHint(Type from, Type to, Span span) const {
  const std::string text = quote(span);
  if (from == types_.none) return fmt::format("to let it be none, give it the type `Maybe[{}]`", nameOf(to));
  if (isMaybe(to)) return conversionHint(from, heldBy(to), span);
  if (isDictionary(to) && isList(from) && types_.isUnsettled(from)) return "an empty dictionary is `[:]`";
  if (from == types_.real && to == types_.integer)
    return "round it with `floor`, `ceil` or `round`, or divide with `//`";
  if (from == types_.dice && types_.isScalar(to)) return fmt::format("roll it with `roll({})`", text);
  if (from == types_.dice && isPool(to)) return fmt::format("roll its dice with `pool({})`", text);
  if (from == types_.boolean && types_.isScalar(to))
    return fmt::format("write `if {} {{ 1 }} else {{ 0 }}`", text);
  if (types_.isNumber(from) && to == types_.boolean) return fmt::format("compare it, as in `{} > 0`", text);
  if (isPool(from) && isList(to))
    return fmt::format("write `{}.ranked()` for its items from high to low", text);
  if (isPool(to) && (isList(from) || from == itemOf(to))) return fmt::format("write `pool({})`", text);
  if (isList(to) && types_.converts(from, itemOf(to))) return fmt::format("write `[{}]`", text);
  if (isList(from) && types_.isScalar(to) && types_.isNumber(itemOf(from)))
    return fmt::format("write `{}.sum()`", text);
  if (from == types_.text && to->form == Shape::Enum)
    return fmt::format("a member has no quotes, as in `{}`", to->members[0]);
  if (from == types_.text && to == types_.integer) return fmt::format("write `to_int({})`", text);
  if (to == types_.text) return fmt::format("write `\"{{{}}}\"`", text);
  return {};
}

// An Int or a Real.
Operand Compiler::number(const Operand& value, Span span, std::string_view subject) {
  if (isUnknown(value)) return unknown();
  if (isMaybe(value.type)) return number(present(value, span), span, subject);
  if (types_.isNumber(value.type)) return addend(value);
  return refuse(span, fmt::format("{} must be a number, but this is {}", subject, phrase(value.type)),
                conversionHint(value.type, types_.integer, span));
}

// The value as it counts in a sum. `Types::total` must accept its type.
Operand Compiler::addend(const Operand& value) {
  if (isPool(value.type)) return sum(value);
  if (value.type->form != Shape::Tuple) return {types_.total(value.type), value.ids};
  Operand made{types_.total(value.type), {}};
  for (std::size_t i = 0; i < value.type->parts.size(); ++i)
    made.ids = joined(std::move(made.ids), addend(value.part(i)).ids);
  return made;
}

Operand Compiler::sum(const Operand& items) {
  const Type item = itemOf(items.type);
  if (item == types_.unknown) return unknown();
  if (isPool(items.type))
    return overPool(Op::SumBy, items, [&](const Operand& face) { return addend(face); });
  const Type total = types_.total(item);
  return frame_->foldItems(items, total, [&](const Operand& each, const Ids& before) {
    return fieldwise(Operator::Add, {total, before}, convert(addend(each), total)).ids;
  });
}

Operand Compiler::gather(Builder::Open& open, const Operand& each) {
  const bool makesPool = open.node.op == Op::Rolls || open.node.op == Op::Map;
  const Type type = makesPool ? types_.poolOf(each.type) : each.type;
  if (makesPool) open.node.layout = layoutOf(type);
  frame_->leave(Op::Exit, open.node.label, each.ids);
  Ids results = frame_->close(open, type->slots);
  return isUnknown(each) ? unknown() : Operand{type, std::move(results)};
}

}  // namespace oddsworth::compiler
