#pragma once

#include <algorithm>
#include <utility>

#include "math/probability/meter.hpp"

namespace oddsworth::game {

/// What each edge adds to the goal. Most games have only a few different amounts, so an edge takes one byte
/// until there are too many.
class Rewards {
 public:
  /// For amounts that will mostly differ.
  static Rewards uncoded() {
    Rewards made;
    made.isCoded_ = false;
    return made;
  }

  /// Whether no edge adds anything.
  bool empty() const { return size_ == 0; }
  double operator[](std::size_t edge) const {
    return edge >= size_ ? 0 : amounts_[isCoded_ ? codes_[edge] : edge];
  }
  void prefetch(std::size_t edge) const {
    if (edge < codes_.size()) __builtin_prefetch(&codes_[edge]);
  }
  /// Every amount, at least once.
  const math::Vector<double>& amounts() const { return amounts_; }

  /// Edges must come in order. Those that are skipped add nothing.
  void add(std::size_t edge, double amount) {
    if (amounts_.empty()) amounts_.push_back(0);
    if (isCoded_) {
      const auto code = static_cast<std::size_t>(std::ranges::find(amounts_, amount) - amounts_.begin());
      if (code <= UINT8_MAX) {
        if (code == amounts_.size()) amounts_.push_back(amount);
        codes_.resize(size_ = edge + 1);
        codes_.back() = static_cast<std::uint8_t>(code);
        return;
      }
      math::Vector<double> each;
      for (const std::uint8_t own : std::exchange(codes_, math::Vector<std::uint8_t>()))
        each.push_back(amounts_[own]);
      amounts_ = std::move(each);
      isCoded_ = false;
    }
    amounts_.resize(size_ = edge + 1);
    amounts_.back() = amount;
  }

 private:
  math::Vector<std::uint8_t> codes_;
  math::Vector<double> amounts_;  // By code, or else by edge.
  std::size_t size_ = 0;
  bool isCoded_ = true;
};

}  // namespace oddsworth::game
