#pragma once

// Turns a loop that looks through a list inside out, so that it is fed the items one at a time. It keeps the
// last few that it may look back at. If it looks ahead, its turns come that much later.

#include "engines/plan/list_walks.hpp"

namespace oddsworth::plan {

class Feed {
 public:
  /// `excess` is that of the loop's last index, and `size` the number of items, if it is known beforehand.
  static std::optional<Feed> of(const ListFacts& facts, const Walk& walk, std::optional<Excess> excess,
                                std::optional<Id> size, std::vector<Kind> item);

  /// A copy of the loop, in which the look-ups that cannot fail in `take` are not checked.
  Node& loop() { return loop_; }
  /// Whether `take` reads the loop's last index.
  bool isBounded() const { return isBounded_; }
  /// The items before this one make no difference.
  Slot firstWanted() const { return first_ + walk_.back; }

  /// The state is whether the loop has ended, the items that it keeps, and what it carries.
  Ids start() const;
  Ids take(Builder& build, Id position, const Ids& item, const Ids& state) const;
  /// Takes any turns that are left after the last item, and defines the loop's results.
  void finish(Builder& build, Id size, const Ids& state) const;

 private:
  Feed(const ListFacts& facts, Walk walk, std::vector<Kind> item)
      : facts_(&facts), walk_(std::move(walk)), item_(std::move(item)), loop_(*walk_.loop) {}

  Slot width() const { return walk_.ahead - walk_.back + 1; }
  Ids blanks(Slot items) const;
  Ids turn(Builder& build, Id counter, const Ids& carried, const Ids& window, Id last, bool isLate) const;

  const ListFacts* facts_;
  Walk walk_;
  std::vector<Kind> item_;
  Node loop_;
  Slot first_ = 1;
  std::optional<Id> size_;
  bool isBounded_ = true;
  bool mayOverrun_ = true;
};

}  // namespace oddsworth::plan
