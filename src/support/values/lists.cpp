#include "support/values/lists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "support/base/pace.hpp"
#include "support/base/unicode.hpp"
#include "support/values/arithmetic.hpp"

namespace oddsworth {
namespace {

template <class T>
int order(T a, T b) {
  return static_cast<int>(b < a) - static_cast<int>(a < b);
}

int compareLists(const List& a, const List& b, Reals reals) {
  if (&a == &b) return 0;
  const std::size_t shared = std::min(a.slotCount(), b.slotCount());
  int found = 0;
  std::size_t i = 0;
  for (; i < shared && found == 0; ++i) {
    if (a.slots()[i] == b.slots()[i]) continue;
    // A list of copies, as `repeated` makes, has only one pair of items to compare.
    const std::size_t before = i - a.stride;
    if (i >= a.stride && a.slots()[i] == a.slots()[before] && b.slots()[i] == b.slots()[before]) continue;
    found = compareSlots(a.layout->kinds[i % a.stride], a.slots()[i], b.slots()[i], reals);
  }
  countWork(i);
  return found != 0 ? found : order(a.length, b.length);
}

}  // namespace

int compareSlots(Kind kind, Slot a, Slot b, Reals reals) {
  switch (kind) {
    case Kind::Int: return order(a, b);
    case Kind::Real:
      return reals == Reals::Tolerant && nearlyEqual(toReal(a), toReal(b)) ? 0 : order(toReal(a), toReal(b));
    case Kind::List: return compareLists(*toList(a), *toList(b), reals);
  }
  return 0;
}

int compareItems(const Layout& layout, const Slot* a, const Slot* b, std::size_t slots, Reals reals) {
  for (std::size_t i = 0; i < slots; ++i) {
    if (a[i] == b[i]) continue;
    if (layout.onlyInts) return order(a[i], b[i]);
    if (const int found = compareSlots(layout.kinds[i], a[i], b[i], reals); found != 0) return found;
  }
  return 0;
}

void badIndex(const List& list, Slot index) {
  if (list.length == 0) {
    throw Fault{fmt::format("there is no item {}: the list is empty", index), "test its `.size()` first"};
  }
  throw Fault{fmt::format("there is no item {} in a list of {}", index, list.length),
              index == 0  ? "lists count from 1, and a search gives 0 when it finds nothing; test for 0 first"
              : index < 0 ? "lists count from 1, and `.last()` gives the last item"
                          : fmt::format("its items are numbered 1 to {}", list.length)};
}

List* makeList(Heap& heap, const Layout* layout, const Slot* items, std::size_t length) {
  List* list = heap.make(layout, length);
  list->length = static_cast<std::uint32_t>(length);
  std::copy_n(items, list->slotCount(), list->slots());
  retainItems(*layout, items, length);
  return list;
}

List* makeRange(Heap& heap, Slot low, Slot high) {
  if (high < low) return heap.make(Layout::ints(), 0);
  const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  const std::size_t length = std::min<std::uint64_t>(span, Heap::longestList) + 1;
  List* list = heap.make(Layout::ints(), length);
  list->length = static_cast<std::uint32_t>(length);
  for (std::size_t i = 0; i < length; ++i) list->slots()[i] = low + static_cast<Slot>(i);
  return list;
}

List* setSlot(Heap& heap, List* list, Slot index, std::uint32_t slot, Slot value) {
  const std::size_t position = checkedIndex(*list, index);
  const bool isList = list->layout->holdsLists && list->layout->kinds[slot] == Kind::List;
  if (isList) retain(toList(value));
  list = heap.own(list, list->length);
  Slot& place = list->item(position)[slot];
  if (isList) heap.release(toList(place));
  place = value;
  return list;
}

List* insertItem(Heap& heap, List* list, std::size_t position, const Slot* item) {
  if (list->layout->holdsLists) retainItems(*list->layout, item, 1);
  list = heap.own(list, list->length + 1);
  Slot* place = list->item(position);
  std::copy_backward(place, list->item(list->length), list->item(list->length + 1));
  for (std::uint32_t slot = 0; slot < list->stride; ++slot) place[slot] = item[slot];
  ++list->length;
  return list;
}

List* eraseItem(Heap& heap, List* list, std::size_t position) {
  list = heap.own(list, list->length);
  if (list->layout->holdsLists) {
    for (std::uint32_t slot = 0; slot < list->stride; ++slot) {
      if (list->layout->kinds[slot] == Kind::List) heap.release(toList(list->item(position)[slot]));
    }
  }
  std::copy(list->item(position + 1), list->item(list->length), list->item(position));
  --list->length;
  return list;
}

List* insertSorted(Heap& heap, List* list, const Slot* item) {
  std::size_t position = list->length;
  while (position > 0 && compareItems(*list->layout, list->item(position - 1), item, list->stride) > 0) {
    --position;
  }
  return insertItem(heap, list, position, item);
}

List* concat(Heap& heap, List* list, const List& more) {
  const bool itself = list == &more;
  const std::uint32_t added = more.length;
  list = heap.own(list, std::size_t{list->length} + added);
  const Slot* items = itself ? list->slots() : more.slots();
  std::copy_n(items, std::size_t{added} * list->stride, list->item(list->length));
  retainItems(*list->layout, items, added);
  list->length += added;
  return list;
}

List* sortList(Heap& heap, List* list, std::size_t keySlots, Reals reals) {
  list = heap.own(list, list->length);
  // An insertion sort needs no memory, and is the quickest for a few items.
  constexpr std::size_t fewItems = 12;
  if (list->length <= fewItems && list->layout == Layout::ints() && keySlots == 1) {
    Slot* items = list->slots();
    for (std::size_t next = 1; next < list->length; ++next) {
      // Without a branch on the numbers, which could not be predicted.
      for (std::size_t i = next; i > 0; --i) {
        const Slot swapped = items[i] < items[i - 1] ? items[i] ^ items[i - 1] : 0;
        items[i] ^= swapped;
        items[i - 1] ^= swapped;
      }
    }
    return list;
  }
  if (list->length <= fewItems) {
    for (std::size_t next = 1; next < list->length; ++next) {
      for (std::size_t i = next;
           i > 0 && compareItems(*list->layout, list->item(i), list->item(i - 1), keySlots, reals) < 0; --i)
        std::swap_ranges(list->item(i - 1), list->item(i), list->item(i));
    }
    return list;
  }
  if (list->layout == Layout::ints() && keySlots == 1) {
    sortAndCount(list->slots(), list->item(list->length));
    return list;
  }
  std::vector<std::uint32_t> sorted(list->length);
  std::iota(sorted.begin(), sorted.end(), 0);
  std::stable_sort(sorted.begin(), sorted.end(), [&](std::uint32_t a, std::uint32_t b) {
    countWork(keySlots);
    return compareItems(*list->layout, list->item(a), list->item(b), keySlots, reals) < 0;
  });
  const std::vector<Slot> before(list->slots(), list->item(list->length));
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    std::copy_n(before.data() + std::size_t{sorted[i]} * list->stride, list->stride, list->item(i));
  }
  return list;
}

List* reverseList(Heap& heap, List* list) {
  list = heap.own(list, list->length);
  for (std::size_t i = 0; i < list->length / 2; ++i) {
    std::swap_ranges(list->item(i), list->item(i + 1), list->item(list->length - 1 - i));
  }
  return list;
}

List* zipLists(Heap& heap, const Layout* layout, const List& a, const List& b) {
  const std::uint32_t length = std::min(a.length, b.length);
  List* list = heap.make(layout, length);
  list->length = length;
  for (std::size_t i = 0; i < length; ++i) {
    std::copy_n(b.item(i), b.stride, std::copy_n(a.item(i), a.stride, list->item(i)));
  }
  retainItems(*layout, list->slots(), length);
  return list;
}

List* makeText(Heap& heap, std::string_view text) {
  List* list = heap.make(Layout::ints(), text.size());
  while (!text.empty()) list->slots()[list->length++] = takeLetter(text);
  return list;
}

std::string textOf(const List& text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.length; ++i) appendLetter(bytes, static_cast<char32_t>(text.slots()[i]));
  return bytes;
}

}  // namespace oddsworth
