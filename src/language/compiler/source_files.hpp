#pragma once

// The files that a model is made of, parsed once, and what each declares.

#include <deque>
#include <map>
#include <unordered_map>

#include "language/compiler/compile.hpp"
#include "language/syntax/tree.hpp"

namespace oddsworth::compiler {

using syntax::Form;
using syntax::Node;

constexpr std::size_t largestFile = 4 << 20;
constexpr std::size_t mostFiles = 200;
constexpr std::size_t mostNamesakes = 20;  ///< Functions of one name in one file.

/// A function whose first parameter has a written type, by which it can be told from others of its name.
inline bool canShareName(const Node& node) {
  return node.is(Form::Function) && !node.items.empty() && node.items[0]->type != nullptr &&
         !node.items[0]->isInOut();
}

struct File {
  std::uint32_t number = 0;  ///< In `Sources`.
  std::size_t rank = 0;      ///< A file comes after those that it uses.
  bool builtIn = false;
  bool loading = true;
  syntax::Tree tree;
  std::unordered_map<const Node*, const File*> used;  ///< By each `use`.
  /// Itself, then the files that it uses, then those that they use: a name on a nearer level wins.
  std::vector<std::vector<const File*>> levels;

  std::map<std::string_view, const Node*> declarations;    ///< Functions, structs, enums and positions.
  std::multimap<std::string_view, const Node*> overloads;  ///< Functions that share an earlier one's name.
  std::map<std::string_view, Span> variables;              ///< At the top level.
  struct Member {
    const Node* declaration;
    Slot position;
  };
  std::multimap<std::string_view, Member> members;  ///< Of its enums.
};

class Files {
 public:
  /// Reads the model and all that it uses. Throws an `Error` with every fault in their syntax.
  Files(const SourceText& model, const FileReader& readFile, Sources& sources);

  const File& model() const { return *inOrder_.back(); }
  const File& prelude() const { return prelude_; }
  /// By rank, without the prelude.
  const std::vector<const File*>& inOrder() const { return inOrder_; }

  /// The prelude's functions of this name, one for each kind of first argument. Parsed when first asked for.
  const std::vector<const Node*>& library(std::string_view name);
  /// A file that `load` names, or nothing if there is none.
  std::optional<SourceText> readBeside(const File& from, const std::string& path) const;
  /// The prelude's functions that a designer may call.
  std::vector<std::string> libraryNames() const;

 private:
  struct LibraryEntry {
    std::vector<Span> unparsed;
    std::vector<const Node*> functions;
  };

  void indexPrelude();
  const File* load(std::string name, std::string_view bytes, bool builtIn);
  const File* follow(const File& from, const Node& use);
  void declare(File& file, const Node& statement);
  bool isOverload(const File& file, const Node& function) const;
  void declareNames(File& file, const Node& pattern);
  void checkDistinct(const Node& declaration);
  void report(Cause cause, Span span, std::string message, std::string hint = {});

  const FileReader& readFile_;
  Sources& sources_;
  std::deque<File> files_;
  std::vector<const File*> inOrder_;
  File prelude_;
  std::unordered_map<std::string_view, LibraryEntry> library_;
  std::deque<syntax::Tree> libraryTrees_;
  std::vector<Diagnostic> errors_;
};

}  // namespace oddsworth::compiler
