#include <fmt/core.h>

#include <algorithm>

#include "ir/core/own_names.hpp"
#include "language/compiler/compiler.hpp"
#include "support/base/commas.hpp"

namespace oddsworth::compiler {

ir::Program compile(const SourceText& source, const FileReader& readFile, ir::AddedKnobs added) {
  std::vector<ir::FileRead> files;
  const FileReader keeping = [&](const std::string& from, const std::string& path) {
    std::optional<SourceText> found = readFile ? readFile(from, path) : std::nullopt;
    if (found) files.push_back({from, path, found->name, found->text, found->joined, found->columns});
    return found;
  };
  ir::Program program = Compiler(source, keeping, std::move(added)).run();
  std::const_pointer_cast<ir::Rules>(program.rules)->files = std::move(files);
  return program;
}

// The model is the first file to be read.
SourceText sourceOf(const ir::Rules& rules) { return {rules.sources.name(1), rules.sources.text(1)}; }

FileReader readerOf(const ir::Rules& rules) {
  return [&rules](const std::string& from, const std::string& path) -> std::optional<SourceText> {
    for (const ir::FileRead& file : rules.files) {
      if (file.from == from && file.path == path)
        return SourceText{file.name, file.bytes, file.joined, file.columns};
    }
    return std::nullopt;
  };
}

Compiler::Compiler(const SourceText& source, const FileReader& readFile, ir::AddedKnobs added)
    : rules_(std::make_shared<ir::Rules>()),
      program_{rules_},
      files_(source, readFile, rules_->sources),
      types_(rules_->types),
      reporter_(rules_->sources) {
  rules_->added = std::move(added);
}

ir::Program Compiler::run() {
  do {
    if (++readingNumber_ > mostReadings) {
      reporter_.refuse(
          Cause::WrongType, {}, "the types in these rules never settle",
          fmt::format("the compiler stops after {} tries; annotate recursive functions and empty lists, "
                      "as in `-> Int` and `var hits: [Int] = []`",
                      mostReadings));
    }
    readRules();
  } while (reporter_.isStale());

  arrangeOutputs();
  finishCatalogues();
  noteUnreadCopies();
  noteUnreadNamesakes();
  for (const File* file : files_.inOrder()) {
    for (const syntax::Problem& note : file->tree.notes) reporter_.note(note.span, note.message, note.hint);
    for (const Node* text : file->tree.texts) rules_->texts.push_back(text->text);
  }
  if (reporter_.isSound()) settleKnobs();
  rules_->notes = reporter_.finish();
  checkColumns();
  settleAddedKnobs();
  for (const auto& [key, table] : tables_)
    rules_->notes.insert(rules_->notes.end(), table.notes.begin(), table.notes.end());
  rules_->names.insert(rules_->names.end(), ir::ownNames.begin(), ir::ownNames.end());
  rules_->nameTypes.resize(rules_->names.size());
  return std::move(program_);
}

void Compiler::readRules() {
  reporter_.restart();
  reading_ = {};
  for (const auto& [type, cards] : catalogues_) cards->clear();
  rules_->choices.clear();
  rules_->goals.clear();
  rules_->namedRolls.clear();
  program_.functions.assign(1, {});

  Frame play(play_, *rules_->constants, heap_, reporter_);
  frame_ = &play;
  play.function.name = "play";
  if (recordsResults_) declareResult();
  runFile(files_.model());
  play.leave(Op::Exit, ir::functionLabel, {});
  program_.functions[0] = std::move(play.function);

  const std::size_t used = program_.functions.size();
  const bool hadDoubts = reporter_.hasDoubts();
  reading_.isOnlyChecking = true;
  for (const File* file : files_.inOrder()) {
    if (!file->builtIn) checkUnused(*file);
  }
  if (!hadDoubts) reporter_.forgetDoubts();
  program_.functions.resize(used);
  frame_ = nullptr;
}

void Compiler::runFile(const File& file) {
  if (!reading_.started.insert(&file).second) return;
  const Scoped scope(scope_, {&file, nullptr, nullptr, true});
  const std::vector<const Node*>& statements = file.tree.statements;
  const auto last = std::find_if(statements.rbegin(), statements.rend(),
                                 [](const Node* node) { return !node->isDeclaration(); });
  for (const Node* node : statements) {
    if (&file == &files_.model() && node->isExpression() && node == *last) {
      const Scoped span(frame_->span, node->span);
      const Operand result = expression(*node, nullptr, Want::Either);
      if (result.type != types_.nothing) output(*node, result, nullptr);
    } else {
      statement(*node);
    }
  }
}

// A function that nothing calls has no argument types, but its names and its annotated parts can be checked.
void Compiler::checkUnused(const File& file) {
  const Scoped scope(scope_, {&file});
  for (const Node* node : file.tree.statements) {
    if (node->is(Form::Struct)) {
      const Type type = declaredType({node, &file});
      Instance& instance = constantInstances_[node];
      Frame scratch(instance, *rules_->constants, heap_, reporter_);
      const Scoped frame(frame_, &scratch);
      for (std::size_t i = 0; type != types_.unknown && i < node->items.size(); ++i) {
        const Node& field = *node->items[i];
        if (field.byDefault() != nullptr) defaultOf(field, type->parts[i]);
      }
    }
    if (!node->is(Form::Function) || reading_.called.contains(node)) continue;
    std::vector<Given> given;
    try {
      for (const Node* parameter : node->items)
        given.push_back({parameter->type != nullptr ? annotation(*parameter->type) : types_.unknown});
      instantiate({node, &file}, given, {node->name, {}, {}});
    } catch (const TypeTooLarge&) {
      refuseLargeType(node->nameSpan);
    }
  }
}

// On one line, however it was laid out.
std::string Compiler::sourceOf(Span span) const {
  std::string text;
  std::string_view rest = rules_->sources.text(span);
  while (true) {
    const std::size_t end = rest.find('\n');
    std::string_view line = rest.substr(0, end);
    if (end == std::string_view::npos) return text.append(line);
    if (line.find('"') == std::string_view::npos) line = line.substr(0, line.find('#'));
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (!line.empty()) text.append(line) += ' ';
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n", end), rest.size()));
  }
}

// For a hint, which should stay short and should never quote the library.
std::string Compiler::quote(Span span) const {
  constexpr std::size_t longest = 48;
  if (!rules_->sources.isUsers(span)) return "x";
  return span.end - span.begin > longest ? "(...)" : sourceOf(span);
}

void Compiler::refuseLargeType(Span span) const {
  reporter_.refuse(Cause::TooLarge, span, "this type is too large",
                   fmt::format("a type may have {} parts, nested {} deep; keep long rows in a list",
                               withCommas(mostSlots), deepestType));
}

Operand Compiler::unknown() {
  if (frame_->reachable && !reporter_.hasDoubts()) {
    reporter_.doubt(frame_->span,
                    "cannot tell what type this has, because it comes from an empty list, pool or dictionary",
                    "say what that would hold, as in `let hits: [Int] = []`");
  }
  return frame_->blank(types_.unknown);
}

Operand Compiler::refuse(Span span, std::string message, const Hint& hint, Cause cause) {
  reporter_.mismatch(span, std::move(message), hint, cause);
  return unknown();
}

}  // namespace oddsworth::compiler
