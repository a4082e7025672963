// Values in words: in a text's braces, and as a trace tells them.

#include <fmt/core.h>

#include "language/compiler/compiler.hpp"
#include "support/values/text_format.hpp"

namespace oddsworth::compiler {
namespace {

bool holdsCards(Type type) {
  return Types::holds(type, [](Type part) { return part->catalogue != nullptr; });
}

}  // namespace

Id Compiler::textOf(const Operand& value) {
  if (value.type == types_.text) return value.id();
  const Operand plain = summed(value);
  return frame_->primitive(Op::Format, plain.ids, Kind::List, {}, nullptr, plain.type);
}

Id Compiler::briefOf(const Operand& value) {
  if (const std::optional<Id> name = nameAt(value)) return *name;
  if (!holdsCards(value.type)) return textOf(value);
  const Operand plain = summed(value);
  return textOf({types_.worded(plain.type, Guise::Brief), plain.ids});
}

// What stands in one pair of braces, with a type that says how it is written.
Operand Compiler::inFormat(const Node& piece, bool isBrief) {
  const bool isFormatted = piece.is(Form::Formatted);
  const Node& inside = isFormatted ? *piece.value() : piece;
  Operand given = value(inside);
  const std::optional<Id> name = isBrief && !isFormatted ? nameAt(given) : std::nullopt;
  given = name ? Operand{types_.text, {*name}} : summed(given);
  const Type type = withoutNone(given.type);
  if (isBrief && holdsCards(type)) given.type = types_.worded(given.type, Guise::Brief);
  if (!isFormatted || isUnknown(given)) return given;
  const std::optional<TextFormat> format = readFormat(piece.text);
  if (!format) {
    return refuse(
        piece.nameSpan, fmt::format("`:{}` is not a format", piece.text),
        fmt::format("write `:.2` for two decimals (up to {}), `:%` or `:.1%` for a percentage, `:+` "
                    "for a sign, or `:5` for a width (up to {}); together they go as in `:+8.2`",
                    TextFormat::mostDecimals, TextFormat::widest),
        Cause::Syntax);
  }
  if (format->needsNumber() && !isOneOf(type, {types_.integer, types_.real, types_.unknown})) {
    return refuse(piece.span,
                  fmt::format("the format `:{}` needs a number, but this is {}", piece.text, phrase(type)),
                  "anything else takes only a width, as in `:8`, `:>8` or `:^8`");
  }
  return {types_.worded(given.type, Guise::Formatted, piece.text), given.ids};
}

Operand Compiler::interpolation(const Node& node, bool isBrief) {
  std::optional<Id> text;
  for (const Node* piece : node.items) {
    if (piece->is(Form::Text) && piece->text.empty()) continue;
    const Id more = textOf(inFormat(*piece, isBrief));
    text = text ? frame_->listOp(Op::Concat, {*text, more}) : more;
  }
  return {types_.text, {text ? *text : frame_->text("")}};
}

// Words that only people read, such as a `log`. A text that the rules can keep or compare has every field.
Id Compiler::told(const Node& node) {
  return node.is(Form::Interpolation) ? interpolation(node, true).id() : briefOf(value(node));
}

void Compiler::catalogue(Type type, const ir::Catalogue::Card& card) {
  // Otherwise a slot that is marked as a list may hold no pointer.
  if (!reporter_.isSound() || !frame_->reachable || reading_.isOnlyChecking) return;
  if (const auto found = catalogues_.find(type); found != catalogues_.end()) found->second->add(*type, card);
}

void Compiler::catalogueRows(Type row, const List& rows) {
  for (std::size_t i = 0; i < rows.length; ++i) catalogue(row, {rows.item(i), rows.item(i) + rows.stride});
}

void Compiler::finishCatalogues() {
  for (const auto& [type, own] : catalogues_) {
    for (const auto& [otherType, other] : catalogues_) {
      if (type != otherType) own->tellApartFrom(*other);
    }
    reporter_.spend(catalogues_.size() / 8, {});
  }
}

}  // namespace oddsworth::compiler
