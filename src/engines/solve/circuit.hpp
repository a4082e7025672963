#pragma once

// Most cycles in games go through one position: the round in which everyone misses. Once the value of that
// head is guessed, the rest follow in a single pass, which ends with a new value for the head. Newton's
// method finds the guess that comes back unchanged, in three passes or so, and how far it comes back from the
// guess bounds its error. Subgames need not be spelled out. It declines a cycle that has no such head, that a
// play could stay in, or that is seldom left.

#include "engines/solve/unfold.hpp"

namespace oddsworth::solve {

class Circuit {
 public:
  static constexpr std::uint32_t outside = UINT32_MAX;

  Circuit(const game::Game& game, math::Meter& meter) : game_(game), meter_(meter) {}

  void clear() {
    members_.clear();
    ways_.clear();
    chances_.clear();
  }
  /// Members are numbered in this order. `subgame` is only read if that is its turn.
  void addNode(Turn turn, std::uint32_t subgame) {
    const auto first = static_cast<std::uint32_t>(ways_.size());
    members_.push_back({turn, subgame, first, first});
  }
  /// For each of its edges: the member it leads to and its reward, or `outside` and all that it is worth.
  void addWay(std::uint32_t to, double worth, double chance) {
    Way& way = ways_.emplace_back();
    way.to = to;
    way.worth = worth;
    chances_.push_back(chance);
    ++members_.back().endWay;
  }

  /// `head` is a guess at it. Members need not all be in the cycle.
  bool solve(std::uint32_t head);
  double value(std::uint32_t member) const { return members_[member].trend.value; }
  /// Beyond that of what lies outside.
  double error(std::uint32_t member) const;

 private:
  enum class Search : std::uint8_t { Waiting, Open, Done };
  struct Member {
    Turn turn = Turn::Chance;
    std::uint32_t subgame = 0;
    std::uint32_t firstWay = 0;
    std::uint32_t endWay = 0;
    std::uint32_t nextWay = 0;
    Search search = Search::Waiting;
    Trend trend{};
  };
  struct Way {
    std::uint32_t to = 0;
    double worth = 0;
  };

  std::uint32_t sortFrom(std::uint32_t head);
  void pass(std::uint32_t head, double guess, double nearness);

  const game::Game& game_;
  math::Meter& meter_;
  math::Vector<Member> members_;
  math::Vector<Way> ways_;
  math::Vector<double> chances_;       // By way.
  math::Vector<std::uint32_t> order_;  // Each after those that it leads to, the head apart.
  math::Vector<std::uint32_t> path_;
  math::Vector<Trend> inside_;
  double errorAtHead_ = 0;
};

}  // namespace oddsworth::solve
