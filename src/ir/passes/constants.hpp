#pragma once

// Partial evaluation: code that depends on no roll is run once while compiling. Such code may never end, so
// each try has a limit of steps, and after a few failures the rest is left for the plays.

#include "ir/core/walker.hpp"
#include "ir/passes/rewrite.hpp"

namespace oddsworth::passes {

/// Whether it is given only constants, and is or holds a call that is given a table or a text. Such a call
/// prepares the play, as in reading a roster.
bool isPreparation(const Function& function, const Node& node);

/// Runs loops and calls while compiling, for one rewrite of `source`.
class Constants {
 public:
  Constants(const Program& source, const RewriteOptions& options, Heap& heap, Interner& interner)
      : source_(source), options_(options), heap_(heap), interner_(interner) {}

  /// The results of a node that depends on nothing and does nothing else. `fault` is set if it is sure to
  /// fail.
  std::optional<std::vector<Slot>> run(const Function& function, const Node& node, const EffectTable& effects,
                                       std::optional<PlacedFault>* fault = nullptr);

 private:
  std::optional<std::vector<Slot>> workOut(const Function& function, const Node& node);
  Program alone(const Function& function, const Node& node) const;

  const Program& source_;
  const RewriteOptions& options_;
  Heap& heap_;
  Interner& interner_;
  int givenUp_ = 0;
};

}  // namespace oddsworth::passes
