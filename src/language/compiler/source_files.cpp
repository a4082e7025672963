#include "language/compiler/source_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "language/compiler/modules.hpp"
#include "language/syntax/characters.hpp"
#include "support/base/suggest.hpp"

namespace oddsworth::compiler {
namespace {

std::vector<std::vector<const File*>> levelsFrom(const File& file) {
  std::vector<std::vector<const File*>> levels{{&file}};
  std::set<const File*> seen{&file};
  while (true) {
    std::vector<const File*> next;
    for (const File* near : levels.back()) {
      for (const auto& [use, used] : near->used) {
        if (seen.insert(used).second) next.push_back(used);
      }
    }
    if (next.empty()) return levels;
    std::sort(next.begin(), next.end(), [](const File* a, const File* b) { return a->rank < b->rank; });
    levels.push_back(std::move(next));
  }
}

// So that a name which a later release adds to a bundled module cannot take the place of a designer's.
std::vector<std::vector<const File*>> bundledLast(const std::vector<std::vector<const File*>>& levels) {
  std::vector<std::vector<const File*>> ordered;
  for (const bool builtIn : {false, true}) {
    for (std::vector<const File*> level : levels) {
      std::erase_if(level, [&](const File* file) { return file->builtIn != builtIn; });
      if (!level.empty()) ordered.push_back(std::move(level));
    }
  }
  return ordered;
}

}  // namespace

Files::Files(const SourceText& model, const FileReader& readFile, Sources& sources)
    : readFile_(readFile), sources_(sources) {
  load(model.name, model.text, false);
  if (!errors_.empty()) throw Error(Error::Kind::Fault, std::move(errors_));
  indexPrelude();
}

// Parsing all of the prelude would take longer than answering most questions. Each of its functions starts
// a line with `fn`, so they can be found without parsing.
void Files::indexPrelude() {
  prelude_.number = sources_.add("<prelude>", std::string(preludeText()), true);
  prelude_.builtIn = true;
  const std::string_view text = sources_.text(prelude_.number);
  constexpr std::string_view start = "\nfn ";
  for (std::size_t at = text.find(start); at != std::string_view::npos;) {
    const std::size_t name = at + start.size();
    const std::size_t next = text.find(start, name);
    library_[text.substr(name, text.find('(', name) - name)].unparsed.push_back(
        {prelude_.number, static_cast<std::uint32_t>(at),
         static_cast<std::uint32_t>(std::min(next, text.size()))});
    at = next;
  }
}

const std::vector<const Node*>& Files::library(std::string_view name) {
  static const std::vector<const Node*> none;
  const auto found = library_.find(name);
  if (found == library_.end()) return none;
  for (const Span span : std::exchange(found->second.unparsed, {})) {
    const syntax::Tree& tree = libraryTrees_.emplace_back(syntax::parse(sources_.text(span.file), span));
    if (!tree.errors.empty())
      throw std::logic_error(fmt::format("the prelude's `{}`: {}", name, tree.errors[0].message));
    found->second.functions.push_back(tree.statements[0]);
  }
  return found->second.functions;
}

std::vector<std::string> Files::libraryNames() const {
  std::vector<std::string> names;
  for (const auto& [name, entry] : library_) {
    if (name[0] != '_') names.emplace_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::optional<SourceText> Files::readBeside(const File& from, const std::string& path) const {
  const std::string& name = sources_.name(from.number);
  if (!from.builtIn) return readFile_ ? readFile_(name, path) : std::nullopt;
  // A bundled module is known as `<name>`, and brings its own tables, unless the designer has others.
  const std::string shown = fmt::format("<{}>", path);
  if (std::optional<SourceText> other = readFile_ ? readFile_(name, shown) : std::nullopt) return other;
  for (const Example::File& table : moduleTables(std::string_view(name).substr(1, name.size() - 2))) {
    if (table.name == path) return SourceText{shown, std::string(table.text)};
  }
  return std::nullopt;
}

void Files::report(Cause cause, Span span, std::string message, std::string hint) {
  if (errors_.size() < syntax::mostErrors)
    errors_.push_back(sources_.diagnose(cause, span, std::move(message), std::move(hint)));
}

const File* Files::load(std::string name, std::string_view bytes, bool builtIn) {
  if (bytes.size() > largestFile) {
    report(Cause::TooLarge, {}, fmt::format("`{}` is too large for rules", name),
           fmt::format("the limit is {} MB a file", largestFile >> 20));
    return nullptr;
  }
  File& file = files_.emplace_back();
  file.builtIn = builtIn;
  file.number = sources_.add(std::move(name), syntax::decode(bytes), builtIn);
  const std::string& text = sources_.text(file.number);
  file.tree = syntax::parse(text, {file.number, 0, static_cast<std::uint32_t>(text.size())});
  for (const syntax::Problem& error : file.tree.errors)
    report(error.cause, error.span, error.message, error.hint);
  for (const Node* statement : file.tree.statements) declare(file, *statement);
  file.loading = false;
  file.levels = bundledLast(levelsFrom(file));
  file.rank = inOrder_.size();
  inOrder_.push_back(&file);
  return &file;
}

const File* Files::follow(const File& from, const Node& use) {
  std::optional<SourceText> source;
  if (use.isFile()) {
    if (readFile_) source = readFile_(sources_.name(from.number), use.text);
    if (!source) {
      report(Cause::CannotRead, use.nameSpan,
             fmt::format("there is no file called `{}` beside these rules", use.text),
             moduleText(use.text)          ? fmt::format("for the bundled module, write `use {}`", use.text)
             : use.text.ends_with(".odds") ? "check its spelling and its folder"
                                           : "write its whole name, with the `.odds`");
    }
  } else if (const std::optional<std::string_view> text = moduleText(use.text)) {
    source = SourceText{fmt::format("<{}>", use.text), std::string(*text)};
  } else {
    const std::vector<std::string_view> names = moduleNames();
    std::string hint = didYouMean(use.text, {names.begin(), names.end()});
    if (hint.empty()) hint = fmt::format("for a file of your own, write `use \"{}.odds\"`", use.text);
    report(Cause::UnknownName, use.nameSpan, fmt::format("there is no module called `{}`", use.text),
           std::move(hint));
  }
  if (!source) return nullptr;

  for (const File& file : files_) {
    if (sources_.name(file.number) != source->name) continue;
    if (!file.loading) return &file;
    report(Cause::NotAllowed, use.nameSpan, fmt::format("`{}` would end up using itself", use.text),
           "move what both files need into a third, and use that from each");
    return nullptr;
  }
  if (files_.size() < mostFiles) return load(std::move(source->name), source->text, !use.isFile());
  report(Cause::TooLarge, use.nameSpan, "these rules use too many files",
         fmt::format("the limit is {}", mostFiles));
  return nullptr;
}

void Files::declare(File& file, const Node& statement) {
  if (statement.is(Form::Use)) {
    if (const File* used = follow(file, statement)) file.used[&statement] = used;
  }
  if (statement.is(Form::Let)) declareNames(file, *statement.pattern());
  if (statement.is(Form::Let) && statement.position() != nullptr) declare(file, *statement.position());
  if (statement.is(Form::Knob)) file.variables.try_emplace(statement.name, statement.nameSpan);
  if (!statement.isDeclaration() || statement.is(Form::Expect)) return;

  const auto [earlier, added] = file.declarations.try_emplace(statement.name, &statement);
  if (!added && isOverload(file, statement)) {
    file.overloads.emplace(statement.name, &statement);
  } else if (!added) {
    report(Cause::DuplicateName, statement.nameSpan,
           fmt::format("`{}` is already declared on line {}", statement.name,
                       sources_.line(earlier->second->span)),
           "give one of them another name");
  }
  checkDistinct(statement);
  for (std::size_t i = 0; statement.is(Form::Enum) && i < statement.items.size(); ++i) {
    file.members.emplace(statement.items[i]->name, File::Member{&statement, static_cast<Slot>(i)});
  }
}

// Whether its first parameter's type is written otherwise than in each earlier function of its name.
bool Files::isOverload(const File& file, const Node& function) const {
  const auto differs = [&](const Node* other) {
    return canShareName(*other) &&
           sources_.text(other->items[0]->type->span) != sources_.text(function.items[0]->type->span);
  };
  const auto [first, last] = file.overloads.equal_range(function.name);
  return canShareName(function) && differs(file.declarations.at(function.name)) &&
         file.overloads.count(function.name) + 1 < mostNamesakes &&
         std::all_of(first, last, [&](const auto& entry) { return differs(entry.second); });
}

void Files::declareNames(File& file, const Node& pattern) {
  if (pattern.is(Form::Name)) file.variables.try_emplace(pattern.name, pattern.span);
  for (const Node* item : pattern.items) declareNames(file, *item);
}

void Files::checkDistinct(const Node& declaration) {
  std::set<std::string_view> names;
  for (const Node* item : declaration.items) {
    if (item->name == "_" || names.insert(item->name).second) continue;
    report(Cause::DuplicateName, item->nameSpan,
           fmt::format("`{}` appears twice in `{}`", item->name, declaration.name),
           "give one of them another name");
  }
}

}  // namespace oddsworth::compiler
