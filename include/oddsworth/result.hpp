#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oddsworth/error.hpp"
#include "oddsworth/strategy.hpp"
#include "oddsworth/value.hpp"

namespace oddsworth {

/// `Auto` appears only in options, and `Mixed` only in a result whose outputs differ.
enum class Method { Auto, Exact, Simulate, Mixed };

struct Row {
  Value value;
  double p = 0;          ///< Its share of the records under the label.
  double error = 0;      ///< Standard error, when simulated.
  bool tiny = false;     ///< Possible, but too rare for a double.
  std::string fraction;  ///< "61/100", when fractions were asked for.
};

/// A stretch of a continuous output, from `low` up to `high`.
struct Bin {
  double low = 0;
  double high = 0;
  double p = 0;
  double error = 0;
};

/// Everything recorded under one label.
struct Output {
  std::string label;
  Method method = Method::Exact;
  /// The chance of a play that was not followed to its end. Rows and bins add up to 1 less the part of
  /// this that might have been recorded here.
  double unresolved = 0;
  double perPlay = 0;  ///< How often the label is recorded in a play.
  double perPlayError = 0;
  bool conditional = false;    ///< Recorded once in some of the plays, and not at all in the others.
  std::optional<double> mean;  ///< For numbers and Bools, like `sd`.
  double meanError = 0;
  std::string meanFraction;
  std::optional<double> sd;
  bool bounded = true;  ///< False when the tail that was cut could still move the mean.
  std::optional<Value> min;
  std::optional<Value> max;
  std::vector<Row> rows;
  std::vector<Bin> bins;
  bool sdBounded = true;  ///< False when the tail that was cut could still move the sd.
};

/// What one part of the rules cost the exact engine.
struct Cost {
  std::string file;
  int line = 0;
  std::string sourceLine;
  std::uint64_t states = 0;
  std::uint64_t steps = 0;  ///< Outcomes followed from those states.
  struct Variable {
    std::string name;
    std::uint64_t values = 0;  ///< How many different values it took there.
  };
  std::vector<Variable> variables;  ///< Most varied first.
};

/// How some outputs were worked out, for `Options::explain`.
struct Explanation {
  std::vector<std::string> labels;
  Method method = Method::Exact;
  std::uint64_t states = 0;
  std::uint64_t steps = 0;
  std::vector<std::string> techniques;  ///< Plain sentences, such as "line 3: 20d10 is rolled face by face".
  std::vector<Cost> costs;              ///< Dearest first.
  std::vector<std::string> advice;
};

struct Setting {
  std::string knob;
  Value value;
};

/// The expected total of what `maximize` or `minimize` adds.
struct Goal {
  /// `LookAhead` is with a usual bot in every seat, and `Seated` with any other seats.
  enum class Play { AsWritten, Best, LookAhead, Seated };
  /// One number about it. With no `value`, there is no finite one, or the work was interrupted.
  struct Figure {
    std::optional<double> value;
    Method method = Method::Exact;
    double error = 0;       ///< Standard error, when simulated.
    double unresolved = 0;  ///< The share of simulated plays that were cut short.
    std::string fraction;
    bool bounded = true;  ///< False when the tail that was cut could still move the value.
  };

  std::string text;  ///< As in the rules: "maximize player == 1".
  bool isChance = false;
  Play play = Play::AsWritten;
  Figure total;
  std::optional<double> low;  ///< Best play is worth at least this, and at most `high`.
  std::optional<double> high;
  std::uint64_t positions = 0;  ///< At which someone chooses, when solved.
  std::uint64_t plays = 0;      ///< When the total was simulated.
  /// From `Model::solve`: the total with every default played, and what each player gives up by playing the
  /// defaults against a best reply.
  std::optional<Figure> asWritten;
  std::vector<Figure> losses;
  /// Under best play, a sentence that says who opposes whom, and what they see.
  std::string game;
  /// For a game with secrets or several goals: the most that any player gains by changing alone.
  std::optional<double> exploitability;
};

/// One seat at the table, in rules that give each player a goal.
struct Player {
  int player = 1;
  std::string seat;  ///< Who plays it: a word of `Options::seats`.
  Goal::Figure goal;
  std::string wants{};  ///< "win", "maximize score", "minimize the total of 2 lines" or "nothing".
};

/// The answer for one setting of the knobs.
struct Result {
  std::vector<Setting> knobs;
  Method method = Method::Exact;
  std::optional<double> endless;       ///< The chance that a play never ends, when that is known.
  std::optional<std::uint64_t> plays;  ///< When anything was simulated, like `seed`.
  std::optional<std::uint64_t> seed;
  std::vector<Output> outputs;
  std::vector<Explanation> explanations;
  std::optional<Goal> goal;
  std::vector<Player> players;  ///< Beside the `goal`, which is the first one's.
};

/// One thing that happened in a traced play.
struct Event {
  /// The last two are never among a trace's events: they become `Report::overview` and `Trace::board`.
  enum class Kind { Roll, Choice, Log, Output, Note, Shown, Offer, Overview, Board };
  Kind kind = Kind::Roll;
  int line = 0;
  std::string text;
};

/// What the rules put on the table during a traced play, with `draw_board`, `draw_terrain` and `draw_token`.
struct Board {
  enum class Shape { None, Open, Squares, Hexes, FlatHexes };
  struct Place {
    double x = 0;
    double y = 0;
  };
  struct Terrain {
    std::string name;
    Place at;
  };
  /// How one token stands, until the next entry with its name.
  struct Token {
    std::uint64_t after = 0;  ///< How many of the trace's events came before.
    std::string name;
    std::string side;
    std::optional<Place> at{};
    std::optional<double> hp{};
    std::optional<double> fullHp{};
    std::string status{};  ///< In the rules' own words, such as "fleeing".
    bool isOut = false;    ///< It takes no further part.
  };

  Shape shape = Shape::None;
  double width = 0;  ///< An open board runs from 0 to this, and cells count from 1.
  double height = 0;
  std::vector<Terrain> terrain{};
  std::vector<Token> tokens{};
};

struct Trace {
  std::uint64_t seed = 0;
  std::uint64_t play = 0;  ///< From 1.
  std::vector<Event> events;
  bool finished = true;         ///< False when the play ran past its steps.
  std::optional<int> asPlayer;  ///< The events are only what this player saw.
  bool isStory = false;         ///< The events are only the `log` lines.
  Board board{};
};

/// How the rules ask for their outputs to be summed up, with `verdict`, `headline` and `tabulate`.
struct Overview {
  struct Headline {
    std::string label;
    std::string under;  ///< A heading, or nothing.
  };
  /// Each cell is the output whose label is its row's name, a space and its column's.
  struct Table {
    struct Row {
      std::string name;
      std::string under;
    };
    std::vector<std::string> columns;
    std::vector<Row> rows;
  };

  std::vector<std::string> verdict;  ///< The labels of the Bool outputs that say how a play ends.
  std::vector<Headline> headlines;
  std::vector<Table> tables;
};

/// A setting of a sweep that an `assert` rules out.
struct Skipped {
  std::vector<Setting> knobs;  ///< Only those that were varied.
  Diagnostic why;
};

/// How `chooseRows` picked and ordered a sweep's results.
struct Shortlist {
  std::uint64_t settings = 0;      ///< That had a result.
  std::uint64_t fitting = 0;       ///< Those of them that meet the conditions.
  std::vector<std::string> where;  ///< The conditions, in words.
  std::string sortedBy;            ///< A measure's text, or nothing.
  bool lowestFirst = false;
  std::uint64_t doubtful = 0;  ///< Left out, though their plays are too few to be sure that they should be.
};

/// What every question returns.
struct Report {
  std::vector<Result> results;  ///< One, or one for each setting of a sweep, the last knob changing fastest.
  std::vector<std::string> swept;  ///< The knobs that a sweep varied.
  std::optional<Trace> trace;
  std::vector<Diagnostic> notes;
  bool interrupted = false;            ///< Cancelled part-way: the results hold what was finished.
  std::optional<Strategy> strategy;    ///< From `Model::solve`, when best play was found.
  std::vector<Skipped> skipped;        ///< From `Model::sweep`. These have no result.
  std::optional<Overview> overview{};  ///< From `Model::run`, if the rules ask for one and `only` is empty.
  std::optional<Shortlist> shortlist{};
};

}  // namespace oddsworth
