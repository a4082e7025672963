#include "engines/game/states.hpp"

#include <algorithm>
#include <bit>

#include "ir/core/edit.hpp"

namespace oddsworth::game {
namespace {

// A longer axis grows by half at a time, so that the box is seldom laid out again.
constexpr std::uint32_t longestExactAxis = 8;
constexpr Slot farthestInABox = Slot{1} << 30;

// A game that is partly explored fills only a corner of its box, so a small box may be emptier.
double mostCellsFor(double states) {
  return std::min({1024 + 32 * states, (1 << 21) + 8 * states, double{1 << 30}});
}

bool isNear(Slot value) { return value > -farthestInABox && value < farthestInABox; }

// Gives the axes their strides, unless they make too many cells.
bool fitsABox(std::vector<Axis>& axes, std::uint32_t states) {
  std::uint64_t cells = 1;
  for (Axis& axis : axes) {
    axis.stride = static_cast<std::uint32_t>(cells);
    axis.reciprocal = (std::uint64_t{1} << 32) / cells;
    cells *= axis.extent;
    if (static_cast<double>(cells) > mostCellsFor(states)) return false;
  }
  return true;
}

std::optional<std::uint32_t> cellOf(const std::vector<Axis>& axes, const Slot* flat) {
  std::uint64_t cell = 0;
  for (const Axis& axis : axes) {
    const std::uint64_t place = axis.placeOf(*flat++);
    if (place >= axis.extent) return std::nullopt;
    cell += place * axis.stride;
  }
  return static_cast<std::uint32_t>(cell);
}

void readCell(const std::vector<Axis>& axes, std::uint64_t cell, Slot* flat) {
  std::uint64_t above = 0;
  for (std::size_t i = axes.size(); i-- > 0;) {
    // Divides by the stride. Multiplying is far quicker, and falls short by one at most.
    std::uint64_t quotient = cell * axes[i].reciprocal >> 32;
    quotient += cell - quotient * axes[i].stride >= axes[i].stride ? 1 : 0;
    flat[i] = axes[i].low + static_cast<Slot>(quotient - above * axes[i].extent);
    above = quotient;
  }
}

}  // namespace

States::States(exact::Stepper& stepper, bool isWholePlay)
    : stepper_(stepper),
      isWholePlay_(isWholePlay),
      // Lists whose items are never changed one by one, such as hands, are better left as one word.
      spreads_(isWholePlay &&
               std::ranges::any_of(stepper.plan().program.functions[0].body.nodes,
                                   [](const ir::Node& node) { return ir::holds(node, ir::Op::Set); })),
      byStop_(stepper.plan().routines[0].end),
      flat_(stepper.widest() * (spreads_ ? mostSpread : 1)) {}

void States::clear(std::uint32_t reserved) {
  places_.assign(reserved, {});
  for (Form& form : forms_) {
    form.keys.clear(true);
    form.nodes.clear();
    form.size = 0;
  }
}

void States::close() {
  for (Form& form : forms_) {
    form.cells = Vector<std::uint32_t>();
    form.nodes = Vector<std::uint32_t>();
  }
}

Spelling States::spellingOf(const Layout* layout, std::size_t length) const {
  if (!spreads_ || !layout->onlyInts || length == 0 || length * layout->stride > mostSpread) return {};
  return {layout, static_cast<std::uint32_t>(length)};
}

std::uint32_t States::formFor(std::uint32_t stop, const std::vector<Spelling>& spellings) {
  for (const std::uint32_t number : byStop_[stop]) {
    if (forms_[number].spellings == spellings) return number;
  }
  std::vector<Kind> kinds;
  std::vector<Form::Name> names;
  const Spelling* spelling = spellings.data();
  const exact::StopShape& shape = stepper_.shape(stop);
  for (std::size_t i = 0; i < shape.kinds.size(); ++i) {
    const Spelling own = shape.kinds[i] == Kind::List ? *spelling++ : Spelling{};
    const std::size_t columns = own.layout == nullptr ? 1 : own.slots();
    kinds.insert(kinds.end(), columns, own.layout == nullptr ? shape.kinds[i] : Kind::Int);
    for (std::size_t item = 0; item < columns; ++item) {
      const auto before = std::ranges::count(names, shape.names[i], &Form::Name::first);
      names.emplace_back(shape.names[i], static_cast<std::size_t>(before));
    }
  }
  forms_.push_back({stop, spellings, std::move(kinds), std::move(names)});
  return byStop_[stop].emplace_back(static_cast<std::uint32_t>(forms_.size() - 1));
}

std::uint32_t States::add(std::uint32_t stop, const Slot* key) {
  const exact::StopShape& shape = stepper_.shape(stop);
  if (!byStop_[stop].empty() && (!spreads_ || shape.listColumns.empty()))
    return addFlat(byStop_[stop][0], key);
  spellings_.clear();
  Slot* flat = flat_.data();
  for (const Kind kind : shape.kinds) {
    const Slot slot = *key++;
    if (kind == Kind::List &&
        spellings_.emplace_back(spellingOf(toList(slot)->layout, toList(slot)->length)).layout != nullptr) {
      flat = std::copy_n(toList(slot)->slots(), toList(slot)->slotCount(), flat);
    } else {
      *flat++ = slot;
    }
  }
  return addFlat(formFor(stop, spellings_), flat_.data());
}

std::uint32_t States::addFlat(std::uint32_t number, const Slot* flat) {
  Form& form = forms_[number];
  while (form.isBox) {
    if (const auto cell = cellOf(form.axes, flat)) return addCell(number, form, *cell);
    growBox(form, flat);
  }
  const std::uint32_t index = form.keys.add(flat);
  if (index < form.nodes.size()) return form.nodes[index];
  const std::uint32_t node = form.nodes.emplace_back(newNode(number, form, index));
  if (isWholePlay_ && std::has_single_bit(form.size)) tryBox(form);
  return node;
}

void States::tryBox(Form& form) {
  if (std::ranges::any_of(form.kinds, [](Kind kind) { return kind != Kind::Int; })) return;
  std::vector<Slot> flat(form.kinds.size());
  std::vector<Axis> axes(flat.size());
  for (std::uint32_t index = 0; index < form.size; ++index) {
    form.keys.read(index, flat.data());
    for (std::size_t i = 0; i < flat.size(); ++i) {
      if (!isNear(flat[i])) return;
      const Slot high = index == 0 ? flat[i] : std::max(flat[i], axes[i].low + axes[i].extent - 1);
      axes[i].low = index == 0 ? flat[i] : std::min(flat[i], axes[i].low);
      axes[i].extent = static_cast<std::uint32_t>(high - axes[i].low + 1);
    }
  }
  if (fitsABox(axes, form.size)) layOut(form, std::move(axes), true);
}

void States::growBox(Form& form, const Slot* flat) {
  std::vector<Axis> axes = form.axes;
  for (Axis& axis : axes) {
    const Slot value = *flat++;
    if (axis.placeOf(value) < axis.extent) continue;
    if (!isNear(value)) return layOut(form, {}, false);
    const Slot spare = axis.extent > longestExactAxis ? axis.extent / 2 : 0;
    const Slot end = axis.low + axis.extent;
    if (value >= end) {
      axis.extent = static_cast<std::uint32_t>(std::max(value + 1, end + spare) - axis.low);
      continue;
    }
    // Most numbers that fall stop at 0.
    axis.low = std::min(value, value < 0 ? axis.low - spare : std::max<Slot>(axis.low - spare, 0));
    axis.extent = static_cast<std::uint32_t>(end - axis.low);
  }
  const bool isBox = fitsABox(axes, form.size);
  layOut(form, std::move(axes), isBox);
}

// Moves every state of the form into a new box, or else into its hash table.
void States::layOut(Form& form, std::vector<Axis> axes, bool isBox) {
  Vector<std::uint32_t> cells;
  if (isBox) cells.resize(axes.empty() ? 1 : std::size_t{axes.back().stride} * axes.back().extent);
  std::vector<Slot> flat(form.kinds.size());
  for (const std::uint32_t node : form.isBox ? form.cells : form.nodes) {
    if (node == 0) continue;
    readFlat(node, flat.data());
    const std::uint32_t index = places_[node].index =
        isBox ? *cellOf(axes, flat.data()) : form.keys.add(flat.data());
    (isBox ? cells[index] : form.nodes.emplace_back()) = node;
  }
  if (isBox) {
    form.keys.clear(false);
    form.nodes = Vector<std::uint32_t>();
  }
  form.axes = std::move(axes);
  form.cells = std::move(cells);
  form.isBox = isBox;
  ++form.layouts;
}

void States::readFlat(std::uint32_t node, Slot* flat) const {
  const Place place = places_[node];
  const Form& form = forms_[place.form];
  form.isBox ? readCell(form.axes, place.index, flat) : form.keys.read(place.index, flat);
}

void States::read(std::uint32_t node, Slot* key) {
  if (!spreads_) return readFlat(node, key);
  readFlat(node, flat_.data());
  gather(formOf(node), flat_.data(), key);
}

void States::gather(std::uint32_t number, const Slot* flat, Slot* key) {
  const Form& form = forms_[number];
  const Spelling* spelling = form.spellings.data();
  for (const Kind kind : stepper_.shape(form.stop).kinds) {
    const Spelling own = kind == Kind::List ? *spelling++ : Spelling{};
    if (own.layout == nullptr) {
      *key++ = *flat++;
    } else {
      *key++ = fromList(stepper_.interner().intern(own.layout, flat, own.length));
      flat += own.slots();
    }
  }
}

}  // namespace oddsworth::game
