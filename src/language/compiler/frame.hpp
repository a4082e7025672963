#pragma once

// Builds static single assignment (SSA) form for one function, a slot at a time. Control flow is structured,
// so no dominators are needed: a branch or loop yields the slots that it changed. What a loop changes is
// known only after its body, which is one reason that the rules are read more than once.

#include <set>
#include <unordered_map>

#include "language/compiler/builder.hpp"
#include "language/compiler/source_files.hpp"

namespace oddsworth::compiler {

struct Instance;

/// One declaration in one copy of a function. It lasts through every reading of the rules.
struct Variable {
  enum class Role : std::uint8_t { Let, Var, Parameter, InOut, LoopItem, Knob };

  std::uint32_t serial = 0;
  const Instance* owner = nullptr;
  Role role = Role::Let;
  std::string_view name;  ///< Empty if the compiler made it up.
  Span span;
  Type type = nullptr;
  std::size_t index = 0;        ///< Of a knob, or of an `inout` parameter.
  const Node* value = nullptr;  ///< What it was set to, when it is the only name in its pattern.
  const File* home = nullptr;   ///< Set at the top level.
  Type position = nullptr;      ///< Of a list that was declared with `by`.
  bool isAnnotated = false;
  bool startsEmpty = false;  ///< Its first value left the type of its items open.
  bool isSteady = false;
  std::vector<Slot> constant;         ///< If it has one, other functions use it without being passed it.
  std::vector<std::uint32_t> labels;  ///< For each slot, in `Rules::names`.

  Type learned = nullptr;  ///< From later lines, in earlier readings.
  Span widenedAt;
  /// The slot of a list whose items are lent as `inout` to a function that also reaches it by name.
  std::optional<std::uint32_t> lentSlot;
  Variable* loans = nullptr;  ///< The indices that are out on loan, passed down with the list.
  bool wasRead = false;
  Span unreadChange;

  bool changes() const { return role == Role::Var || role == Role::InOut; }
};

/// One slot of a variable.
struct Cell {
  Variable* variable = nullptr;
  std::uint32_t slot = 0;

  std::uint64_t key() const { return std::uint64_t{variable->serial} << 32 | slot; }
  Kind kind() const { return variable->type->slots[slot]; }
  /// An earlier reading may have known the variable by another type.
  bool exists() const { return slot < variable->type->slots.size(); }
  friend bool operator==(const Cell&, const Cell&) = default;
  friend bool operator<(const Cell& a, const Cell& b) { return a.key() < b.key(); }
};

/// What a function may do, apart from changing variables.
struct Effects {
  bool rolls = false;
  bool records = false;  ///< An output, a goal or a choice.
  bool speaks = false;   ///< A `log` or an `assert`.
  bool readsKnobs = false;
  bool hides = false;  ///< A `secretly` or a `together`.

  friend bool operator==(const Effects&, const Effects&) = default;
};

class Frame : public Builder {
 public:
  Frame(Instance& compiled, Interner& constants, Heap& heap, Reporter& reporter)
      : Builder(constants, heap, reporter), instance(compiled) {}

  /// The current value of each cell that can change.
  using State = Ids;

  /// A way out of a branch or function. Its region is ended only once the types of all the ways are known.
  struct Edge {
    ir::Region* region = nullptr;
    State state;
    Operand value;
    Span span;
    bool isIdle = false;  ///< It did nothing but work out its value.
  };

  struct Fork {
    Open open;
    State entry;
    std::vector<Edge> edges;
  };

  struct Loop {
    Open open;
    State entry;
    std::vector<Cell> carried;
    std::set<Cell>* changed = nullptr;  ///< All that earlier readings saw it change.
    bool isInner = false;               ///< Over the copies of one face: `break` leaves the loop around it.
    bool isLeft = false;
  };

  /// A stretch of code that must be pure: it may not record anything, change outer variables or jump out.
  struct Seal {
    std::string subject;
    bool mayRoll = true;
    std::size_t cells = 0;
    std::size_t loops = 0;
  };

  void declare(Variable& variable, const Ids& ids);
  /// A cell that belongs to another function becomes a parameter of this one.
  Id read(Cell cell);
  void write(Cell cell, Id id);
  /// Gives the value the cell's name, if it has none yet.
  void label(Cell cell, Id id);
  bool isOuter(Cell cell, std::size_t cellsBefore) const;
  std::size_t cellCount() const { return state_.size(); }

  Fork fork(Op op, Ids arguments, std::size_t regions);
  void enterBranch(Fork& fork, std::size_t index);
  /// Ends the current way through, leaving its region open.
  void depart(std::vector<Edge>& edges, Operand value, Span from, bool isIdle = false);
  /// Goes back to the end of that way.
  void resume(const Edge& edge);
  /// The cells that some edge changed.
  std::vector<Cell> changedIn(const Fork& fork) const;
  /// Closes the node, whose results are a `type` and then the cells.
  Operand rejoin(Fork& fork, Type type, const std::vector<Cell>& changed);

  /// Runs `leaving`, which must jump away, only if the condition is as `wanted`.
  template <class Leaving>
  void when(Id condition, bool wanted, Leaving leaving) {
    Fork branch = fork(Op::If, {condition}, 2);
    enterBranch(branch, wanted ? 0 : 1);
    leaving();
    enterBranch(branch, wanted ? 1 : 0);
    leave(Op::Exit, branch.open.node.label, {});
    close(branch.open, {});
  }

  /// Returns the body's leading parameters.
  Ids beginLoop(Op op, const Ids& sources, const Kinds& leading, std::set<Cell>& changed);
  void jump(Loop& loop, Op op);
  void endLoop();

  /// The parameters that stand for other functions' cells, in the order of their keys.
  const std::map<Cell, Id>& borrowed() const { return borrowed_; }
  /// The borrowed cells and `inout` parameters that were changed.
  std::vector<Cell> changedOutside() const;
  Ids readAll(const std::vector<Cell>& cells);

  Instance& instance;
  std::deque<Loop> loops;
  std::vector<Seal> seals;
  std::vector<Seal> secrets;  ///< These only forbid jumping out, which would leave the secret open.
  std::vector<Edge> returns;
  Effects effects;
  std::size_t rollCount = 0;  ///< Compare it before and after, to learn whether some code rolls.
  std::size_t deedCount = 0;  ///< The same, for anything that makes a statement worth running.
  Ids reads;                  ///< The value of each cell that was read, in order.
  Type result = nullptr;      ///< If annotated.
  bool returnsValue = false;
  std::string_view constantSubject;  ///< Set when this works out a constant.

 private:
  struct Tracked {
    Cell cell;
    std::optional<Id> parameter;
    bool isWritten = false;
  };

  void track(Cell cell, Id id, bool isBorrowed);
  void restore(const State& state);
  void assign(const std::vector<Cell>& cells, const Id* ids);

  std::unordered_map<std::uint64_t, Id> fixed_;
  std::unordered_map<std::uint64_t, std::size_t> places_;  // In `state_` and `tracked_`.
  std::vector<Tracked> tracked_;
  State state_;
  std::map<Cell, Id> borrowed_;
};

}  // namespace oddsworth::compiler
