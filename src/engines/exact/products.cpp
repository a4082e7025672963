#include "engines/exact/products.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "engines/exact/key_table.hpp"
#include "support/values/interner.hpp"

namespace oddsworth::exact {
namespace {

using Form = Varied::Form;

// A pass over this many rows is a unit of work.
constexpr std::size_t rowsPerWork = 16;
// Two factors that were reached by different sums are the same if they differ by no more than this share.
constexpr double rounding = 1e-14;

void countRows(std::size_t rows) { math::Meter::note(0, 1 + rows / rowsPerWork); }

// Differences of Ints always fit when taken unsigned.
std::uint64_t above(Slot low, Slot value) {
  return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(low);
}

std::shared_ptr<const Column> rowsOf(const Column& column, const Vector<std::uint32_t>& rows) {
  Vector<Slot> values(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) values[i] = column.values[rows[i]];
  return std::make_shared<Column>(std::move(values));
}

// For each row, a number that only equal rows share. Returns how many numbers there may be.
std::size_t numberRows(const Factor& factor, Vector<std::uint32_t>& numbers) {
  const std::size_t roomy = 4 * factor.size() + 1024;
  double box = 1;
  for (const Factor::Named& each : factor.columns)
    box *= static_cast<double>(above(each.column->low, each.column->high)) + 1;
  if (box <= static_cast<double>(roomy) && std::ranges::none_of(factor.columns, &Factor::Named::isAddress)) {
    for (const auto& [name, column, isAddress] : factor.columns) {
      const Slot low = column->low;
      const auto side = static_cast<std::uint32_t>(column->high - low + 1);
      for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] = numbers[i] * side + static_cast<std::uint32_t>(column->values[i] - low);
    }
    return static_cast<std::size_t>(box);
  }
  std::vector<Kind> kinds;
  for (const Factor::Named& each : factor.columns) kinds.push_back(each.isAddress ? Kind::List : Kind::Int);
  KeyTable rows(kinds);
  std::vector<Slot> row(factor.columns.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    for (std::size_t k = 0; k < row.size(); ++k) row[k] = factor.columns[k].column->values[i];
    numbers[i] = rows.add(row.data());
  }
  countRows(8 * numbers.size());
  return rows.size();
}

void mergeRows(Factor& factor) {
  Vector<std::uint32_t> numbers(factor.size());
  Vector<double> sums(numberRows(factor, numbers), math::impossible<double>());
  Vector<std::uint32_t> rows(sums.size());
  for (std::uint32_t i = 0; i < numbers.size(); ++i) {
    sums[numbers[i]] += (*factor.weights)[i];
    rows[numbers[i]] = i;
  }
  countRows(2 * numbers.size() + sums.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (!math::isPossible(sums[i])) continue;
    sums[kept] = sums[i];
    rows[kept++] = rows[i];
  }
  rows.resize(kept);
  sums.resize(kept);
  for (Factor::Named& each : factor.columns) each.column = rowsOf(*each.column, rows);
  factor.weights = std::make_shared<Vector<double>>(std::move(sums));
  factor.isLoose = false;
}

void addLeaves(Varied& value, std::vector<Varied*>& leaves) {
  if (value.form == Form::Known || value.form == Form::Column) leaves.push_back(&value);
  for (Varied& part : value.parts) addLeaves(part, leaves);
}

void addShape(const Varied& value, std::vector<Slot>& shape) {
  const bool isLeaf = value.form == Form::Known || value.form == Form::Column;
  shape.push_back(isLeaf ? -1 : static_cast<Slot>(value.parts.size()));
  if (value.form == Form::Put) shape.push_back(-2 - static_cast<Slot>(value.op));
  for (const Varied& part : value.parts) addShape(part, shape);
}

constexpr std::size_t noFactor = SIZE_MAX;

// A tidy product, laid out to be compared with others of the same shape, leaf by leaf.
struct Spelt {
  explicit Spelt(Product& given) : product(&given), leaves(given.leaves()), hashes(given.factors.size()) {
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      const bool isKnown = leaves[i]->isKnown();
      owners.push_back(isKnown ? noFactor : given.factorOf(*leaves[i]));
      columns.push_back(isKnown ? nullptr : &given.columnOf(*leaves[i]));
      if (isKnown) {
        ofKnown += hashOfKnown(i);
      } else {
        std::uint64_t& hash = hashes[owners[i]];
        hash = mixHash(hash + i + 1, static_cast<Slot>(columns[i]->values.size()));
        if (!leaves[i]->isAddress) hash = mixHash(mixHash(hash, columns[i]->low), columns[i]->high);
      }
    }
    // Factors often differ only in their weights. As a float, a weight seldom shows how it was rounded.
    for (std::size_t f = 0; f < hashes.size(); ++f) {
      const Vector<double>& weights = *given.factors[f].weights;
      hashes[f] = mixHash(hashes[f], fromReal(static_cast<float>(weights[weights.size() / 2])));
    }
    ofFactors = std::accumulate(hashes.begin(), hashes.end(), std::uint64_t{0});
  }

  std::uint64_t hashOfKnown(std::size_t leaf) const { return mixHash(mixHash(leaf, 1), leaves[leaf]->slot); }
  /// Of all but this leaf and its factor.
  std::uint64_t hashWithout(std::size_t leaf, bool withKnown) const {
    const bool isKnown = owners[leaf] == noFactor;
    const std::uint64_t known = ofKnown - (isKnown ? hashOfKnown(leaf) : 0);
    return ofFactors - (isKnown ? 0 : hashes[owners[leaf]]) + (withKnown ? known : 0);
  }

  Product* product;
  std::vector<Varied*> leaves;
  std::vector<std::size_t> owners;
  std::vector<const Column*> columns;
  std::vector<std::uint64_t> hashes;  // By factor.
  std::uint64_t ofKnown = 0;
  std::uint64_t ofFactors = 0;
};

// Whether the leaf is in a factor that both have.
bool isInSameFactor(const Spelt& a, const Spelt& b, std::size_t leaf) {
  if (a.owners[leaf] == noFactor || b.owners[leaf] == noFactor) return false;
  for (std::size_t i = 0; i < a.leaves.size(); ++i) {
    const bool isIn = a.owners[i] == a.owners[leaf];
    if (isIn != (b.owners[i] == b.owners[leaf])) return false;
    if (isIn && a.columns[i] != b.columns[i] && a.columns[i]->values != b.columns[i]->values) return false;
  }
  const Vector<double>& ours = *a.product->factors[a.owners[leaf]].weights;
  const Vector<double>& theirs = *b.product->factors[b.owners[leaf]].weights;
  return &ours == &theirs ||
         std::ranges::equal(ours, theirs, [](double x, double y) { return std::abs(x - y) <= rounding * x; });
}

// Whether they differ only in known values, and in the factor that the `axis` is in. Marks where they do.
bool mayMerge(const Spelt& a, const Spelt& b, std::size_t axis, std::vector<bool>& differs) {
  std::vector<bool> found = differs;
  std::vector<bool> isSame(a.hashes.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (a.owners[i] == noFactor && b.owners[i] == noFactor) {
      if (a.leaves[i]->slot != b.leaves[i]->slot) found[i] = true;
    } else if (a.owners[i] != noFactor && (isSame[a.owners[i]] || isInSameFactor(a, b, i))) {
      isSame[a.owners[i]] = true;
    } else {
      const auto isOnAxis = [&](const Spelt& one) {
        return one.owners[i] == noFactor || one.owners[i] == one.owners[axis];
      };
      if (!isOnAxis(a) || !isOnAxis(b)) return false;
      found[i] = true;
    }
  }
  differs = std::move(found);
  return true;
}

// The first becomes their sum, with one new factor for all the leaves in which they differ. The rest get no
// weight.
void addUp(const std::vector<Spelt*>& all, const std::vector<bool>& differs) {
  std::vector<std::size_t> leaves;
  for (std::size_t i = 0; i < differs.size(); ++i) {
    if (differs[i]) leaves.push_back(i);
  }
  double total = 0;
  for (const Spelt* each : all) total += each->product->weight;
  std::vector<Vector<Slot>> columns(leaves.size());
  Vector<double> weights;
  bool lasts = false;
  for (const Spelt* each : all) {
    const auto varied = std::ranges::find_if(leaves, [&](std::size_t i) { return each->columns[i]; });
    const double share = std::exchange(each->product->weight, 0) / total;
    if (varied == leaves.end()) {
      weights.push_back(share);
    } else {
      const Factor& factor = each->product->factors[each->owners[*varied]];
      for (const double weight : *factor.weights) weights.push_back(weight * share);
      lasts |= factor.lasts;
    }
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      if (const Column* column = each->columns[leaves[k]])
        columns[k].insert(columns[k].end(), column->values.begin(), column->values.end());
      columns[k].resize(weights.size(), each->leaves[leaves[k]]->slot);
    }
  }
  Product& sum = *all[0]->product;
  sum.weight = total;
  sum.factors.push_back({{}, std::make_shared<Vector<double>>(std::move(weights)), lasts, true});
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    Varied& leaf = *all[0]->leaves[leaves[k]];
    leaf = sum.addColumn(sum.factors.size() - 1, std::move(columns[k]), leaf.isAddress);
  }
  sum.tidy();
  *all[0] = Spelt(sum);
}

void mergeAlong(std::vector<Spelt>& all, std::size_t axis, bool withKnown) {
  std::vector<std::pair<std::uint64_t, std::size_t>> order;
  // The order in which they are added must not hang on a hash, which may be of an address.
  std::unordered_map<std::uint64_t, std::size_t> firsts;
  for (std::size_t i = 0; i < all.size(); ++i)
    order.emplace_back(firsts.try_emplace(all[i].hashWithout(axis, withKnown), i).first->second, i);
  if (firsts.size() == all.size()) return;
  std::ranges::sort(order);
  for (std::size_t i = 0; i < order.size();) {
    std::vector<Spelt*> alike{&all[order[i].second]};
    std::vector<bool> differs(alike[0]->leaves.size());
    for (const std::uint64_t first = order[i++].first; i < order.size() && order[i].first == first; ++i) {
      if (mayMerge(*alike[0], all[order[i].second], axis, differs)) alike.push_back(&all[order[i].second]);
    }
    if (alike.size() > 1) addUp(alike, differs);
  }
  std::erase_if(all, [](const Spelt& each) { return each.product->weight == 0; });
}

// Where a list is in parts in one product, so it must be in the others.
void takeListsApart(std::vector<Product>& products) {
  for (std::size_t i = 0; i < products[0].values.size(); ++i) {
    const auto hasItems = [&](const Product& each) { return each.values[i].second.form == Form::Items; };
    if (std::ranges::none_of(products, hasItems)) continue;
    for (Product& each : products) {
      Varied& value = each.values[i].second;
      if (value.isKnown()) value = Varied::itemsOf(*toList(value.slot));
    }
  }
}

}  // namespace

Varied Varied::itemsOf(const List& list) {
  Varied items{.form = Form::Items, .layout = list.layout};
  for (std::size_t i = 0; i < list.slotCount(); ++i)
    items.parts.push_back(known(list.slots()[i], list.layout->kinds[i % list.stride] == Kind::List));
  return items;
}

Column::Column(Vector<Slot> given) : values(std::move(given)) {
  Slot least = values[0];
  Slot most = values[0];
  for (const Slot value : values) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  low = least;
  high = most;
  countRows(values.size());
}

std::vector<Slot> Column::distinct() const {
  if (above(low, high) == 1) return {low, high};
  std::vector<Slot> found(values.begin(), values.end());
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  countRows(8 * values.size());
  return found;
}

std::pair<std::size_t, const Column*> Product::find(const Varied& value) const {
  for (std::size_t factor = 0;; ++factor) {
    for (const Factor::Named& each : factors.at(factor).columns) {
      if (each.name == value.slot) return {factor, each.column.get()};
    }
  }
}

Varied Product::settled(Varied value) const {
  if (value.form != Form::Column) return value;
  const Column& column = columnOf(value);
  return column.low == column.high ? Varied::known(column.low, value.isAddress) : value;
}

Varied Product::addColumn(std::size_t factor, Vector<Slot> column, bool isAddress) {
  factors[factor].columns.push_back({++names_, std::make_shared<Column>(std::move(column)), isAddress});
  return settled({.form = Form::Column, .isAddress = isAddress, .slot = names_});
}

void Product::reweigh(std::size_t factor, const Vector<std::uint32_t>& rows, Vector<double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  weight *= total;
  if (total > 0) {
    for (double& each : weights) each /= total;
  }
  for (Factor::Named& each : factors[factor].columns) each.column = rowsOf(*each.column, rows);
  factors[factor].weights = std::make_shared<Vector<double>>(std::move(weights));
}

std::size_t Product::join(std::size_t first, std::size_t second) {
  if (first > second) std::swap(first, second);
  Factor& outer = factors[first];
  const Factor& inner = factors[second];
  const std::size_t count = outer.size() * inner.size();
  for (Factor::Named& each : outer.columns) {
    Vector<Slot> repeated;
    repeated.reserve(count);
    for (const Slot value : each.column->values) repeated.insert(repeated.end(), inner.size(), value);
    each.column = std::make_shared<Column>(std::move(repeated));
  }
  for (const auto& [name, column, isAddress] : inner.columns) {
    Vector<Slot> repeated;
    repeated.reserve(count);
    while (repeated.size() < count)
      repeated.insert(repeated.end(), column->values.begin(), column->values.end());
    outer.columns.push_back({name, std::make_shared<Column>(std::move(repeated)), isAddress});
  }
  Vector<double> weights(count);
  for (std::size_t i = 0; i < outer.size(); ++i)
    math::addScaled(&weights[i * inner.size()], inner.weights->data(), inner.size(), (*outer.weights)[i]);
  outer.weights = std::make_shared<Vector<double>>(std::move(weights));
  outer.lasts |= inner.lasts;
  outer.isLoose = true;
  factors.erase(factors.begin() + static_cast<std::ptrdiff_t>(second));
  return first;
}

std::optional<Varied> Product::useUpInSum(const Varied& a, const Varied& b, bool subtracts,
                                          bool mayBothLast) {
  if (a.form != Form::Column || b.form != Form::Column) return std::nullopt;
  const auto [first, ofA] = find(a);
  const auto [second, ofB] = find(b);
  const bool lasts = factors[first].lasts || factors[second].lasts;
  const auto isDense = [](const Column& column) {
    constexpr Slot far = Slot{1} << 40;
    return -far < column.low && column.high < far &&
           above(column.low, column.high) < 4 * column.values.size() + 16;
  };
  const auto needed = std::ranges::count_if(leaves(), [&, one = first, other = second](const Varied* leaf) {
    return !leaf->isKnown() && (factorOf(*leaf) == one || factorOf(*leaf) == other);
  });
  if (first == second || needed != 2 || !isDense(*ofA) || !isDense(*ofB) ||
      (factors[first].lasts && factors[second].lasts && !mayBothLast))
    return std::nullopt;
  Vector<double> row(static_cast<std::size_t>(ofA->high - ofA->low + 1), math::impossible<double>());
  for (std::size_t i = 0; i < ofA->values.size(); ++i)
    row[static_cast<std::size_t>(ofA->values[i] - ofA->low)] += (*factors[first].weights)[i];
  Vector<double> sums(row.size() + static_cast<std::size_t>(ofB->high - ofB->low),
                      math::impossible<double>());
  for (std::size_t i = 0; i < ofB->values.size(); ++i) {
    const auto shift =
        static_cast<std::size_t>(subtracts ? ofB->high - ofB->values[i] : ofB->values[i] - ofB->low);
    math::addScaled(&sums[shift], row.data(), row.size(), (*factors[second].weights)[i]);
    countRows(row.size() / 4);
  }
  const Slot low = ofA->low + (subtracts ? -ofB->high : ofB->low);
  Vector<Slot> column;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (math::isPossible(sums[i])) column.push_back(low + static_cast<Slot>(i));
  }
  std::erase_if(sums, [](double each) { return !math::isPossible(each); });
  factors.push_back({{}, std::make_shared<Vector<double>>(std::move(sums)), lasts});
  return addColumn(factors.size() - 1, std::move(column));
}

std::vector<Product> Product::split(const Varied& value) const {
  const auto [factor, column] = find(value);
  const std::vector<Slot> cases = column->distinct();
  std::vector<Vector<std::uint32_t>> rows(cases.size());
  std::vector<Vector<double>> weights(cases.size());
  for (std::uint32_t i = 0; i < column->values.size(); ++i) {
    const auto at = std::ranges::lower_bound(cases, column->values[i]) - cases.begin();
    rows[static_cast<std::size_t>(at)].push_back(i);
    weights[static_cast<std::size_t>(at)].push_back((*factors[factor].weights)[i]);
  }
  countRows(4 * column->values.size());
  std::vector<std::size_t> order(cases.size());
  std::iota(order.begin(), order.end(), 0);
  if (value.isAddress) std::ranges::sort(order, {}, [&](std::size_t i) { return rows[i][0]; });
  std::vector<Product> made(cases.size(), *this);
  for (std::size_t i = 0; i < made.size(); ++i)
    made[i].reweigh(factor, rows[order[i]], std::move(weights[order[i]]));
  return made;
}

std::vector<Varied*> Product::leaves() {
  std::vector<Varied*> found;
  for (auto& [id, value] : values) addLeaves(value, found);
  return found;
}

void Product::tidy() {
  std::vector<Slot> needed;
  for (Varied* leaf : leaves()) {
    *leaf = settled(*leaf);
    if (!leaf->isKnown()) needed.push_back(leaf->slot);
  }
  math::Meter::note(0, 4 + needed.size());
  const auto place = [&](const Factor::Named& each) { return std::ranges::find(needed, each.name); };
  for (Factor& factor : factors) {
    const bool shrinks = std::erase_if(factor.columns, [&](const Factor::Named& each) {
                           return place(each) == needed.end();
                         }) != 0;
    if (factor.columns.empty() || !(shrinks || factor.isLoose)) continue;
    // So that equal factors have their rows in the same order.
    std::ranges::sort(factor.columns, {}, place);
    mergeRows(factor);
  }
  std::erase_if(factors, [](const Factor& factor) { return factor.columns.empty(); });
}

void mergeProducts(std::vector<Product>& products, math::Meter& meter) {
  for (Product& each : products) each.tidy();
  if (products.size() < 2) return;
  takeListsApart(products);
  std::map<std::vector<Slot>, std::vector<Spelt>> byShape;
  for (Product& each : products) {
    std::vector<Slot> shape;
    for (const auto& [id, value] : each.values) addShape(value, shape);
    meter.spend(10 + 4 * shape.size());
    byShape[shape].emplace_back(each);
  }
  for (auto& [shape, alike] : byShape) {
    // Known values that differ may be independent of each other, so at first they are merged one at a time.
    for (const bool withKnown : {true, false}) {
      for (std::size_t axis = 0; alike.size() > 1 && axis < alike[0].leaves.size(); ++axis)
        mergeAlong(alike, axis, withKnown);
    }
    // With no values left, they are all the same.
    for (std::size_t i = 1; i < alike.size() && alike[0].leaves.empty(); ++i)
      alike[0].product->weight += std::exchange(alike[i].product->weight, 0);
  }
  std::erase_if(products, [](const Product& each) { return each.weight == 0; });
}

}  // namespace oddsworth::exact
