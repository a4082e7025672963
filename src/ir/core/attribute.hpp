#pragma once

// What an operation is told besides its arguments: an operand that is fixed before the play starts. Each
// meaning has a type of its own, so that a function's number cannot be taken for a slot's. ops.hpp says which
// operation takes which, and the verifier holds them to it.

#include <concepts>
#include <cstdint>
#include <string>
#include <variant>

#include "oddsworth/result.hpp"

namespace oddsworth {
enum class MathFunction : std::uint8_t;
enum class Reals : std::uint8_t;
}  // namespace oddsworth

namespace oddsworth::ir {

template <class Meaning>
struct Numbered {
  explicit Numbered(std::integral auto given) : number(static_cast<std::uint32_t>(given)) {}
  friend bool operator==(Numbered, Numbered) = default;

  std::uint32_t number;
};

using Callee = Numbered<struct OfFunction>;      ///< In `Program::functions`.
using ItemSlot = Numbered<struct OfSlot>;        ///< Which slot of a list's item, from 0.
using KeySlots = Numbered<struct OfKeySlots>;    ///< How many slots of each item decide its order.
using PoolsRead = Numbered<struct OfPools>;      ///< How many of the arguments are pools.
using SiteNumber = Numbered<struct OfSite>;      ///< In `Rules::knobs`, `outputs` or `choices`.
using OracleNumber = Numbered<struct OfOracle>;  ///< In `Program::oracles`.
using MarkNumber = Numbered<struct OfMark>;      ///< In a table kept by whoever answers the `Decide`.
using TermNumber = Numbered<struct OfTerm>;      ///< Among the expressions that advice may quote.
using RollPlace = Numbered<struct OfPlace>;      ///< Which random stream; see ir/passes/roll_places.hpp.

/// Why there is a `Fail`, if it is not an ordinary error.
enum class Failure : std::uint8_t {
  Unreachable,
  Assertion,
  NoGoal,  ///< A player who has no goal has come to a choice. The message is their number.
};

/// What players may learn from, with the arguments of its `See`.
enum class Sight : std::uint8_t {
  Roll,      ///< (value...)
  Choice,    ///< (player, pick...)
  Shown,     ///< (text)
  ShownTo,   ///< (list of players, text)
  Secretly,  ///< (list of players)
  Together,  ///< ()
  End,       ///< () of the innermost `Secretly` or `Together`
};

/// What one step of the exact engine's planner tells a later one.
enum class PlanRole : std::uint8_t {
  DescribesDie,  ///< A `Rolls` that rolls nothing, and only gives the shares of its die's faces.
  Guesses,       ///< A `SumOf` that tries each value that its region can yield.
  MaySummarise,  ///< A `Block` that could be worked out once for each set of inputs.
};

/// In the comments, `(arguments) -> results`, and `inputs...` are passed on to the stop's function.
enum class StopKind : std::uint8_t {
  Land,       ///< () -> (): only a place for states to merge.
  Split,      ///< (dice, share, [most worth counting]) -> how many show the face; a die lacks share 0.
  Deal,       ///< (cards to draw, copies, cards left) -> how many copies are drawn
  Collect,    ///< () -> the running total, which then leaves the state's side.
  Die,        ///< (sides) -> face
  Pick,       ///< (pool) -> face...
  DrawOne,    ///< The same, from a deck.
  CheckDraw,  ///< (cards to draw, cards left) -> ()
  Chance,     ///< (Real) -> Bool
  Summary,    ///< (inputs...) -> what the function returns
  Sum,        ///< (count, inputs...) -> the sum of so many runs of the function
  Product,    ///< (inputs...) -> the Int that the function returns, times that of the next function
  Sets,       ///< (dice, sides) -> a pool of the numbers of dice that show the same face
  Shares,     ///< (count, inputs...) -> a pool of the function's results, whose counts number their shares
  Normal,   ///< (mean, sd, inputs...) -> what the function makes of the roll; each result is monotonic in it
  Uniform,  ///< (low, high, inputs...) -> likewise
  Guess,    ///< (1, inputs...) -> each thing that the function can return, with a weight of 1
  Reject,   ///< () -> no outcome: the guess was wrong. It and its `Guess` are always inside one `Sum`.
  Decide,   ///< (arguments...) -> what the solver supplies; the stop's `function` is its mark
};

struct StopSite {
  StopKind kind = StopKind::Land;
  bool carriesTotal = false;  ///< Its states have a weight for each value of a running total.
  std::uint32_t function = 0;
  std::uint32_t number = 0;  ///< In program order, once the plan is complete.

  friend bool operator==(StopSite, StopSite) = default;
};

using Attribute =
    std::variant<std::monostate, Callee, ItemSlot, KeySlots, PoolsRead, SiteNumber, OracleNumber, MarkNumber,
                 TermNumber, RollPlace, MathFunction, Reals, Failure, Event::Kind, Sight, PlanRole, StopSite>;

/// Its number or its place in its enum, which is all that an instruction has room for. 0 if there is none.
std::uint32_t numberIn(const Attribute& attribute);

}  // namespace oddsworth::ir
