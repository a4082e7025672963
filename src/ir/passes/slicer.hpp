#pragma once

// Backward program slicing (Weiser), over data and control dependences. Dead-code elimination is the slice of
// everything that can be seen. A function has one slice for all its callers, so it keeps whatever any of them
// needs.

#include "ir/passes/passes.hpp"

namespace oddsworth::passes {

/// Cuts a program down to what some of its nodes depend on. The program must outlive it.
class Slicer {
 public:
  /// Every node has a place: its number in program order. Each function has one too, before its nodes.
  using Place = std::uint32_t;

  struct Entry {
    const Node* node = nullptr;  ///< Null for a function.
    std::uint32_t function = 0;
    Place parent = 0;
    Place end = 0;                ///< One past the last node inside it.
    std::vector<Place> jumps;     ///< To its label.
    std::vector<Place> failures;  ///< That end one of its regions.
    std::vector<Place> callers;   ///< Of a function.
  };

  struct Slice {
    std::vector<bool> nodes;                 ///< By place.
    std::vector<std::vector<bool>> values;   ///< By function.
    std::vector<std::vector<bool>> results;  ///< Of each function.
  };

  explicit Slicer(const Program& program);

  const std::vector<Entry>& entries() const { return entries_; }
  /// All that is needed to run the `roots` whenever the program would, on the same values.
  Slice select(const std::vector<Place>& roots) const;
  Program cut(const Slice& slice) const;
  /// The same, with the parts taken out of the slicer's own program and not copied.
  Program cut(const Slice& slice, Program&& program) const;

 private:
  class Marker;
  template <class Source>
  class Cutter;

  struct Origin {
    Place place = 0;
    std::uint32_t position = 0;
    bool isParameter = false;
  };

  template <class Whole>
  Program cutFrom(Whole& program, const Slice& slice) const;
  void index(const Region& region, Place parent, std::vector<Place>& labels);

  const Program& program_;
  std::vector<Entry> entries_;
  std::vector<Place> functions_;
  std::vector<std::vector<Origin>> origins_;
};

enum class DeadRolls : bool { Dropped, Kept };

/// Removes what cannot affect a record, an error or whether the play ends.
Program prune(Program program, DeadRolls rolls);

}  // namespace oddsworth::passes
