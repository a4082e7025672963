#pragma once

// The moves of a whole range of states, worked out once. "Take 5 to 12 from `ogre`" is the same eight moves
// wherever the ogre survives them, and in a box each is a fixed distance from the state's own cell. So most
// states of a game of counters run no code and hash nothing. Where ranges prove too narrow to repay the
// finding, they are seldom tried again.

#include <boost/unordered/unordered_flat_map.hpp>

#include "engines/game/game.hpp"
#include "engines/game/range_stepper.hpp"

namespace oddsworth::game {

/// What a node is, as `Subgame` keeps it.
struct Move {
  Turn turn = Turn::Leaf;
  std::uint32_t detail = 0;
  std::uint8_t player = 0;
  bool sticks = false;  ///< It is a roll that may never end, which is then its last edge.
};

class SharedMoves {
 public:
  /// The moves of one range.
  class Fan {
   public:
    Move move;

    const Vector<Bounds>& range() const { return range_; }
    std::size_t size() const { return edges_.size(); }
    double earned(std::size_t edge) const { return edges_[edge].earned; }
    std::uint32_t formAfter(std::size_t edge) const { return bundles_[edges_[edge].bundle].form; }
    /// Gives each column of the state that an edge leads to.
    void visitTerms(std::size_t edge, auto visit) const {
      const Slot* offset = offsets_.data() + edges_[edge].offsets;
      for (const Column& column : bundles_[edges_[edge].bundle].columns)
        visit(Term{column.source, 1, *offset++});
    }

   private:
    friend class SharedMoves;

    // One column of the states that some edges lead to: its source, and the least and most that they add.
    struct Column {
      std::int32_t source = Term::constant;
      Bounds offsets;
    };
    // Edges that lead to one form, and take each column from the same source.
    struct Bundle {
      std::uint32_t form = States::noForm;
      Vector<Column> columns;
      std::uint32_t layouts = 0;  // That of the form when `Edge::distance` was worked out.
    };
    struct Edge {
      std::uint32_t bundle = 0;
      std::uint32_t distance = 0;  // From the lowest corner of the bundle's cells.
      std::size_t offsets = 0;     // Where its own start.
      double earned = 0;
    };

    Vector<Bounds> range_;
    Vector<Bundle> bundles_;
    Vector<Edge> edges_;
    Vector<Slot> offsets_;
  };

  using Arrivals = std::vector<RangeStepper::Arrival>;
  /// A state with more moves is left to the machine.
  static constexpr std::size_t mostMoves = 1 << 14;

  explicit SharedMoves(States& states) : states_(states), flat_(states.widest()) {}

  /// The fan whose range holds this state, if one is known.
  Fan* find(std::uint32_t form, const Slot* flat);
  /// Has the next `find` and `mayAdd` for a form try their hardest.
  void trust(std::uint32_t form);
  /// After `find` has failed: whether it is worth making one.
  bool mayAdd(std::uint32_t form);
  /// After that.
  Fan& add(std::uint32_t form, Move move, const std::vector<Bounds>& range, const Arrivals& arrivals);

  /// Adds the state's edges to the subgame, and any new states that they lead to.
  void follow(Fan& fan, const Slot* flat, Subgame& subgame, double sign);

  /// Keeps one of each set of moves that lead to the same state and earn the same, throughout the range.
  /// Returns what each move has become.
  static std::vector<std::uint32_t> dropRepeats(Arrivals& arrivals, const std::vector<Bounds>& range);

 private:
  // Each form has a tree of fans. A state that is outside one goes on by a column that is outside.
  struct Branch {
    std::uint32_t parent = 0;
    std::uint32_t column = 0;
    Slot value = 0;

    friend bool operator==(const Branch&, const Branch&) = default;
    friend std::size_t hash_value(const Branch& branch) {
      return static_cast<std::size_t>(mixHash(Slot{branch.parent} << 16 | branch.column, branch.value));
    }
  };
  struct Twig {
    Fan* fan = nullptr;
    std::uint32_t number = 0;
  };
  struct Known {
    std::vector<Fan*> fans;
    Fan* last = nullptr;
    std::int64_t credit = 0;
  };

  Known& knownOf(std::uint32_t form);
  bool findCorners(Fan& fan, const Slot* flat);
  void plant(std::uint32_t form, Fan& fan);

  States& states_;
  std::deque<Fan> fans_;
  std::vector<Known> known_;  // By form.
  boost::unordered_flat_map<Branch, Twig, boost::hash<Branch>, std::equal_to<>,
                            math::Counted<std::pair<const Branch, Twig>>>
      branches_;
  Branch missing_;                                        // Where the last search ended.
  std::vector<std::pair<Form*, std::uint32_t>> corners_;  // By bundle.
  std::vector<Slot> flat_;
};

}  // namespace oddsworth::game
