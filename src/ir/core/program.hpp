#pragma once

// The IR: nested regions in static single assignment form, over single slots. Structs and tuples are
// already flattened, and a function is passed every top-level name it reads and returns those it changes.
// A value is defined once, and seen by the later nodes of its region and by the regions inside them.

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/core/attribute.hpp"
#include "ir/core/ops.hpp"
#include "ir/core/type.hpp"
#include "support/base/source.hpp"
#include "support/values/interner.hpp"

namespace oddsworth::ir {

using Id = std::uint32_t;  ///< A value of one function.
using Ids = std::vector<Id>;
using Label = std::uint32_t;  ///< Unique in its function.
constexpr Label functionLabel = 0;

struct Node;

struct Region {
  Ids parameters;
  std::vector<Node> nodes;
};

struct Node {
  Op op = Op::Block;
  Span span;
  Ids arguments;
  Ids results;
  std::vector<Region> regions;
  Label label = 0;  ///< Its own when it has regions; its target for `Exit` and `Again`.
  Attribute attribute{};
  const Layout* layout = nullptr;
  const Type* type = nullptr;

  // Each of these throws if the node has another sort of attribute, which is a bug in the caller.
  std::size_t callee() const { return std::get<Callee>(attribute).number; }
  std::size_t slot() const { return std::get<ItemSlot>(attribute).number; }
  std::size_t pools() const { return std::get<PoolsRead>(attribute).number; }
  std::size_t site() const { return std::get<SiteNumber>(attribute).number; }
  std::uint32_t mark() const { return std::get<MarkNumber>(attribute).number; }

  template <class Wanted>
  bool has(Wanted wanted) const {
    const Wanted* found = std::get_if<Wanted>(&attribute);
    return found != nullptr && *found == wanted;
  }
};

struct ValueInfo {
  Kind kind = Kind::Int;
  bool isConstant = false;  ///< A constant has no defining node. A constant list is interned.
  std::uint32_t name = 0;   ///< In `Rules::names`; 0 for a value that the designer did not name.
  Slot constant = 0;
};

struct Function {
  std::string name;
  Region body;
  std::vector<Kind> results;
  std::vector<ValueInfo> values;
  Label labels = 1;  ///< The next unused label.

  Id newValue(Kind kind, std::uint32_t valueName = 0) {
    values.push_back({kind, false, valueName, 0});
    return static_cast<Id>(values.size() - 1);
  }
  Id constant(Kind kind, Slot slot) {
    values.push_back({kind, true, 0, slot});
    return static_cast<Id>(values.size() - 1);
  }
  Label newLabel() { return labels++; }
  Kind kind(Id id) const { return values[id].kind; }
  bool isConstant(Id id) const { return values[id].isConstant; }
};

/// One `output` statement. Its label is `pieces[0]`, the first label value, `pieces[1]`, and so on.
struct OutputSite {
  Span span;
  std::vector<std::string> pieces;
  std::vector<const Type*> labelTypes;
  const Type* type = nullptr;
};

struct KnobSite {
  std::string name;
  Span span;
  const Type* type = nullptr;
  std::vector<Slot> initial;
  std::vector<std::vector<Slot>> range;        ///< The values to explore by default; may be empty.
  std::vector<std::vector<Slot>> itemRange{};  ///< Likewise for each item of a list.
};

/// What one `load` gave.
struct TableSite {
  /// A column that fills no field. Its long cells are left empty.
  struct Unread {
    std::string heading;
    std::vector<std::string> cells;  ///< For each row.
  };

  std::string path;  ///< As the rules have it, like `sheet`.
  std::string sheet;
  Span span;
  const Type* row = nullptr;
  Slot rows = 0;  ///< An interned list.
  /// Other names for fields: the headings of the sheets, and those that `load` allows.
  std::vector<std::pair<std::string, std::size_t>> headings{};
  std::vector<Unread> unread{};
};

/// Knobs that a question adds to the rules. They are numbered after the rules' own, with the cells first.
struct AddedKnobs {
  struct Cell {
    std::string name;
    std::string path;  ///< With `sheet` and the name of its struct, which table it is in.
    std::string sheet;
    std::string row;
    /// From 0: an item of each list on the way to it, and a part of each struct.
    std::vector<std::size_t> steps;
  };
  /// An Int that is written into a Text knob, in place of some of its letters.
  struct Count {
    std::string name;
    std::size_t knob = 0;
    std::string before;  ///< Since the count before it.
    std::string after;   ///< Empty, except for the last in its text.
    std::vector<Slot> values;
  };

  std::size_t first = 0;  ///< How many knobs the rules have of their own.
  std::vector<Cell> cells;
  std::vector<Count> counts;
};

struct ChoiceSite {
  std::string name;
  Span span;
  const Type* type = nullptr;
  bool hasDefault = false;
};

/// Players are numbered from 1 to this, wherever they have a goal or a secret of their own.
constexpr Slot mostPlayers = 60;

/// A `maximize`, a `minimize`, a `win` or a `win_by`.
struct GoalLine {
  enum class Kind : std::uint8_t { Maximize, Minimize, Win };

  Span span;  ///< Of what it adds.
  Kind kind = Kind::Maximize;
  std::optional<Slot> player;  ///< If its `by` always names the same one.
};

/// A roll or a draw whose result is put straight into a variable, by which players then know it. A value that
/// is shown is known by its expression.
struct NamedRoll {
  Span span;
  std::string name;
  bool isItem = false;  ///< The variable is a list, and this one of its items.
};

/// An `expect` line. `measure` is its text as written.
struct Expectation {
  Span span;
  std::string measure;
  std::optional<double> low;
  std::optional<double> high;
};

/// A file that a `use` or a `load` in the file called `from` found at `path`.
struct FileRead {
  std::string from;
  std::string path;
  std::string name;
  std::string bytes;
  std::vector<std::pair<std::string, std::string>> joined{};   ///< The name and bytes of each further sheet.
  std::vector<std::pair<std::string, std::string>> columns{};  ///< Fields, and the headings to fill them.
};

/// What the compiler learned about a model, apart from its code. Never changed after compiling.
struct Rules {
  Sources sources;
  std::deque<Type> types;
  std::shared_ptr<Interner> constants = std::make_shared<Interner>();
  std::vector<std::string> names{""};           ///< Of variables and their fields: "hero.hp".
  std::vector<const Type*> nameTypes{nullptr};  ///< For each of `names`, which has one entry a type.
  std::vector<std::string> texts;   ///< Text literals by first appearance, which is the order of Text rows.
  std::vector<OutputSite> outputs;  ///< In source order.
  std::vector<KnobSite> knobs;
  std::vector<TableSite> tables;  ///< In the order loaded.
  AddedKnobs added;
  std::vector<ChoiceSite> choices;
  std::vector<Expectation> expectations;
  std::vector<GoalLine> goals;
  /// Each `Goal` names its player. Otherwise there is one goal, which player 1 wants and player 2 opposes.
  bool hasOwnGoals = false;
  /// Every line is a result, or there is just one, which adds a Bool and is in no loop or function.
  bool goalIsChance = false;
  bool usesSecretly = false;
  bool usesTogether = false;
  std::vector<NamedRoll> namedRolls;
  std::vector<Diagnostic> notes;
  std::vector<FileRead> files;  ///< For compiling the rules again, with advice's terms or with more knobs.

  bool mayHide() const { return usesSecretly || usesTogether; }
};

/// A value for every knob, in the order of `Rules::knobs`. Its lists must outlive the programs made from it.
using KnobValues = std::vector<std::vector<Slot>>;

/// A function that is written in C++, such as a solved strategy, for an `Ask` to call. The answer depends on
/// the arguments alone, and any thread may ask.
class Oracle {
 public:
  virtual ~Oracle() = default;
  /// The arguments are borrowed, and a list result is a new reference.
  virtual Slot answer(const Slot* arguments, Heap& heap) const = 0;
};

struct Program {
  std::shared_ptr<const Rules> rules;
  /// The first is one play, and has no parameters or results.
  std::vector<Function> functions;
  /// The homes of constants that passes made.
  std::vector<std::shared_ptr<const Interner>> folded;
  /// Its imports. The code names them only by number.
  std::vector<std::shared_ptr<const Oracle>> oracles;

  OracleNumber link(std::shared_ptr<const Oracle> oracle) {
    oracles.push_back(std::move(oracle));
    return OracleNumber(oracles.size() - 1);
  }
  const Oracle& oracleOf(const Node& ask) const {
    return *oracles[std::get<OracleNumber>(ask.attribute).number];
  }
};

/// For a player who comes to a choice where good play is asked for.
Fault lackOfAGoal(const std::string& player);
/// What a `Fail` raises, given its two texts.
Fault faultOf(const Node& fail, const List& message, const List& hint);

/// The fault as a message at that place in the rules.
Diagnostic diagnose(const Rules& rules, Span span, const Fault& fault);

/// Whether some line may say what this player wants.
bool hasGoal(const Rules& rules, Slot player);
/// -1 if the player wants their goal, as it is reported, to be small; otherwise 1.
double signOfGoal(const Rules& rules, Slot player = 1);
/// "win", "maximize score" or "nothing".
std::string wordsForWant(const Rules& rules, Slot player);
/// Player 1's: "maximize score", "maximize the total of 3 lines" or "player 1 wins".
std::string wordsForGoal(const Rules& rules);

/// The program as text, for people and tests.
std::string print(const Program& program);

/// What is wrong with the program's form, or nothing. A failure is a bug in the compiler.
std::string verify(const Program& program);

/// Whether `afterPass` does anything. It changes no result. It starts on where `assert` is on, and the tests
/// turn it on in any build.
extern std::atomic<bool> verifiesEveryPass;
/// Throws `std::logic_error` if the named pass has spoiled the program's form.
void afterPass(std::string_view pass, const Program& program);

}  // namespace oddsworth::ir
