
#include "questions/measures/statistics.hpp"
#include "render/data/fields.hpp"
#include "render/view/overview.hpp"
#include "support/base/diagnostic.hpp"

namespace oddsworth::data {
namespace {

void writeOutcomes(JsonWriter& out, const Output& output) {
  const bool simulated = output.method == Method::Simulate;
  out.key("rows").objects(output.rows, [&](const Row& row) {
    out.key("value").value(row.value);
    out.key("p").real(row.p);
    if (simulated) out.key("error").real(row.error);
    if (!row.fraction.empty()) out.key("fraction").text(row.fraction);
    if (row.tiny) out.key("tiny").truth(true);
  });
  if (output.bins.empty()) return;
  out.key("bins").objects(output.bins, [&](const Bin& bin) {
    out.key("low").real(bin.low);
    out.key("high").real(bin.high);
    out.key("p").real(bin.p);
    if (simulated) out.key("error").real(bin.error);
  });
}

void writeOutputs(JsonWriter& out, const std::vector<Output>& all) {
  out.objects(all, [&](const Output& output) {
    const bool simulated = output.method == Method::Simulate;
    out.key("label").text(output.label);
    out.key("method").text(nameOf(output.method));
    out.key("unresolved").real(output.unresolved);
    out.key("per_play").real(output.perPlay);
    if (simulated) out.key("per_play_error").real(output.perPlayError);
    if (output.conditional && !odds::isOnceAPlay(output)) out.key("conditional").truth(true);
    if (output.mean) out.key("mean").real(*output.mean);
    if (output.mean && simulated) out.key("mean_error").real(output.meanError);
    if (!output.meanFraction.empty()) out.key("mean_fraction").text(output.meanFraction);
    if (!output.bounded) out.key("bounded").truth(false);
    if (output.sd) out.key("sd").real(*output.sd);
    if (!output.sdBounded) out.key("sd_bounded").truth(false);
    if (output.min) out.key("min").value(*output.min);
    if (output.max) out.key("max").value(*output.max);
    writeOutcomes(out, output);
  });
}

void writeCosts(JsonWriter& out, const std::vector<Cost>& all) {
  out.objects(all, [&](const Cost& cost) {
    out.key("file").text(cost.file);
    out.key("line").whole(cost.line);
    out.key("states").count(cost.states);
    out.key("steps").count(cost.steps);
    out.key("variables")
        .objects(
            cost.variables,
            [&](const Cost::Variable& variable) {
              out.key("name").text(variable.name);
              out.key("values").count(variable.values);
            },
            JsonWriter::Layout::Inline);
  });
}

void writeExplanation(JsonWriter& out, const Explanation& explanation) {
  out.open('{', lines);
  out.key("labels").texts(explanation.labels);
  out.key("method").text(nameOf(explanation.method));
  out.key("states").count(explanation.states);
  out.key("steps").count(explanation.steps);
  out.key("techniques").texts(explanation.techniques);
  writeCosts(out.key("costs"), explanation.costs);
  out.key("advice").texts(explanation.advice);
  out.close();
}

void writeMeasures(JsonWriter& out, const std::vector<Measure>& all, const Result& result) {
  out.objects(all, [&](const Measure& measure) {
    out.key("measure").text(measure.text);
    if (const std::optional<Reading> reading = read(measure, result)) {
      const Output* output = odds::findOutput(result, measure.label);
      out.key("value").real(reading->value);
      if (output != nullptr ? output->method == Method::Simulate : reading->error != 0)
        out.key("error").real(reading->error);
      if (!reading->fraction.empty()) out.key("fraction").text(reading->fraction);
      if (!reading->bounded) out.key("bounded").truth(false);
    } else {
      out.key("value").null();
    }
  });
}

void writeResult(JsonWriter& out, const Result& result, const std::vector<Measure>& measures) {
  out.open('{', lines);
  writeSettings(out.key("knobs"), result.knobs);
  out.key("method").text(nameOf(result.method));
  if (result.endless) out.key("endless").real(*result.endless);
  if (result.plays) out.key("plays").count(*result.plays);
  if (result.seed) out.key("seed").count(*result.seed);
  if (result.goal) writeGoal(out, *result.goal);
  if (!result.players.empty()) writePlayers(out, result.players);
  if (!measures.empty()) writeMeasures(out.key("measures"), measures, result);
  writeOutputs(out.key("outputs"), result.outputs);
  if (!result.explanations.empty()) {
    out.key("explain").open('[', lines);
    for (const Explanation& explanation : result.explanations) writeExplanation(out, explanation);
    out.close();
  }
  out.close();
}

void writeBoard(JsonWriter& out, const Board& board) {
  using enum Board::Shape;
  const auto writePlace = [&](Board::Place at) {
    out.key("x").real(at.x);
    out.key("y").real(at.y);
  };
  out.open('{', lines);
  out.key("shape").text(lookUp(
      board.shape,
      {{None, "none"}, {Open, "open"}, {Squares, "squares"}, {Hexes, "hexes"}, {FlatHexes, "flat hexes"}}));
  out.key("width").real(board.width);
  out.key("height").real(board.height);
  out.key("terrain").objects(board.terrain, [&](const Board::Terrain& terrain) {
    out.key("name").text(terrain.name);
    writePlace(terrain.at);
  });
  out.key("tokens").objects(board.tokens, [&](const Board::Token& token) {
    out.key("after").count(token.after);
    out.key("name").text(token.name);
    out.key("side").text(token.side);
    if (token.at) writePlace(*token.at);
    if (token.hp) out.key("hp").real(*token.hp);
    if (token.fullHp) out.key("of").real(*token.fullHp);
    out.key("status").text(token.status);
    out.key("out").truth(token.isOut);
  });
  out.close();
}

void writeOverview(JsonWriter& out, const Overview& overview, const Result& result) {
  out.open('{', lines);
  out.key("verdict").text(view::verdictOf(overview, result));
  out.key("endings").texts(overview.verdict);
  out.key("headlines").objects(overview.headlines, [&](const Overview::Headline& headline) {
    out.key("label").text(headline.label);
    out.key("under").text(headline.under);
  });
  out.key("tables").objects(overview.tables, [&](const Overview::Table& table) {
    out.key("columns").texts(table.columns);
    out.key("rows").objects(table.rows, [&](const Overview::Table::Row& row) {
      out.key("name").text(row.name);
      out.key("under").text(row.under);
    });
  });
  out.close();
}

void writeTrace(JsonWriter& out, const Trace& trace) {
  out.key("seed").count(trace.seed);
  out.key("play").count(trace.play);
  out.key("finished").truth(trace.finished);
  if (trace.asPlayer) out.key("as_player").whole(*trace.asPlayer);
  out.key("events").objects(trace.events, [&](const Event& event) {
    out.key("kind").text(view::kindOf(event));
    out.key("line").whole(event.line);
    out.key("text").text(event.text);
  });
  if (trace.board.shape != Board::Shape::None || !trace.board.tokens.empty())
    writeBoard(out.key("board"), trace.board);
}

void writeRemedies(JsonWriter& out, const std::vector<Remedy>& remedies) {
  out.key("remedies").objects(remedies, [&](const Remedy& remedy) {
    for (const auto& [key, text] : {std::pair{"joiner", remedy.joiner},
                                    {"text", remedy.text},
                                    {"command", remedy.command},
                                    {"option", remedy.option},
                                    {"name", remedy.name},
                                    {"value", remedy.value}}) {
      if (!text.empty()) out.key(key).text(text);
    }
    if (remedy.leaveOut) out.key("leave_out").truth(true);
  });
}

void writeShortlist(JsonWriter& out, const Shortlist& list) {
  out.key("shortlist").open('{');
  out.key("settings").count(list.settings);
  out.key("fitting").count(list.fitting);
  out.key("doubtful").count(list.doubtful);
  if (!list.sortedBy.empty()) out.key("sorted_by").text(list.sortedBy);
  if (list.lowestFirst) out.key("lowest_first").truth(true);
  out.close();
}

void writeSkipped(JsonWriter& out, const std::vector<Skipped>& skipped, const Naming& naming) {
  out.key("skipped").objects(skipped, [&](const Skipped& setting) {
    writeSettings(out.key("knobs"), setting.knobs);
    writeDiagnostic(out.key("why"), setting.why, naming);
  });
}

}  // namespace

std::string_view nameOf(Method method) {
  using enum Method;
  return lookUp(method, {{Auto, "auto"}, {Exact, "exact"}, {Simulate, "simulate"}, {Mixed, "mixed"}});
}

void writeSettings(JsonWriter& out, const std::vector<Setting>& settings) {
  out.open('{');
  for (const Setting& setting : settings) out.key(setting.knob).value(setting.value);
  out.close();
}

void writeDiagnostic(JsonWriter& out, const Diagnostic& diagnostic, const Naming& naming) {
  out.open('{');
  out.key("code").text(codeOf(diagnostic.cause));
  out.key("message").text(diagnostic.message);
  if (!diagnostic.file.empty()) out.key("file").text(diagnostic.file);
  if (diagnostic.line > 0) out.key("line").whole(diagnostic.line);
  if (diagnostic.column > 0) out.key("column").whole(diagnostic.column);
  if (diagnostic.length > 0) out.key("length").whole(diagnostic.length);
  if (!diagnostic.hint.empty()) out.key("hint").text(Hint(diagnostic).text(naming));
  if (!diagnostic.remedies.empty()) writeRemedies(out, diagnostic.remedies);
  if (!diagnostic.rolls.empty()) out.key("rolls").texts(diagnostic.rolls);
  if (!diagnostic.related.empty()) writeDiagnostics(out.key("related"), diagnostic.related, naming);
  out.close();
}

void writeDiagnostics(JsonWriter& out, const std::vector<Diagnostic>& diagnostics, const Naming& naming) {
  out.open('[', lines);
  for (const Diagnostic& diagnostic : diagnostics) writeDiagnostic(out, diagnostic, naming);
  out.close();
}

std::string json(const Report& report, const Style& style) { return json(report, style, {}); }

std::string json(const Report& report, const Style& style,
                 const std::function<void(JsonWriter&)>& additions) {
  JsonWriter out;
  out.openDocument();
  if (report.trace) {
    if (!report.results.empty()) writeSettings(out.key("knobs"), report.results[0].knobs);
    writeTrace(out, *report.trace);
  } else {
    if (!report.swept.empty()) out.key("swept").texts(report.swept);
    out.key("results").open('[', lines);
    for (const Result& result : report.results) writeResult(out, result, style.measures);
    out.close();
    if (report.overview && !report.results.empty())
      writeOverview(out.key("overview"), *report.overview, report.results[0]);
    if (!report.skipped.empty()) writeSkipped(out, report.skipped, style.naming);
    if (report.shortlist) writeShortlist(out, *report.shortlist);
  }
  if (report.strategy) {
    const std::optional<Goal>& goal = report.results[0].goal;
    if (goal && goal->exploitability) out.key("exploitability").real(*goal->exploitability);
    writeStrategy(out, *report.strategy);
  }
  if (additions) additions(out);
  if (report.interrupted) out.key("interrupted").truth(true);
  writeDiagnostics(out.key("notes"), report.notes, style.naming);
  out.close();
  return out.take();
}

std::string json(const std::vector<Example>& examples, const Style& /*style*/) {
  JsonWriter out;
  out.openDocument();
  out.key("examples").objects(examples, [&](const Example& example) {
    out.key("name").text(example.name);
    out.key("summary").text(example.summary);
  });
  out.close();
  return out.take();
}

std::string json(const Error& error, const Style& style) {
  JsonWriter out;
  out.openDocument();
  writeDiagnostics(out.key("errors"), error.diagnostics(), style.naming);
  out.close();
  return out.take();
}

}  // namespace oddsworth::data
