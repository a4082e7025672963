#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "language/syntax/problem.hpp"
#include "support/base/one_of.hpp"

namespace oddsworth::syntax {

/// Each comment says which fields of the node are used. `?` marks a child that may be null.
enum class Form : std::uint8_t {
  // Expressions. Patterns and types are written with the same nodes.
  Int,            ///< integer
  Real,           ///< real
  Percent,        ///< real, already divided by 100
  Bool,           ///< integer
  Text,           ///< text
  Interpolation,  ///< items: a Text, an expression, a Text, and so on
  Formatted,      ///< value; text: its format, which `nameSpan` is the place of
  Name,           ///< name; as a type, `itemType?` is the T of `Pool[T]`
  Tuple,          ///< items
  List,           ///< items; as a type, itemType
  Dictionary,     ///< items: Pairs, of which a type has one
  Comprehension,  ///< value, which is a Pair for a dictionary; items: each a For without a body, or a
                  ///< condition
  Range,          ///< low?..high?
  Negate,         ///< operand
  Not,            ///< operand
  Binary,         ///< left op right
  Test,           ///< op operand, as in `>= 5`
  Alternatives,   ///< items, as in `1 | 2`
  Call,           ///< name; items: Arguments; isMethod when written `x.f()`
  Argument,       ///< name, which may be empty; value
  Field,          ///< owner.name
  Index,          ///< owner[index]
  Lambda,         ///< items: patterns; body
  Dice,           ///< count?; sides: a number, Fate or Faces; items: Suffixes
  Fate,
  Faces,   ///< items: Pairs
  Pool,    ///< items: Pairs, whose weights are counts
  Suffix,  ///< name; count?: how many to keep or drop; items: Tests, any of which may hold
  Pair,    ///< a face and its weight?, a key and its entry, or a condition or a pattern and its body
  If,      ///< items: Pairs; otherwise?: the last `else`
  Match,   ///< value; items: Pairs
  Block,   ///< items

  // Statements.
  Let,     ///< pattern; type?; position?; value; isVar
  Assign,  ///< left op= right; op is None for `=`
  While,   ///< condition?, which is null for `loop`; body
  For,     ///< pattern; source; body
  Break,
  Continue,
  Return,  ///< value?
  Output,  ///< value; label?; moment?: what follows `by`
  Log,     ///< value
  Assert,  ///< condition; message?; hint?
  Goal,    ///< value; maximizes; player?: what follows `by`
  Knob,    ///< name; type?; value; range?: what follows `in`; step?
  Use,     ///< text; isFile

  // Declarations.
  Expect,     ///< text: the measure; range
  Function,   ///< name; items: Parameters; type?; body
  Struct,     ///< name; items: Parameters; base?: the Name that follows `extends`
  Enum,       ///< name; items: Names
  Parameter,  ///< name; type?; byDefault?; isInOut, or for a field isRolled
  Position,   ///< name: what follows `by` in a Let; pattern: the Name of that list
};

enum class Operator : std::uint8_t {
  None,
  Or,
  And,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  In,
  NotIn,
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Remainder,
  Power,
};

constexpr bool isOrdering(Operator op) {
  return isOneOf(op, {Operator::Less, Operator::LessEqual, Operator::Greater, Operator::GreaterEqual});
}
constexpr bool isComparison(Operator op) {
  return isOrdering(op) || isOneOf(op, {Operator::Equal, Operator::NotEqual});
}
constexpr bool isRelation(Operator op) {
  return isComparison(op) || isOneOf(op, {Operator::In, Operator::NotIn});
}
std::string_view spelling(Operator op);

/// Whether all faces from `low` to `high` pass a test that only compares them with `bounds`. It is enough to
/// try the ends, and the faces at and beside each bound.
bool everyFacePasses(std::int64_t low, std::int64_t high, const std::vector<std::int64_t>& bounds,
                     const auto& test) {
  for (const std::int64_t bound : bounds) {
    const std::int64_t face = std::clamp(bound, low, high);
    if (!test(face) || (face > low && !test(face - 1)) || (face < high && !test(face + 1))) return false;
  }
  return test(low) && test(high);
}

struct Node {
  Form form = Form::Block;
  Operator op = Operator::None;
  /// Like `first`, `second` and `third`, only for the parser. Others use the names below.
  bool marked = false;
  Span span;
  Span nameSpan;  ///< Of the name or the operator.
  std::string_view name;
  std::string text;
  std::int64_t integer = 0;
  double real = 0;
  const Node* first = nullptr;
  const Node* second = nullptr;
  const Node* third = nullptr;
  const Node* type = nullptr;
  std::vector<const Node*> items;

  const Node* left() const { return of({Form::Binary, Form::Assign}).first; }
  const Node* right() const { return of({Form::Binary, Form::Assign}).second; }
  const Node* operand() const { return of({Form::Negate, Form::Not, Form::Test}).first; }
  const Node* low() const { return of({Form::Range}).first; }
  const Node* high() const { return of({Form::Range}).second; }
  const Node* owner() const { return of({Form::Field, Form::Index}).first; }
  const Node* index() const { return of({Form::Index}).second; }
  const Node* count() const { return of({Form::Dice, Form::Suffix}).first; }
  const Node* sides() const { return of({Form::Dice}).second; }
  const Node* face() const { return of({Form::Pair}).first; }
  const Node* weight() const { return of({Form::Pair}).second; }
  const Node* key() const { return of({Form::Pair}).first; }
  const Node* entry() const { return of({Form::Pair}).second; }
  const Node* condition() const { return of({Form::While, Form::Assert, Form::Pair}).first; }
  const Node* pattern() const { return of({Form::Let, Form::For, Form::Pair, Form::Position}).first; }
  const Node* source() const { return of({Form::For}).second; }
  const Node* otherwise() const { return of({Form::If}).second; }
  const Node* label() const { return of({Form::Output}).second; }
  const Node* moment() const { return of({Form::Output}).third; }
  const Node* player() const { return of({Form::Goal}).second; }
  const Node* message() const { return of({Form::Assert}).second; }
  const Node* hint() const { return of({Form::Assert}).third; }
  const Node* step() const { return of({Form::Knob}).third; }
  const Node* byDefault() const { return of({Form::Parameter}).first; }
  const Node* base() const { return of({Form::Struct}).first; }
  const Node* position() const { return of({Form::Let}).third; }
  const Node* itemType() const { return first; }
  const Node* value() const { return is(Form::Let) ? second : first; }
  const Node* range() const { return is(Form::Knob) ? second : of({Form::Expect}).first; }
  const Node* body() const {
    return is(Form::Pair) ? second : is(Form::While) || is(Form::For) ? third : first;
  }
  bool isMethod() const { return of({Form::Call}).marked; }
  bool isVar() const { return of({Form::Let}).marked; }
  bool maximizes() const { return of({Form::Goal}).marked; }
  bool isFile() const { return of({Form::Use}).marked; }
  bool isInOut() const { return is(Form::Parameter) && marked; }
  bool isRolled() const { return of({Form::Parameter}).marked; }

  bool is(Form other) const { return form == other; }
  bool isExpression() const {
    using enum Form;
    return !isDeclaration() && !isOneOf(form, {Let, Assign, While, For, Break, Continue, Return, Output, Log,
                                               Assert, Goal, Knob, Use});
  }
  bool isDeclaration() const {
    return isOneOf(form,
                   {Form::Expect, Form::Function, Form::Struct, Form::Enum, Form::Parameter, Form::Position});
  }

 private:
  const Node& of([[maybe_unused]] std::initializer_list<Form> forms) const {
    assert(isOneOf(form, forms));
    return *this;
  }
};

/// Names point into the source text, which must outlive the tree. Broken statements are left out.
struct Tree {
  std::vector<const Node*> statements;
  std::vector<const Node*> texts;  ///< Every plain text, in source order.
  Problems errors;
  Problems notes;
  std::deque<Node> nodes;
};

/// Parses `span` of `text`, which `decode` has made valid.
Tree parse(std::string_view text, Span span);

}  // namespace oddsworth::syntax
