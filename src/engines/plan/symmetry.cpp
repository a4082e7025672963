// Puts a list in its standard form during a play. Items are sorted within each class of places, and values
// are renamed within each class of values.

#include "engines/plan/symmetry.hpp"

#include <algorithm>
#include <tuple>

#include "math/probability/meter.hpp"
#include "support/values/pools.hpp"

namespace oddsworth::plan {
namespace {

// Of the exact engine's work.
constexpr std::size_t itemsPerUnit = 4;

class Arranger final : public Oracle {
 public:
  explicit Arranger(std::shared_ptr<const Symmetry> symmetry)
      : symmetry_(std::move(symmetry)), classes_(symmetry_->classes) {}

  Slot answer(const Slot* arguments, Heap& heap) const override {
    List* list = toList(arguments[0]);
    math::Meter::note(0, list->length / itemsPerUnit);
    if (symmetry_->labels == Labels::Values) return fromList(renamed(heap, *list));
    return fromList(classes_.empty() ? sortList(heap, retain(list), list->stride)
                                     : sortedByClass(heap, *list));
  }

 private:
  List* sortedByClass(Heap& heap, const List& list) const {
    const auto isBelow = [&](const Slot* a, const Slot* b) {
      return compareItems(*list.layout, a, b, list.stride) < 0;
    };
    List* made = makeList(heap, list.layout, list.slots(), list.length);
    std::vector<const Slot*> alike;
    for (const std::vector<Slot>& places : classes_) {
      const auto first = std::ranges::lower_bound(places, 1);
      const auto end = std::ranges::upper_bound(places, Slot{list.length});
      alike.clear();
      // By insertion, as the list was sorted before its last change.
      for (auto place = first; place < end; ++place) {
        const Slot* item = list.item(static_cast<std::size_t>(*place - 1));
        const bool isLast = alike.empty() || !isBelow(item, alike.back());
        alike.insert(isLast ? alike.end() : std::ranges::upper_bound(alike, item, isBelow), item);
      }
      for (auto place = first; place < end; ++place)
        std::copy_n(alike[static_cast<std::size_t>(place - first)], list.stride,
                    made->item(static_cast<std::size_t>(*place - 1)));
    }
    return made;
  }

  // In each class, the commonest value becomes the first of the class, and so on.
  List* renamed(Heap& heap, List& list) const {
    std::vector<std::tuple<std::size_t, Slot, Slot>> groups;  // The class, the copies negated, and the value.
    for (const auto& [value, copies] : symmetry_->groupsOf(heap, list))
      groups.emplace_back(symmetry_->classOf(value), -copies, value);
    std::ranges::sort(groups);
    List* made = heap.make(list.layout, list.length);
    for (std::size_t i = 0, rank = 0; i < groups.size(); ++i, ++rank) {
      const auto [number, lack, own] = groups[i];
      if (i > 0 && std::get<0>(groups[i - 1]) != number) rank = 0;
      const Slot value = number < classes_.size() ? classes_[number][rank] : own;
      if (symmetry_->isPool) made = poolAdd(heap, made, &value, -lack);
      for (Slot copy = lack; !symmetry_->isPool && copy < 0; ++copy) made = append(heap, made, &value);
    }
    return symmetry_->isPool ? made : sortList(heap, made, 1);
  }

  std::shared_ptr<const Symmetry> symmetry_;
  const std::vector<std::vector<Slot>>& classes_;
};

class FewerFaces final : public Oracle {
 public:
  explicit FewerFaces(std::shared_ptr<const Symmetry> symmetry) : symmetry_(std::move(symmetry)) {}

  Slot answer(const Slot* arguments, Heap& heap) const override {
    List& list = *toList(arguments[0]);
    const auto sides = static_cast<std::size_t>(arguments[1]);
    math::Meter::note(0, sides / itemsPerUnit);
    const bool isPlaces = symmetry_->labels == Labels::Places;
    std::vector<Slot> copies(sides + 1);
    for (const auto& [value, count] :
         isPlaces ? std::vector<std::pair<Slot, Slot>>() : symmetry_->groupsOf(heap, list)) {
      if (value >= 1 && value <= arguments[1]) copies[static_cast<std::size_t>(value)] = count;
    }
    const auto isLikeTheLast = [&](std::size_t face) {
      const std::size_t number = symmetry_->classOf(static_cast<Slot>(face));
      if (number == symmetry_->classes.size() || number != symmetry_->classOf(static_cast<Slot>(face - 1)))
        return false;
      if (!isPlaces) return copies[face] == copies[face - 1];
      return face <= list.length &&
             compareItems(*list.layout, list.item(face - 1), list.item(face - 2), list.stride) == 0;
    };
    List* faces = heap.make(layout_, 0);
    for (std::size_t first = 1, end = 2; first <= sides; first = end++) {
      while (end <= sides && isLikeTheLast(end)) ++end;
      const auto face = static_cast<Slot>(first);
      faces = poolAdd(heap, faces, &face, static_cast<Slot>(end - first));
    }
    return fromList(faces);
  }

 private:
  std::shared_ptr<const Symmetry> symmetry_;
  const Layout* layout_ = Layout::of({Kind::Int, Kind::Int});
};

}  // namespace

std::size_t Symmetry::classOf(Slot label) const {
  if (kind == Kind::Int) return numbers.contains(label) ? numbers.at(label) : classes.size();
  const auto holds = [&](const std::vector<Slot>& members) {
    return std::ranges::binary_search(members, label, LabelOrder{kind});
  };
  return static_cast<std::size_t>(std::ranges::find_if(classes, holds) - classes.begin());
}

std::vector<std::pair<Slot, Slot>> Symmetry::groupsOf(Heap& heap, List& given) const {
  List* list = isPool ? retain(&given) : sortList(heap, retain(&given), 1);
  std::vector<std::pair<Slot, Slot>> groups;
  for (std::size_t i = 0; i < list->length; ++i) {
    if (groups.empty() || LabelOrder{kind}(groups.back().first, *list->item(i)) || isPool)
      groups.emplace_back(*list->item(i), 0);
    groups.back().second = countsCopies ? groups.back().second + (isPool ? groupCount(*list, i) : 1) : 1;
  }
  heap.release(list);
  return groups;
}

std::shared_ptr<const Oracle> makeArranger(std::shared_ptr<const Symmetry> symmetry) {
  return std::make_shared<Arranger>(std::move(symmetry));
}

std::shared_ptr<const Oracle> makeFewerFaces(std::shared_ptr<const Symmetry> symmetry) {
  return std::make_shared<FewerFaces>(std::move(symmetry));
}

}  // namespace oddsworth::plan
