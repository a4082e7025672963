#include <fmt/core.h>

#include <array>

#include "language/syntax/parser.hpp"
#include "support/base/ascii.hpp"
#include "support/base/suggest.hpp"

namespace oddsworth::syntax {
namespace {

constexpr auto foreignWords = std::to_array<Borrowed>({
    {"def func function", "declare a function as `fn name(a, b) { ... }`"},
    {"elif elsif elseif", "write `else if`"},
    {"const", "write `let`, or `knob` for a number to experiment with"},
    {"int", "write `let` or `var`; the type is worked out for you"},
    {"import", "write `use battle` for a bundled module, or `use \"file.odds\"`"},
    {"from", "write `use battle` for a bundled module; dice need no import"},
    {"class", "write `struct Unit { hp: Int }`"},
    {"switch", "write `match x { 1 => \"one\", _ => \"other\" }`"},
    {"print", "write `output` for odds, or `log` for a line in a trace"},
    {"foreach", "write `for x in list { ... }`"},
    {"repeat", "write `for i in 1..3 { ... }`"},
    {"until", "write `while` with the opposite test, as in `while hp > 0 { ... }`"},
    {"maximise", "write `maximize`"},
    {"minimise", "write `minimize`"},
});

}  // namespace

void Parser::statements(std::vector<const Node*>& into, std::uint32_t depth) {
  while (peek().kind != TokenKind::End && !(depth > 0 && at("}"))) {
    if (accept(";")) continue;
    const std::size_t start = at_;
    try {
      const Node* found = statement();
      endStatement(*found);
      into.push_back(found);
    } catch (const Abandoned&) {
      skipStatement(start, depth);
    }
    if (tree_.errors.size() >= mostErrors) at_ = tokens_.size() - 1;
  }
}

void Parser::endStatement(const Node& ended) {
  const Token& next = peek();
  // Several rollers repeat a roll with `6#4d6`, which here is the number 6 and a comment.
  const std::string_view after = text_.substr(ended.span.end, 3);
  if (ended.is(Form::Int) && after.size() == 3 && after[0] == '#' &&
      (isDigit(after[1]) || (after[1] == 'd' && isDigit(after[2])))) {
    tree_.notes.push_back(
        {ended.span, "`#` starts a comment, so this is only the number",
         fmt::format("for {0} separate rolls, write `[4d6kh3 for i in 1..{0}]`", source(ended.span))});
  }
  if (next.startsLine || at(";") || at("}")) return;
  if (ended.is(Form::Name) && (next.kind != TokenKind::Sign || at("{"))) {
    const std::string guess = didYouMean(
        ended.name, {"output", "let", "var", "knob", "while", "for", "if", "fn", "return", "struct", "enum",
                     "match", "expect", "assert", "maximize", "minimize", "use", "log", "loop"});
    // A one-letter name, as in `n d6`, resembles every short keyword, so it gets no suggestion.
    if (!guess.empty() && ended.name.size() > 1)
      fail(ended.span, fmt::format("a statement cannot start with `{}`", ended.name), guess);
  }
  std::string hint;
  if (next.kind == TokenKind::Name && next.text == "named") {
    fail(next.span, "a label follows `as`, not `named`", "write `output 3d6 as \"label\"`");
  } else if (next.kind == TokenKind::Name && next.text.starts_with("el")) {
    refuseForeignStatement();
  } else if (next.kind == TokenKind::Die) {
    hint = "the parts of a dice term touch: `3d6`, or `(n)d6` when the count has a name";
  } else if (next.kind == TokenKind::Name && next.text == "d") {
    hint = "the parts of a dice term touch: `3d6`, or `(n)d(sides)` with names";
  } else if ((next.kind == TokenKind::Name && next.text == "x") || (at("(") && next.touches)) {
    hint = "multiply with `*`";
  } else if (at("{") && previous().kind == TokenKind::Name && is(peek(2), ":")) {
    hint = fmt::format("a struct is made with round brackets: `{}({}: ...)`", previous().text, peek(1).text);
  } else if (next.kind == TokenKind::Name && previous().text == "roll") {
    hint = fmt::format("to roll a Dice, write `roll({})`", next.text);
  } else if (at("=>")) {
    hint = "write `>=` to compare; a lambda can only be an argument, so declare any other function with `fn`";
  } else if (at("if")) {
    hint = "pick between two values with `if test { a } else { b }`";
  } else if (at("as")) {
    hint = "only `output` takes a label: `output 3d6 as \"label\"`";
  } else if (at("=")) {
    hint = "write `==` to compare";
  } else if (at(",")) {
    hint = "put several values in round brackets, as in `(a, b)`; a number has no commas, as in `10_000`";
  } else if (at(":") && ended.is(Form::Name)) {
    hint = ended.name == "result" ? "a function gives its last value, or uses `return`"
                                  : fmt::format("give a value a name with `let {} = ...`", ended.name);
  } else if (ended.is(Form::Output) && ended.first->is(Form::Text) && ended.second == nullptr) {
    hint = fmt::format("the label comes last: `output 2d6 as {}`", source(ended.first->span));
  } else if (next.kind == TokenKind::Name && at_ >= 2 && is(tokens_[at_ - 2], "//")) {
    hint = "`//` divides; start a comment with `#`";
  } else if (next.kind == TokenKind::Text && next.touches && previous().kind == TokenKind::Text) {
    hint = "a text has one quote at each end, and a comment starts with `#`";
  } else if (previous().text == "DC") {
    hint = "write the number alone, as in `d20 + 5 >= 15`";
  } else if (next.kind == TokenKind::Name && previous().kind == TokenKind::Int) {
    hint = fmt::format("a label goes in quotes, as in `output 2d6 + 3 as \"{}\"`", next.text);
  }
  unexpected("the end of the statement", std::move(hint));
}

void Parser::skipStatement(std::size_t start, std::uint32_t depth) {
  if (at_ == start) advance();
  for (; peek().kind != TokenKind::End; advance()) {
    const Token& token = peek();
    if (token.depth > depth) continue;
    if (at(";") || (depth > 0 && at("}"))) return;
    if (token.startsLine && !at("else") && !at(".") && !at("{")) return;
  }
}

void Parser::refuseForeignStatement() {
  // Other languages' keywords are valid names here, so one is refused only where a name would make no sense.
  const Token& next = peek(1);
  const bool word = next.kind != TokenKind::Sign && !is(next, "in") && !is(next, "and") && !is(next, "or") &&
                    !is(next, "not");
  const bool bracket = is(next, "(") && (peek().text.starts_with("el") || peek().text == "switch");
  if (next.startsLine || !(word || bracket || (is(next, ":") && peek().text == "function"))) return;
  if (std::string hint = hintFor(peek().text, foreignWords); !hint.empty())
    fail(peek().span, fmt::format("`{}` is not part of this language", peek().text), std::move(hint));
}

const Node* Parser::statement() {
  if (peek().kind == TokenKind::Name) refuseForeignStatement();
  if (peek().kind == TokenKind::Keyword) {
    if (const Node* found = keywordStatement()) return found;
  }
  if (at("}")) fail(peek().span, "this `}` closes nothing", "remove it, or add the `{` that it belongs to");
  if (at("=") && peek().startsLine)
    fail(peek().span, "a line cannot start with `=`",
         "unlike a spreadsheet's formula, a roll needs none: `2d6 + 1`");
  if (at("else"))
    fail(peek().span, "this `else` follows no `if`", "it must come right after the `}` of an `if`");
  if (operatorAhead() != Operator::None && !at("-") && !at("not") && peek().startsLine) {
    fail(peek().span, fmt::format("a line cannot start with `{}`", peek().text),
         fmt::format("to continue the line before, put the `{}` at its end", peek().text));
  }
  return assignment();
}

const Node* Parser::keywordStatement() {
  const std::string_view word = peek().text;
  const auto start = [&](Form form, bool marked = false) -> Node& {
    Node& node = make(form, advance().span);
    node.marked = marked;
    return node;
  };
  const auto withValue = [&](Node& node) -> Node& {
    if (atLineEnd()) fail(node.span, fmt::format("expected a value after `{}`", word));
    node.first = expression();
    return node;
  };
  if (word == "let" || word == "var") return &finish(let(start(Form::Let, word == "var")));
  if (word == "fn") return &finish(function(start(Form::Function)));
  if (word == "struct") return &finish(declaration(start(Form::Struct)));
  if (word == "enum") return &finish(declaration(start(Form::Enum)));
  if (word == "knob") return &finish(knob(start(Form::Knob)));
  if (word == "expect") return &finish(expectation(start(Form::Expect)));
  if (word == "use") return &finish(use(start(Form::Use)));
  if (word == "output") return &finish(output(withValue(start(Form::Output))));
  if (word == "log") return &finish(withValue(start(Form::Log)));
  if (word == "maximize" || word == "minimize")
    return &finish(owned(withValue(start(Form::Goal, word == "maximize"))));
  if (word == "break") return &start(Form::Break);
  if (word == "continue") return &start(Form::Continue);
  if (word == "return") {
    Node& node = start(Form::Return);
    if (!peek().startsLine && !at("}") && !at(";") && !at(",")) node.first = expression();
    return &finish(node);
  }
  if (word == "assert") {
    Node& node = withValue(start(Form::Assert));
    if (acceptOnLine(",")) node.second = expression();
    if (acceptOnLine(",")) node.third = expression();
    return &finish(node);
  }
  if (word != "for" && word != "while" && word != "loop") return nullptr;
  Node& node = word == "for" ? forClause(start(Form::For)) : start(Form::While);
  if (word == "while") node.first = condition();
  if (word == "loop" && peek().kind == TokenKind::Name) {
    fail(peek().span, "`loop` takes no variable",
         fmt::format("write `for {} in 1..6 {{ ... }}`", peek().text));
  }
  node.third = block();
  return &finish(node);
}

// `by` is a word only after a goal or an output, so it may still be a name.
bool Parser::atBy() const { return peek().kind == TokenKind::Name && peek().text == "by" && !atLineEnd(); }

// Null if no `by` follows.
const Node* Parser::afterBy(std::string_view wanted, std::string hint) {
  if (!atBy()) return nullptr;
  const Span word = advance().span;
  if (atLineEnd() || at(":")) fail(word, fmt::format("expected {} after `by`", wanted), std::move(hint));
  return expression();
}

Node& Parser::owned(Node& goal) {
  goal.second = afterBy("a player's number", "write it as in `maximize score by 2`");
  return goal;
}

const Node* Parser::assignment() {
  const Node* target = expression();
  for (const Operator op : {Operator::None, Operator::Add, Operator::Subtract, Operator::Multiply,
                            Operator::Divide, Operator::FloorDivide}) {
    const std::string_view sign = peek().text;
    if (peek().kind != TokenKind::Sign || atLineEnd() || !sign.ends_with('=')) break;
    if (sign.substr(0, sign.size() - 1) != spelling(op)) continue;
    if (op == Operator::None) refuseMistakenEquals(*target);
    Node& node = join(op, target);
    node.form = Form::Assign;
    node.second = expression();
    return &finish(node);
  }
  return target;
}

void Parser::refuseMistakenEquals(const Node& target) {
  if (target.is(Form::Dice) || target.is(Form::Binary)) {
    fail(peek().span, fmt::format("`=` changes a variable, and `{}` is not one", source(target.span)),
         "write `==` to compare");
  }
  // `hp =- 3` would set it to -3. With no spaces at all, `hp=-3` surely means that.
  const Token& sign = peek(1);
  if (!sign.touches || !(is(sign, "+") || (is(sign, "-") && !(peek().touches && peek(2).touches)))) return;
  fail({sign.span.file, peek().span.begin, sign.span.end},
       fmt::format("`={}` is the wrong way round", sign.text),
       is(sign, "+") ? "write `+=` to add" : "write `-=` to subtract, or `= -` for a negative number");
}

const Node* Parser::block() {
  const Token& opener = peek();
  expect("{", at(":") ? "a block goes in braces, not after a colon: `if hp > 0 { ... }`"
                      : "a block goes in braces, even when it is one line");
  const Inside inside(*this, true);
  Node& node = make(Form::Block, opener.span);
  statements(node.items, opener.depth + 1);
  if (tree_.errors.size() >= mostErrors) throw Abandoned{};
  close(opener, false);
  return &finish(node);
}

const Node* Parser::condition() {
  const Node* test = expression();
  if (test->is(Form::Tuple) && !at("{"))
    fail(test->span, "a condition has no commas", "pick between two values with `if test { a } else { b }`");
  if (at("="))
    fail(peek().span, "`=` changes a variable, and cannot be a condition", "write `==` to compare");
  if (at("=>")) fail(peek().span, "`=>` is not a comparison", "write `>=`");
  return test;
}

const Node* Parser::pattern() {
  Node& node = make(at("(") ? Form::Tuple : Form::Name, peek().span);
  if (node.is(Form::Name)) {
    readName(node, "a name");
    if (at(",") && linesEnd_) fail(peek().span, "several names go in round brackets", "write `(a, b)`");
    return &node;
  }
  inBrackets([&] { node.items.push_back(pattern()); });
  return node.items.size() == 1 ? node.items[0] : &finish(node);
}

const Node* Parser::type() {
  Node& node = make(at("(") ? Form::Tuple : at("[") ? Form::List : Form::Name, peek().span);
  if (node.is(Form::Name)) {
    readName(node, "a type such as `Int`");
    if (!continues("[")) return &node;
  }
  inBrackets([&] {
    const Node* part = type();
    if (node.is(Form::List) && node.items.empty() && at(":")) {
      node.form = Form::Dictionary;
      part = pairWith(part, &Parser::type);
    }
    node.items.push_back(part);
  });
  finish(node);
  if (node.is(Form::Tuple) && node.items.size() > 1) return &node;
  if (node.items.size() != 1) {
    fail(node.span, "expected one type in these brackets",
         "types look like `[Int]`, `Pool[Int]`, `(Int, Text)`, and `[Text: Int]` for a dictionary");
  }
  node.first = node.items[0];
  return node.is(Form::Tuple) ? node.first : &node;
}

const Node* Parser::parameter(bool ofFunction) {
  Node& node = make(Form::Parameter, peek().span);
  // `rolled` is a word only before a field's name, so it may still be a name.
  const bool isRolled = !ofFunction && peek().text == "rolled" && peek().kind == TokenKind::Name &&
                        peek(1).kind == TokenKind::Name && !peek(1).startsLine;
  if (isRolled) advance();
  node.marked = isRolled || (ofFunction && accept("inout"));
  if (!ofFunction && peek().kind == TokenKind::Die && peek(1).kind == TokenKind::Int) {
    const std::string_view sides = peek(1).text;
    fail({node.span.file, node.span.begin, peek(1).span.end},
         fmt::format("`d{}` reads as dice, so it cannot be a name", sides),
         fmt::format("write `d_{0}`, which still matches a column headed `d{0}`", sides));
  }
  readName(node, ofFunction ? "the name of a parameter" : "the name of a field");
  if (accept(":")) {
    node.type = type();
  } else if (!ofFunction) {
    fail(node.nameSpan, fmt::format("the field `{}` needs a type", node.name),
         fmt::format("write it as `{}: Int`, or with another type", node.name));
  }
  if (isRolled && node.type->name != "Dice")
    fail(node.type->span, "only a Dice can be `rolled`", fmt::format("write `rolled {}: Dice`", node.name));
  if (accept("=")) node.first = expression();
  return &finish(node);
}

Node& Parser::let(Node& node) {
  node.first = pattern();
  if (accept(":")) node.type = type();
  if (node.type != nullptr && atBy()) {
    Node& position = make(Form::Position, advance().span);
    if (!node.first->is(Form::Name) || !node.type->is(Form::List))
      fail(position.span, "only a list has positions", "write it as in `var rooms: [Room] by Place = []`");
    readName(position, "a name for its positions");
    position.first = node.first;
    node.third = &finish(position);
  }
  if (atLineEnd()) fail(node.first->span, "this name needs a value", "add one, such as `= 0`");
  const bool moreWords = peek().kind == TokenKind::Name || (at("-") && peek(1).kind == TokenKind::Name);
  expect("=", moreWords ? fmt::format("a name is one word; join its parts with `_`, as in `{}_{}`",
                                      source(node.first->span), peek(at("-") ? 1 : 0).text)
                        : "");
  node.second = expression();
  return node;
}

Node& Parser::forClause(Node& node) {
  if (peek().kind == TokenKind::Int)
    unexpected("a name", fmt::format("write `for i in 1..{} {{ ... }}`", peek().text));
  node.first = pattern();
  expect("in", "a loop is written `for i in 1..6 { ... }`");
  node.second = expression();
  return node;
}

Node& Parser::function(Node& node) {
  readName(node, "the function's name");
  if (!at("("))
    unexpected("`(`", fmt::format("write `fn {}() {{ ... }}` if it has no parameters", node.name));
  inBrackets([&] { node.items.push_back(parameter(true)); });
  if (accept("->")) node.type = type();
  node.first = block();
  return node;
}

Node& Parser::declaration(Node& node) {
  readName(node, "the type's name");
  if (node.is(Form::Struct) && peek().kind == TokenKind::Name && peek().text == "extends") {
    advance();
    Node& base = make(Form::Name, peek().span);
    readName(base, "the name of the struct that gains these fields");
    node.first = &base;
  }
  inBraces([&] {
    if (node.is(Form::Struct)) return node.items.push_back(parameter(false));
    Node& item = make(Form::Name, peek().span);
    readName(item, "a name");
    node.items.push_back(&item);
  });
  if (node.items.empty()) {
    fail(node.nameSpan,
         fmt::format("`{}` needs at least one {}", node.name, node.is(Form::Struct) ? "field" : "member"));
  }
  return node;
}

Node& Parser::knob(Node& node) {
  readName(node, "the knob's name");
  if (accept(":")) node.type = type();
  expect("=", fmt::format("a knob starts with a value: `knob {} = 3 in 1..6`", node.name));
  node.first = at("not") ? negation() : range();
  if (!acceptOnLine("in")) return node;
  node.second = range();
  if (peek().kind == TokenKind::Name && peek().text == "step" && !atLineEnd()) {
    advance();
    node.third = range();
  }
  return node;
}

Node& Parser::expectation(Node& node) {
  const std::uint32_t depth = previous().depth;
  Span measure = peek().span;
  const std::size_t start = at_;
  while (peek().depth > depth || !(peek().startsLine || at("in") || at(";") || at("}"))) advance();
  if (at_ == start || !continues("in")) {
    fail(finish(node).span, "`expect` needs a measure and a range",
         "write `expect \"hero wins\" in 55%..65%`; either end may be left open");
  }
  measure.end = previous().span.end;
  node.text = source(measure);
  node.nameSpan = measure;
  advance();
  node.first = range();
  if (!node.first->is(Form::Range)) {
    fail(node.first->span, "`expect` needs a range after `in`", "write `55%..65%`, `..20` or `3..`");
  }
  return node;
}

Node& Parser::use(Node& node) {
  node.marked = peek().kind == TokenKind::Text;
  if (node.marked) {
    const Node* path = text();
    node.text = path->text;
    node.nameSpan = path->span;
    return node;
  }
  readName(node, "a module's name, or a file's name in quotes");
  node.text = node.name;
  if (continues("."))
    fail(node.nameSpan, "a file's name goes in quotes", fmt::format("write `use \"{}.odds\"`", node.name));
  return node;
}

Node& Parser::output(Node& node) {
  if (acceptOnLine("as")) node.second = expression();
  if (node.second != nullptr && node.second->is(Form::Name) && peek().kind == TokenKind::Name &&
      !peek().startsLine && !atBy()) {
    Span words = node.second->span;
    while (peek().kind == TokenKind::Name && !peek().startsLine) words.end = advance().span.end;
    fail(words, "a label goes in quotes", fmt::format("write `as \"{}\"`", source(words)));
  }
  node.third = afterBy("the number of the round", "write it as in `output gold by round`");
  return node;
}

}  // namespace oddsworth::syntax
