#pragma once

// Many states at once, as a product of independent factors. Four runners on 60 squares are 13 million states,
// but four factors of 60 rows. A sum of such products can stand for any distribution, and is short when the
// factors seldom meet.

#include <memory>
#include <optional>

#include "engines/exact/outcomes.hpp"
#include "ir/core/program.hpp"

namespace oddsworth::exact {

/// A value in all the states of a product.
struct Varied {
  enum class Form : std::uint8_t {
    Known,   ///< The same in all.
    Column,  ///< It depends on the row of one factor. `slot` names the column.
    Items,   ///< A list, whose slots are the `parts`.
    Put,     ///< An `op` on the `parts`, which is put off since they are in different factors.
  };
  Form form = Form::Known;
  ir::Op op = ir::Op::Max;
  bool isAddress = false;  ///< Of a `Known` or a `Column` of lists. Their order differs from run to run.
  Slot slot = 0;
  const Layout* layout = nullptr;
  std::vector<Varied> parts{};

  static Varied known(Slot slot, bool isAddress = false) { return {.isAddress = isAddress, .slot = slot}; }
  /// The same list, taken apart.
  static Varied itemsOf(const List& list);
  bool isKnown() const { return form == Form::Known; }
  friend bool operator==(const Varied&, const Varied&) = default;
};

struct Column {
  explicit Column(Vector<Slot> given);
  /// Each once, from low to high.
  std::vector<Slot> distinct() const;

  Vector<Slot> values;
  Slot low = 0;
  Slot high = 0;
};

/// The joint distribution of some values. It has at least one row, and its weights add up to 1.
struct Factor {
  struct Named {
    Slot name = 0;
    std::shared_ptr<const Column> column;
    bool isAddress = false;
  };
  std::vector<Named> columns;
  std::shared_ptr<const Vector<double>> weights;
  bool lasts = false;    ///< It has come through from an earlier turn, and is not just a roll.
  bool isLoose = false;  ///< It has grown since its equal rows were last merged.

  std::size_t size() const { return weights->size(); }
};

class Product {
 public:
  double weight = 1;
  std::vector<std::pair<ir::Id, Varied>> values;  ///< Those that are still needed.
  std::vector<Factor> factors;

  /// Both take a `Column`.
  std::size_t factorOf(const Varied& value) const { return find(value).first; }
  const Column& columnOf(const Varied& value) const { return *find(value).second; }
  /// A column that has only one value is `Known`.
  Varied settled(Varied value) const;
  Varied addColumn(std::size_t factor, Vector<Slot> column, bool isAddress = false);

  /// Gives a factor these of its rows, with new weights. What they fall short of 1 comes off the product's.
  void reweigh(std::size_t factor, const Vector<std::uint32_t>& rows, Vector<double> weights);
  /// Makes one factor of two, and returns its place.
  std::size_t join(std::size_t first, std::size_t second);
  /// Adds or subtracts by convolution, if each is all that is needed of its factor, and `values` holds it
  /// once. The caller must then forget both.
  std::optional<Varied> useUpInSum(const Varied& a, const Varied& b, bool subtracts, bool mayBothLast);
  /// One product for each value of a `Column`.
  std::vector<Product> split(const Varied& value) const;
  /// Forgets the columns that no value needs, and merges the rows that only they told apart.
  void tidy();

  /// The values that have no parts, in order.
  std::vector<Varied*> leaves();

 private:
  std::pair<std::size_t, const Column*> find(const Varied& value) const;

  Slot names_ = 0;
};

/// Adds up those products that differ in only one factor. All have the same variables.
void mergeProducts(std::vector<Product>& products, math::Meter& meter);

}  // namespace oddsworth::exact
