#pragma once

// The IR's primitive operations, on all the states of a product at once.

#include <optional>

#include "engines/exact/products.hpp"
#include "support/values/interner.hpp"

namespace oddsworth::exact {

/// Where one of these gives nothing or false, the answer is not a column of any one factor. The caller splits
/// the product on `wanted`, and asks again of each piece. They throw `Fault`.
class VariedOps {
 public:
  using Values = std::vector<Varied>;

  VariedOps(const ir::Function& function, Interner& interner) : function_(function), interner_(interner) {}

  const Varied& wanted() const { return wanted_; }
  /// Whether no more turns follow, so that nothing is lost by joining factors that last.
  bool isPastLoops = true;

  std::optional<Varied> apply(Product& product, const ir::Node& node, Values given);
  /// Makes it `Known`.
  bool pin(Product& product, Varied& value);
  /// Makes each `Known`, or a `Column` of one and the same factor.
  bool align(Product& product, Values& values, bool mayJoin = false);

 private:
  bool want(const Varied& column) {
    wanted_ = column;
    return false;
  }
  bool flatten(Product& product, Varied& value);
  bool flattenExtreme(Product& product, Varied& value);
  std::optional<Varied> compareExtreme(Product& product, ir::Op op, const Values& sides);
  Varied extreme(Product& product, ir::Op op, const Values& given);
  std::optional<Varied> onItems(Product& product, const ir::Node& node, Values& given);
  Varied byRow(Product& product, const ir::Node& node, const Values& aligned);
  Varied byRow(Product& product, ir::Op op, const Varied& a, const Varied& b);

  const ir::Function& function_;
  Interner& interner_;
  Heap heap_;
  Varied wanted_;
};

/// Reads values that have been aligned, a row at a time.
class RowReader {
 public:
  RowReader(const Product& product, const VariedOps::Values& aligned);

  std::optional<std::size_t> factor;  ///< Nothing if all are known.
  std::size_t size() const { return weights_ ? weights_->size() : 1; }
  double weight(std::size_t row) const { return weights_ ? (*weights_)[row] : 1; }
  const Slot* read(std::size_t row) {
    for (const auto& [position, values] : columns_) row_[position] = values[row];
    return row_.data();
  }

 private:
  std::vector<Slot> row_;
  std::vector<std::pair<std::size_t, const Slot*>> columns_;
  const Vector<double>* weights_ = nullptr;
};

}  // namespace oddsworth::exact
