#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "engines/exact/run.hpp"
#include "math/markov/absorbing_chain.hpp"

namespace oddsworth::exact {

/// Solves a loop that may come back to a state it has been in, as an absorbing Markov chain. It finds the
/// states breadth first, until there are no more or the rest are too unlikely to matter, and moves their
/// weight to the loop's exits. It runs out of work if the states go on without end and their chances do not
/// fall, as in an unbiased random walk.
template <class W>
class OpenLoop {
 public:
  OpenLoop(Run<W>& run, const plan::Stage& stage);

  void solve();

 private:
  using Place = typename Run<W>::Place;

  /// An output that is recorded, with some chance, on each visit to a node.
  struct Record {
    std::uint32_t node = 0;
    std::size_t site = 0;
    Place place;
    W chance;
  };

  bool isInside(std::uint32_t table) const { return table < inside_.size() && inside_[table]; }
  std::uint32_t nodeAt(Place place);
  bool explore();
  void expand(std::uint32_t node);
  std::uint32_t chancesOf(const typename Engine<W>::Known& outcomes);
  void addEdge(std::uint32_t target, Slot gain, double flow);
  bool isRestNegligible();
  template <class Mass>
  void finish(Vector<Mass> masses);

  Run<W>& run_;
  const plan::Stage& stage_;
  Engine<W>& engine_;
  Stepper& stepper_;
  bool carriesTotal_;
  std::vector<bool> inside_;                  // By table: whether its states take part in the loop.
  std::vector<Vector<std::uint32_t>> nodes_;  // By table and index; 0 for none yet.
  Vector<Place> places_;                      // By node.
  math::AbsorbingChain chain_;
  Vector<W> chances_;
  Vector<double> roughChances_;  // The same as doubles, if they are fractions.
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> chancesBySerial_;
  Vector<double> starts_;   // The weight that enters at each of the first nodes.
  Vector<double> reached_;  // At most the weight that reaches each node.
  double allowed_ = 0;
  Vector<Record> records_;
  std::optional<ir::PlacedFault> overflow_;
};

}  // namespace oddsworth::exact
