#pragma once

// Private to this folder and its two friends. The compiler checks types and emits IR in one walk over the
// tree.
//
// Some facts are only found after the code that needs them: what a loop changes, what a recursive function
// gives, that a `var` widens, what an empty list will hold. The walk notes each, and then reads the rules
// again; only a reading that learned nothing counts. Most models take two.

#include <functional>
#include <initializer_list>
#include <tuple>
#include <utility>

#include "ir/core/catalogue.hpp"
#include "language/compiler/calls.hpp"
#include "language/compiler/compile.hpp"
#include "language/sheets/sheets.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::editor {
class Indexer;
}

namespace oddsworth::compiler {

/// Expressions and calls inside one another, which the compiler follows on the machine's stack.
constexpr int deepestCompile = 500;
constexpr std::size_t mostInstances = 10'000;
constexpr int mostReadings = 100;

/// Gives a variable another value until the end of the scope.
template <class T>
class Scoped {
 public:
  Scoped(T& variable, std::type_identity_t<T> value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  ~Scoped() { variable_ = std::move(saved_); }
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;

 private:
  T& variable_;
  T saved_;
};

/// A field of a struct, which may come from another that `extends` it.
struct Field {
  const Node* node = nullptr;
  const File* file = nullptr;
  bool isAdded = false;

  bool isRequired() const { return !isAdded && node->byDefault() == nullptr; }
  bool standsFor(const Field& later) const;
};

class Compiler {
 public:
  Compiler(const SourceText& source, const FileReader& readFile, ir::AddedKnobs added = {});
  ir::Program run();

 private:
  friend class Annotator;
  friend class editor::Indexer;

  /// Whether an expression's value is wanted. A function's last expression may have one or not.
  enum class Want : std::uint8_t { Value, Unused, Either };
  using Role = Variable::Role;

  /// Where names are looked up.
  struct Scope {
    const File* file = nullptr;
    const Binding* names = nullptr;
    const Binding* blockStart = nullptr;
    bool isTop = false;
  };

  // compile.cpp: the readings, and whole files.
  void readRules();
  void runFile(const File& file);
  void checkUnused(const File& file);
  std::string quote(Span span) const;
  std::string sourceOf(Span span) const;
  bool inPrelude() const { return scope_.file == &files_.prelude(); }
  [[noreturn]] void refuseLargeType(Span span) const;
  Operand unknown();
  Operand nothing() const { return {types_.nothing, {}}; }
  Operand refuse(Span span, std::string message, const Hint& hint = {}, Cause cause = Cause::WrongType);
  bool isUnknown(const Operand& operand) const { return operand.type == types_.unknown; }

  // names.cpp
  struct Declared {
    const Node* node = nullptr;
    const File* file = nullptr;
  };
  const Binding* findLocal(std::string_view name, bool forCall = false);
  Variable* findVariable(std::string_view name);
  Declared findDeclaration(std::string_view name, Span span);
  Operand name(const Node& node, Type expected);
  std::optional<Operand> nameIn(const std::vector<const File*>& level, const Node& node, Type expected);
  Operand allMembers(Type type);
  Type enumNamedBy(const Node& node);
  Type annotation(const Node& node);
  Type declaredType(Declared declared);

  // structs.cpp: the fields of structs, with those that `extends` adds, and making a struct.
  Declared baseOf(Declared extension);
  void checkBase(const Node& extension);
  void collectFields(Declared declared, std::vector<Field>& fields, std::set<const Node*>& seen);
  std::optional<std::size_t> findField(Type type, std::string_view name, Span span);
  Operand rollField(const Operand& dice);
  Operand fieldDefault(const Field& field, Type type);
  Operand construct(Declared declared, Call& call);
  void takeFields(Type type, Call& call, std::vector<std::optional<Operand>>& values);
  Operand with(Call& call, const Bound& bound);

  // positions.cpp: Ints that stand for the items of a list.
  Variable* listBehind(Type position);
  void enterPosition(Place& place, const Node& node, bool toChange);
  Operand asPositions(const Call& call, Operand result);
  std::optional<Operand> namedItems(Type position);
  std::optional<Id> nameAt(const Operand& value);
  std::string positionHint(Type type, const Node& field);

  // unknown_names.cpp
  Operand unknownName(const Node& node);
  Operand unknownFunction(Call& call);
  Type unknownType(const Node& node, const std::vector<std::string>& known);

  // variables.cpp
  Variable& variable(const void* key, Role role, std::string_view name, Span span, Type type);
  void introduce(Variable& variable, const Ids& ids);
  void bind(const Node& pattern, const Operand& value, Role role, const Node* let = nullptr);
  Variable* hold(const void* key, const Operand& value);

  // statements.cpp
  void statement(const Node& node);
  void discard(const Node& node);
  void reportIdle(const Node* node, Span span);
  void let(const Node& node);
  void assign(const Node& node);
  void put(Place& place, const Operand& given, const Node& target, const Node& assignment);
  bool widen(Place& place, const Operand& value, Span span);
  void leaveFunction(const Node& node);
  void leaveLoop(const Node& node);
  void assertion(const Node& node);
  void noteUnreadCopies();
  void noteUnreadNamesakes();

  // permissions.cpp
  void noteEffects(const Effects& effects);
  void noteRoll() { noteEffects({.rolls = true}); }
  Scoped<std::vector<Frame::Seal>> seal(std::string subject, bool mayRoll = true);
  bool mayJump(const Node& node, std::size_t loopsNeeded);
  void require(Id condition, std::string_view message, std::string_view hint);

  // control.cpp
  Operand block(const Node& node, Type expected, Want want);
  void arm(Frame::Fork& fork, const Node& body, Type expected, Want want);
  Type commonType(const std::vector<Frame::Edge>& edges, Want want, std::string_view subject);
  Operand merge(Frame::Fork& fork, Want want, std::string_view subject);
  Operand branches(const Node& node, std::size_t first, Type expected, Want want);
  Operand match(const Node& node, Type expected, Want want);
  Id fits(const Node& pattern, const Operand& subject, Type written);
  bool coversAll(const Node& match, Type subject);
  Operand shortCircuit(const Node& node, Id left);
  Id condition(const Node& node);
  Id asCondition(const Operand& value, Span span);

  // loops.cpp
  void whileLoop(const Node& node);
  std::size_t beginFor(const Node& node);
  Type groupSources(Call& call, Ids& pools);
  void forLoop(const Node& node);
  Operand comprehension(const Node& node, Type expected);
  std::set<Cell>& changedBy(const Node& loop) { return loopChanges_[{&frame_->instance, &loop}]; }

  // places.cpp
  Place locate(const Node& node, bool toChange);
  void enterField(Place& place, const Node& node);
  Operand stretch(const Operand& list, const Node& node);
  void enterItem(Place& place, const Node& node, bool toChange);
  std::optional<Place> changeable(const Node& node, std::string_view action);
  Id readCell(Cell cell);
  void writeCell(Cell cell, Id id);
  Ids listsAlong(const Place& place);
  Operand load(const Place& place);
  void store(const Place& place, const std::vector<std::pair<std::uint32_t, Id>>& slots);
  void store(const Place& place, const Ids& ids);
  void settle(Place& place, Type type);
  Type rootWith(const Place& place, Type part);
  void relearn(Variable& root, Type type);

  // dictionaries.cpp
  using PlaceUse = std::function<Operand(const Place&)>;
  Operand dictionary(const Node& node, Type expected);
  Operand entry(const Node& pair, Type expected, Type earlierKey = nullptr);
  Operand fromEntries(const Operand& entries, Type type);
  Operand withFixedKeys(const Node& node, const std::vector<Operand>& entries, Type type);
  Operand convertDictionary(const Operand& dictionary, Type to);
  Operand partAt(const Operand& dictionary, Id key);
  Operand asKey(const Operand& given, Type dictionary, Span span);
  Id hasKey(const Operand& dictionary, const Operand& key);
  Id keyCount(const Operand& dictionary);
  Operand withoutKey(const Operand& dictionary, const Operand& key);
  Operand combine(Operator op, const Operand& left, const Operand& right, Type type);
  void enterKey(Place& place, const Node& node, bool toChange);
  void updateEntry(Place& place, const Node& assignment);
  void update(const Place& place, const Ids& ifNew, const std::function<Ids(const Operand&)>& change);
  Operand throughKey(const Place& place, const Ids* whole, const PlaceUse& use);
  Operand throughMember(const Place& place, std::size_t step, Slot member, bool changes, const PlaceUse& use);
  Operand throughSearch(const Place& place, std::size_t step, const Ids* whole, const PlaceUse& use);
  void requireKey(Id isThere, const Place::Step& step);

  // absence.cpp: values that may be none.
  Operand wrap(const Operand& value, Type to);
  Operand sight(const Node& node, Operand value, std::size_t reads, bool hadEffects);
  Operand asItStands(const Node& node);
  const Sighting* sightingOf(const Node& node) const;
  const Sighting* findCheck(std::string_view text);
  void addCheck(const Sighting* sighting, bool isProven = true);
  void assume(const Node& condition, bool truth, bool isProven = true);
  void assumeAfterFilling(const Node& arm);
  void trust(std::string text, bool holds);
  void remember(const Sighting* sighting, bool holds);
  Operand unwrap(const Operand& value, Span span);
  Operand present(const Operand& value, Span span);
  void enterPresent(Place& place, Span span);
  Operand refuseNone(Type type, Span span);
  bool fallsBack(const Node& node, Type left);
  Operand fallBack(const Node& node, const Operand& left);

  // texts.cpp: values in words.
  Id textOf(const Operand& value);
  Id briefOf(const Operand& value);
  Operand inFormat(const Node& piece, bool isBrief);
  Operand interpolation(const Node& node, bool isBrief = false);
  Id told(const Node& node);
  void catalogue(Type type, const ir::Catalogue::Card& card);
  void catalogueRows(Type row, const List& rows);
  void finishCatalogues();

  // aliases.cpp: an `inout` argument must be the only way to its place.
  void checkAliases(const Signature& signature, const Bound& bound, const Call& call);
  void checkApart(const Argument& first, const Argument& second);
  void declareLoans(Variable& list);
  Id withLoans(Cell cell, Id passed, const Bound& bound);
  bool mayBeLent(const Place& place) const;
  void checkNotLent(const Variable& list, std::optional<Id> index);
  const Operand& evaluateToMeasure(Argument& argument);

  // expressions.cpp
  Operand expression(const Node& node, Type expected, Want want);
  Operand dispatch(const Node& node, Type expected, Want want);
  void checkDepth(Span span) const;
  Operand value(const Node& node, Type expected = nullptr);
  Operand needValue(Operand operand, const Node& node);
  Operand valueAs(const Node& node, Type type, std::string_view subject);
  Operand intOr(const Node* node, Id otherwise, std::string_view subject);
  Operand defaultOf(const Node& field, Type type);
  Operand tuple(const Node& node, Type expected);
  Operand list(const Node& node, Type expected);
  Type commonItem(const std::vector<std::pair<Type, Span>>& items, std::string_view subject);
  Operand range(const Node& node);
  Operand misplaced(const Node& node);

  // conversions.cpp
  Operand convert(const Operand& value, Type to);
  Operand fit(const Operand& value, Type to, Span span, std::string_view subject);
  std::string conversionHint(Type from, Type to, Span span) const;
  Operand number(const Operand& value, Span span, std::string_view subject);
  Operand summed(const Operand& value) { return convert(value, types_.summed(value.type)); }
  Operand addend(const Operand& value);
  Operand sum(const Operand& items);
  /// Closes a `Rolls`, `Map`, `SumBy` or `SumOf`, whose region gives `each`.
  Operand gather(Builder::Open& open, const Operand& each);
  /// A `Map` or a `SumBy` of what `each` makes of the pool's items.
  template <class Each>
  Operand overPool(Op op, const Operand& pool, Each each) {
    Builder::Open open = frame_->open(op, pool.ids);
    const Type item = itemOf(pool.type);
    return gather(open, each(Operand{item, frame_->enter(open, 0, item->slots)}));
  }

  // operators.cpp
  Operand binary(const Node& node);
  Operand negate(const Node& node);
  Operand applyOperator(const Node& node, const Operand& left);
  Operand arithmetic(Operator op, const Operand& left, const Operand& right, const Node& node);
  Operand numbers(Operator op, const Operand& left, const Operand& right);
  Operand fieldwise(Operator op, const Operand& left, const Operand& right);
  Operand badOperands(Operator op, Type left, Type right, const Node& node);

  // comparisons.cpp
  Operand comparison(const Node& node, const Operand& left);
  bool isPercentage(const Node& node);
  bool isRolled(const Node& node);
  Id compare(Operator op, const Operand& left, const Operand& right, Span span);
  Id cannotCompare(Type left, Type right, Span span);
  Id equal(const Operand& left, const Operand& right);
  Id less(const Operand& left, const Operand& right, Reals reals);
  Id orderOf(const Operand& left, const Operand& right, Reals reals);
  Id same(const Operand& left, const Operand& right, Span span);
  Id ranksBelow(const Operand& left, const Operand& right, Span span);
  bool checkOrdered(Type type, Span span);
  Id within(const Operand& value, const Node& range);
  Id contains(const Operand& items, const Operand& value, Span span);

  // calls.cpp
  Call callOf(const Node& node, Type expected);
  Operand callByName(Call& call);
  bool callsIntrinsic(const Node& node, std::string_view name);
  Operand abandon(Call& call);
  Operand abandon(Call& call, std::string_view wanted, const Argument& wrong);
  std::optional<Bound> bindArguments(Call& call, const std::vector<Formal>& formals);
  const Operand& evaluate(Argument& argument, Type expected = nullptr);
  const Operand& evaluatePresent(Argument& argument, Type expected = nullptr);
  Operand evaluateAs(Argument& argument, Type type, std::string_view subject);
  bool takePlace(Argument& argument, std::string_view function);
  Operand callFunction(Declared function, Call& call);
  void takeArgument(Argument& argument, const Node& parameter, Declared function, const Bound& bound);
  std::vector<std::vector<Declared>> namesakes(std::string_view name, const File& from) const;
  Operand callOneOf(Declared nearest, const File& from, Call& call);

  // prelude.cpp: calls into the prelude, whose parameters may ask for a sort of value.
  Operand callLibrary(const std::vector<const Node*>& overloads, Call& call);
  Operand library(std::string_view name, std::vector<Argument> arguments) {
    return callAs(name, name, std::move(arguments));
  }
  Operand callAs(std::string_view name, std::string_view shown, std::vector<Argument> arguments);
  const Callable* takeFunction(Argument& argument, std::string_view function);
  Argument ready(Operand value) const { return {{}, frame_->span, nullptr, std::move(value)}; }
  Argument ready(const Callable* callable) const { return {{}, frame_->span, nullptr, {}, callable}; }
  bool takeLibraryArgument(Argument& argument, const Node& sort, std::string_view function,
                           const Bound& bound);
  Operand wrongSort(std::string_view function, std::string_view wanted, const Argument& argument);
  bool reportWidened(const Node* node, Type type);
  bool isOptional(const Node& parameter, Declared function) const;
  Operand asItem(Argument& argument, Type items, std::string_view function);

  // callables.cpp
  const Callable* newCallable(const Node& node, Callable::Sort sort,
                              std::vector<Callable::Condition> conditions = {}, bool needsAll = true);
  const Callable* asCallable(const Node& node);
  const Callable* asTest(Argument& argument, Type item);
  Operand apply(const Callable& callable, Call& call);
  Operand applyNamed(const Callable& named, Call& call);
  Operand applyTest(const Callable& test, const Operand& item);
  Operand applyTo(const Callable& callable, const Operand& item, std::string_view function);
  Operand applyForLibrary(const Callable& callable, Call& call, std::string_view function);

  // instances.cpp
  Operand invoke(const Callee& callee, const Bound& bound, const Call& call);
  Instance& instantiate(const Callee& callee, const std::vector<Given>& given, const Call& call);
  void bindParameters(const Callee& callee, const std::vector<Given>& given);
  Signature finishFunction(const Callee& callee);

  // intrinsics.cpp: the functions that are single IR operations, or that look at types.
  struct Intrinsic {
    std::string_view name;
    Operand (Compiler::*lower)(Call&, const Bound&);
    std::vector<Formal> formals;  ///< With none, it takes any arguments and binds them itself.
  };
  static const std::vector<Intrinsic>& intrinsics();
  const Intrinsic* findIntrinsic(std::string_view name) const;
  std::vector<std::string> intrinsicNames() const;
  Operand callIntrinsic(const Intrinsic& intrinsic, Call& call);
  Operand extreme(Call& call, const Bound& bound);
  Operand numeric(Call& call, const Bound& bound);
  Operand onItems(Call& call, const Bound& bound);
  Operand onList(Call& call, const Bound& bound);
  Operand onPool(Call& call, const Bound& bound);
  Operand addItem(Call& call, const Bound& bound);
  Operand groups(Call& call, const Bound& bound);
  Operand internal(Call& call, const Bound& bound);
  std::optional<bool> staticCondition(const Node& node);

  // dice_rolls.cpp
  Operand diceTerm(const Node& node, bool asPool = false);
  Operand dieOf(const Node& sides);
  Operand rollDie(const Operand& die);
  Id termText(const Node& node, const Operand& count, const Operand& die);
  Operand applySuffix(const Node& suffix, const Operand& rolled, const Operand& die, bool single);
  const Callable* suffixTest(const Node& suffix, const Operand& die);
  Operand entries(const Node& node, Type expectedItem);
  void scaleWeights(const Node& node, std::vector<Operand>& weights, const Ids& faceCounts);

  // dice_values.cpp: dice that are not rolled yet.
  Operand notation(const Node& node, std::optional<Operand> start = {}, bool negative = false);
  bool addTerm(Operand& total, const Node& node, bool negative);
  Operand asDice(const Operand& value, Span span);

  // chance.cpp
  Operand repeatedly(Call& call, const Bound& bound);
  Operand repeated(Call& call, const Bound& bound);
  Operand continuous(Call& call, const Bound& bound);
  Operand draw(Call& call, const Bound& bound);
  Operand filter(const std::vector<const Node*>& overloads, Call& call);
  Operand onDice(Call& call, const Bound& bound);
  Operand rollNow(const Operand& dice);
  Operand gatherPool(Call& call, const Bound& bound);
  Operand asPool(Argument& argument, Type expectedItem);
  Id shown(const Operand& value);
  void showRoll(const Operand& result, const Operand* subject = nullptr);
  Id concat(const Ids& texts);
  /// `seen` is what a player who sees the event learns from it.
  template <class Text>
  void show(Event::Kind kind, Text text, const Operand& seen = {}) {
    if (inPrelude() || quiet_) return;
    const Scoped silence(quiet_, true);
    Builder::Open open = frame_->open(Op::Show, seen.ids, 1, kind);
    open.node.type = seen.type;
    frame_->enter(open);
    frame_->leave(Op::Exit, open.node.label, {text()});
    frame_->close(open, {});
  }

  // decks.cpp
  Operand shuffled(Call& call, const Bound& bound);
  Operand makeDeck(Call& call, const Bound& bound);
  Operand layersOf(const Operand& deck);
  Operand asLayers(Argument& argument, Type card, std::string_view function);
  const Place* takeDeck(Argument& argument, std::string_view function);
  Operand turnCards(Call& call, const Bound& bound);
  Operand restack(Call& call, const Bound& bound);

  // loading.cpp
  Operand loadTable(Call& call, const Bound& bound);
  bool collectDefaults(Type type, sheets::Defaults& defaults, Span span);
  bool collectHeadings(const List& pairs, sheets::Request& request, Span span);
  sheets::Table readSheets(const SourceText& file, sheets::Request request);
  void checkColumns() const;

  // added_knobs.cpp: those that a question makes of a table's cells, and of the counts in a Text.
  Id withCells(const std::string& path, const std::string& sheet, Type row, Slot rows);
  Ids withCell(const Operand& whole, const ir::AddedKnobs::Cell& cell, std::size_t depth);
  std::optional<Id> withCounts(std::size_t knob);
  void settleAddedKnobs();

  // questions.cpp
  void output(const Node& node, const Operand& recorded, const Node* label, const Node* moment = nullptr);
  Ids readLabel(const Node& label, ir::OutputSite& site);
  void record(const Node& node, ir::OutputSite site, bool isLabelled, const Ids& label, const Operand& value);
  Operand note(Call& call, const Bound& bound);
  Operand display(Call& call, const Bound& bound);
  Operand choose(Call& call, const Bound& bound);
  Operand chooseDefault(Argument* given, const Operand& options, bool yesOrNo);
  void arrangeOutputs();

  // goals.cpp: who wants what.
  void goal(const Node& node);
  void addGoalLine(ir::GoalLine line, Span word, bool isOwn);
  Operand win(Call& call, const Bound& bound);
  void declareResult();
  void recordResult(Span span);
  void requirePlayer(Id player, std::string_view hint);
  Operand players(Argument& argument, std::string_view function);

  // secrets.cpp: who sees what.
  Operand conceal(Call& call, const Bound& bound);
  Operand showPlayers(Call& call, const Bound& bound);
  void nameRolls(const Node& value, const Node& target, bool isItem = false);

  // knobs.cpp: knobs and `expect`, whose constants are worked out after the last reading.
  struct Constant {
    ir::Function function;
    Type type = nullptr;
    Span span;
  };
  struct KnobPlan {
    const Node* node = nullptr;
    Constant initial;
    std::vector<Constant> range;  ///< Nothing, a list, or the two ends and perhaps a step.
    bool isOfItems = false;       ///< The range is that of each item of a list.
  };
  struct ExpectationPlan {
    const Node* node = nullptr;
    std::optional<Constant> low;
    std::optional<Constant> high;
  };
  Constant constant(const Node& node, Type type, std::string_view subject);
  Id readInConstant(Cell cell);
  void knob(const Node& node);
  void expectation(const Node& node);
  std::vector<Slot> workOut(const Constant& constant);
  void settleKnobs();

  struct OutputPlan {
    ir::OutputSite site;
    std::size_t rank = 0;
    bool isLabelled = false;
  };
  template <class Value>
  using ByPlace = std::map<std::pair<const Instance*, const void*>, Value>;

  std::shared_ptr<ir::Rules> rules_;
  ir::Program program_;
  Files files_;
  Types types_;
  Reporter reporter_;
  Heap heap_;
  const Node* label_ = nullptr;  // Of the `output` being compiled.
  /// A place where an unknown name was probably not meant as a variable. The hint is a format for that name.
  struct LoneName {
    const Node* node = nullptr;
    std::string_view hint;
  };
  LoneName loneName_;
  const Node* keptAsItStands_ = nullptr;  // Stays a Maybe, even where it is known not to be none.
  /// Only an `Annotator` sets these.
  std::function<void(const Instance& callee, const Bound& bound)> atCall_;
  std::function<void(const Argument* by, const Argument* byDefault)> beforeChoice_;

  // Kept from one reading to the next.
  std::map<std::tuple<const Node*, const Callable*, std::vector<Given>>, Instance> instances_;
  std::map<const Node*, Instance> constantInstances_;
  Instance play_;
  ByPlace<Variable> variables_;
  ByPlace<Callable> callables_;
  ByPlace<std::set<Cell>> loopChanges_;
  std::map<std::pair<std::string, Type>, std::uint32_t> nameNumbers_;
  std::map<const Node*, Type> declaredTypes_;
  std::map<Type, std::vector<Field>> fields_;
  std::map<Type, Declared> positions_;
  std::optional<std::multimap<const Node*, Declared>> extensions_;  // By the struct that they extend.
  std::map<Type, std::shared_ptr<ir::Catalogue>> catalogues_;
  /// By the file that asked, the struct, the path, and the other arguments of `load`.
  std::map<std::tuple<const File*, Type, std::string, std::array<Slot, 4>>, sheets::Table> tables_;
  /// The fields that were matched with headings by hand, and whether any sheet has made use of each.
  std::map<std::pair<std::string, std::string>, bool> columns_;
  int readingNumber_ = 0;
  bool recordsResults_ = false;

  // Made anew by each reading.
  struct Reading {
    std::deque<Binding> bindings;
    std::deque<Sighting> sightings;
    ByPlace<const Sighting*> sighted;  ///< By the expression's node.
    std::map<std::pair<const File*, std::string_view>, Variable*> globals;
    std::set<const File*> started;
    std::set<const Node*> called;
    std::set<const Node*> checkedTypes;
    std::vector<const Variable*> copies;
    std::vector<std::pair<const Variable*, Span>> hiding;  ///< Each with the variable that it hides.
    std::vector<OutputPlan> outputs;
    std::map<std::pair<const Node*, std::vector<Type>>, std::size_t> sites;
    std::vector<KnobPlan> knobs;
    std::vector<ExpectationPlan> expectations;
    std::optional<Span> firstGoal;  ///< The word that starts it.
    Variable* result = nullptr;     ///< The line of the `win` that the play has met, or 0.
    bool isOnlyChecking = false;    ///< In a function that nothing calls.
  };
  Reading reading_;

  Frame* frame_ = nullptr;
  Scope scope_;
  std::vector<const Node*> typesBeingDeclared_;
  int depth_ = 0;
  bool seesItems_ = true;  // False while a list is read only for its length, or to be indexed.
  bool quiet_ = false;     // No roll is shown.
};

}  // namespace oddsworth::compiler
