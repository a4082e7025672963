// JSON and CSV. Chances run from 0 to 1, and errors are standard errors, which exact figures have as 0.

#include <span>

#include "render/data/fields.hpp"
#include "render/view/answers.hpp"
#include "render/view/best_setting.hpp"
#include "render/view/findings.hpp"
#include "render/view/remarks.hpp"

namespace oddsworth::data {
namespace {

void writeEstimate(JsonWriter& out, std::string_view key, const std::optional<Estimate>& estimate) {
  if (!estimate) return out.key(key).null();
  if (!estimate->bounded) {
    out.key(key).null();
    return out.key("bounded").truth(false);
  }
  out.key(key).real(estimate->value);
  out.key("error").real(estimate->error);
  out.key("method").text(methodName(estimate->isSampled));
  if (estimate->isChance) out.key("is_chance").truth(true);
}

void writeValues(JsonWriter& out, std::span<const std::optional<Estimate>> estimates) {
  const auto write = [&](const std::optional<Estimate>& estimate) { writeEstimate(out, "value", estimate); };
  out.objects(estimates, write, JsonWriter::Layout::Inline);
}

void writeVerdicts(JsonWriter& out, const std::vector<Verdict>& verdicts) {
  using enum Verdict::Kind;
  out.objects(verdicts, [&](const Verdict& verdict) {
    out.key("measure").text(verdict.target.measure.text);
    if (verdict.target.low) out.key("low").real(*verdict.target.low);
    if (verdict.target.high) out.key("high").real(*verdict.target.high);
    if (verdict.target.aim != Target::Aim::Range)
      out.key("aim").text(verdict.target.aim == Target::Aim::Most ? "max" : "min");
    if (verdict.target.measure.kind == Measure::Kind::Distance) {
      const auto write = [&](const Row& row) {
        out.key("value").value(row.value);
        out.key("p").real(row.p);
      };
      out.key("curve").objects(verdict.target.measure.curve, write, JsonWriter::Layout::Inline);
    }
    if (verdict.target.line > 0) out.key("line").whole(verdict.target.line);
    writeEstimate(out, "value", verdict.found);
    out.key("verdict").text(lookUp(verdict.kind, {{Met, "met"},
                                                  {Close, "close"},
                                                  {Nearest, "nearest"},
                                                  {Missed, "missed"},
                                                  {Unsettled, "unsettled"},
                                                  {Best, "best"},
                                                  {BestFound, "best-found"}}));
  });
}

void writeCells(CsvWriter& sheet, const std::optional<Estimate>& estimate) {
  const bool isKnown = estimate && estimate->bounded;
  sheet.number(isKnown ? std::optional(estimate->value) : std::nullopt);
  sheet.number(isKnown ? std::optional(estimate->error) : std::nullopt);
}

}  // namespace

void writeFindings(JsonWriter& out, const std::vector<Finding>& findings) {
  out.objects(findings, [&](const Finding& finding) {
    out.key("kind").text(view::nameOf(finding.kind));
    out.key("subject").text(finding.subject);
    writeSettings(out.key("at"), finding.at);
    out.key("message").text(view::messageOf(finding));
    if (finding.line > 0) out.key("line").whole(finding.line);
    out.key("method").text(methodName(finding.isSampled));
    if (!finding.replay) return;
    out.key("replay").open('{');
    out.key("play").count(finding.replay->play);
    out.key("seats").texts(finding.replay->seats);
    if (!finding.replay->command.empty()) out.key("command").text(finding.replay->command);
    out.close();
  });
}

std::string json(const Tuning& tuning, const Style& style) {
  return json(tuning.report, style, [&](JsonWriter& out) {
    writeSettings(out.key("best"), tuning.best);
    out.key("reached").truth(tuning.reached);
    writeVerdicts(out.key("targets"), tuning.verdicts);
    out.key("neighbours").objects(tuning.neighbours, [&](const Tuning::Neighbour& neighbour) {
      writeSettings(out.key("knobs"), neighbour.knobs);
      writeValues(out.key("measures"), neighbour.found);
      if (neighbour.isTied) out.key("tied").truth(true);
    });
    out.key("settings_tried").count(tuning.settingsTried);
    out.key("plays_spent").count(tuning.playsSpent);
    if (tuning.settingsInAll) out.key("settings_in_all").real(*tuning.settingsInAll);
    out.key("exhaustive").truth(tuning.exhaustive);
    out.key("out_of_reach").truth(tuning.outOfReach);
    if (view::aimOf(tuning) == nullptr) return;
    if (tuning.settingsAllowed) out.key("settings_allowed").real(*tuning.settingsAllowed);
    out.key("ties").count(tuning.ties);
    out.key("local_best").truth(tuning.isLocalBest);
    out.key("idle").texts(tuning.idle);
    out.key("sorted").texts(tuning.sorted);
  });
}

std::string json(const Weights& weights, const Style& style) {
  return json(weights.report, style, [&](JsonWriter& out) {
    out.key("measure").text(weights.measure.text);
    if (!weights.unit.empty()) out.key("unit").text(weights.unit);
    out.key("weights").objects(weights.weights, [&](const Weights::Weight& weight) {
      out.key("knob").text(weight.knob);
      out.key("from").value(weight.from);
      out.key("to").value(weight.to);
      writeEstimate(out, "per_step", weight.perStep);
      if (weight.rate) out.key("rate").real(weight.rate->value);
      if (weight.rate) out.key("rate_error").real(weight.rate->error);
    });
  });
}

std::string json(const Comparison& comparison, const Style& style) {
  return json(comparison.report, style, [&](JsonWriter& out) {
    out.key("names").texts({comparison.names[0], comparison.names[1]});
    out.key("differences").open('[', lines);
    for (const Comparison::Difference& difference : comparison.differences) {
      if (!difference.change) continue;
      out.open('{');
      out.key("label").text(difference.label);
      writeEstimate(out, "change", difference.change);
      out.key("real").truth(difference.isReal);
      writeValues(out.key("sides"), difference.sides);
      out.close();
    }
    out.close();
  });
}

std::string json(const Review& review, const Style& style) {
  return json(review.report, style, [&](JsonWriter& out) {
    out.key("holds").truth(review.holds);
    writeVerdicts(out.key("expectations"), review.expectations);
    writeFindings(out.key("findings"), review.findings);
    out.key("varied").texts(review.varied);
    out.key("settings_tried").count(review.settingsTried);
  });
}

std::string csv(const Tuning& tuning, const Style& /*style*/) {
  CsvWriter sheet;
  for (const Setting& setting : tuning.best) sheet.text(setting.knob);
  for (const Verdict& verdict : tuning.verdicts) {
    sheet.text(verdict.target.measure.text);
    sheet.text(verdict.target.measure.text + " (error)");
  }
  sheet.row({"best"});
  for (const Tuning::Neighbour& neighbour : tuning.neighbours) {
    for (const Setting& setting : neighbour.knobs) sheet.value(setting.value);
    for (const std::optional<Estimate>& found : neighbour.found) writeCells(sheet, found);
    sheet.value(Value::ofBool(neighbour.isBest));
    sheet.endRow();
  }
  return sheet.take();
}

std::string csv(const Weights& weights, const Style& /*style*/) {
  CsvWriter sheet;
  sheet.row({"knob", "from", "to", "per_step", "error", "rate", "rate_error", "unit"});
  for (const Weights::Weight& weight : weights.weights) {
    sheet.text(weight.knob);
    sheet.value(weight.from);
    sheet.value(weight.to);
    writeCells(sheet, weight.perStep);
    writeCells(sheet, weight.rate);
    sheet.row({weights.unit});
  }
  return sheet.take();
}

std::string csv(const Comparison& comparison, const Style& /*style*/) {
  CsvWriter sheet;
  sheet.row({"label", "first", "first_error", "second", "second_error", "change", "error", "real"});
  for (const Comparison::Difference& difference : comparison.differences) {
    sheet.text(difference.label);
    for (const std::optional<Estimate>& side : difference.sides) writeCells(sheet, side);
    writeCells(sheet, difference.change);
    sheet.value(Value::ofBool(difference.isReal));
    sheet.endRow();
  }
  return sheet.take();
}

std::string csv(const Review& review, const Style& /*style*/) {
  CsvWriter sheet;
  sheet.row({"kind", "subject", "at", "line", "method", "message"});
  for (const Finding& finding : review.findings) {
    sheet.row({view::nameOf(finding.kind), finding.subject, wording::wordsFor(finding.at),
               finding.line > 0 ? std::to_string(finding.line) : "", methodName(finding.isSampled),
               finding.message});
  }
  return sheet.take();
}

}  // namespace oddsworth::data
