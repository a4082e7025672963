#pragma once

// Finds the lists that are only added to and read by folds, and what reads them, for kept_readings.cpp.

#include <cstdint>
#include <optional>
#include <vector>

#include "engines/plan/collections.hpp"
#include "engines/plan/telling_apart.hpp"
#include "ir/analysis/effects.hpp"

namespace oddsworth::plan {

enum class Reads : std::uint8_t { Size, SmallSize, First, Last, Sorted, Count, Sum, Extreme, Loop };

struct ListReader {
  Reads reads = Reads::Size;
  const Node* node = nullptr;  ///< What is replaced.
  Id list = 0;
  Slot most = 0;  ///< How many items it needs, or up to what size.
  std::size_t fold = 0;
};

struct Fold {
  ListReader reader;
  Ids start{};                        ///< These have the kinds of its state.
  std::size_t first = 0;              ///< Where that is, in the state of all the folds.
  Node turn{};                        ///< For a loop: {counter or count, carried..., item... => state...}.
  std::optional<std::size_t> stop{};  ///< The slot that leaves its start once the loop has ended early.
  bool counts = false;                ///< Its last slot is the number of items so far.
};

/// The versions of a list that need not be made.
struct FoldedList {
  Ids members;
  std::vector<ListReader> readers;
  std::vector<Kind> item;
  bool isPool = false;
  std::vector<Fold> folds;
  Ids start;
  std::vector<std::uint32_t> names;
};

bool addsItems(const Function& function, const Node& node);

/// Their `folds`, `start` and `names` are left for the rewrite to fill in.
std::vector<FoldedList> findFoldedLists(const Flows& flows, const EffectTable& effects,
                                        const Folding& folding);

}  // namespace oddsworth::plan
