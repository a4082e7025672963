#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "questions/wording/figures.hpp"
#include "render/text/letters.hpp"
#include "render/text/text.hpp"
#include "render/text/text_grid.hpp"
#include "render/text/text_timeline.hpp"

namespace oddsworth::text {
namespace {

using view::Document, view::Grid, view::Line, view::Listing, view::Page;

constexpr int longestBar = 50;
constexpr int shortestBar = 5;
constexpr int gaugeLength = 20;

std::string bar(double share, int length) {
  constexpr std::array parts{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  // The nudge gives equal chances equal bars, whichever way their last bits were rounded.
  const auto eighths = static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * length * 8 + 1e-6));
  return repeated("█", eighths / 8) + parts[static_cast<std::size_t>(eighths % 8)];
}

class TextWriter {
 public:
  explicit TextWriter(const Style& style) : style_(style), pen_{style.colour} {}

  std::string write(const Document& document) {
    writeParts(document.settings, ",", Ink::Faint, 0);
    footnotes_ = document.footnotes;
    for (const Document::Part& part : document.parts) {
      gap();
      std::visit([&](const auto& content) { write(content); }, part.content);
    }
    gap();
    for (const std::string& footnote : footnotes_) writeSentence(footnote, Ink::Faint);
    for (const view::Account& account : document.accounts) {
      gap();
      writeSentence(account.heading, Ink::Bold);
      for (const std::string& point : account.points) writeSentence(point, Ink::Plain, "  - ");
    }
    if (out_.ends_with("\n\n")) out_.pop_back();
    return std::move(out_);
  }

 private:
  void gap() {
    if (!out_.empty() && !out_.ends_with("\n\n")) out_ += '\n';
  }

  void writeLine(std::string_view line) { appendLine(out_, line); }

  void writeSentence(const std::string& sentence, Ink ink, std::string lead = {}) {
    out_ += pen_.paragraph(sentence, style_.width, ink, std::move(lead));
  }

  /// Wraps between parts, never inside one.
  void writeParts(const std::vector<std::string>& parts, std::string_view after, Ink ink, int indent) {
    std::string line;
    for (const std::string& part : parts) {
      const std::string shown = printable(part).append(&part == &parts.back() ? "" : after);
      if (!line.empty() && indent + widthOf(line) + 1 + widthOf(shown) > style_.width) {
        writeLine(spaces(indent) + pen_(ink, line));
        line.clear();
      }
      line.append(line.empty() ? "" : " ").append(shown);
    }
    if (!line.empty()) writeLine(spaces(indent) + pen_(ink, line));
  }

  void write(const Page::Block& block) {
    using enum view::Tone;
    const Ink ink = lookUp<Ink>(block.tone, {{Plain, Ink::Plain},
                                             {Bold, Ink::Bold},
                                             {Faint, Ink::Faint},
                                             {Warning, Ink::Yellow},
                                             {Alarm, Ink::Red}});
    if (block.kind == Page::Block::Kind::Table) out_ += tableOf(block.columns, style_);
    writeSentence(block.text, ink);
    for (const std::string& part : block.parts) writeSentence(part, Ink::Plain, "  ");
    if (!block.command.empty()) writeLine("    " + printable(block.command));
  }

  void write(const view::Section& section) { out_ += tableOf(section, style_); }

  /// The only chart that a terminal gets is an output over time.
  void write(const view::Chart& chart) {
    writeHeading(chart.title, chart.method);
    out_ += timelineOf(chart, style_);
    for (const std::string& caption : chart.captions) writeSentence(caption, Ink::Faint, "  ");
  }

  void write(Grid grid) {
    if (grid.knobs.empty()) return writeMeasures(grid);
    out_ += pictured(grid, style_);
    append(footnotes_, grid.remarks);
  }

  /// A table of one row reads better turned on its side.
  void writeMeasures(const Grid& grid) {
    std::vector<std::string> names;
    std::vector<std::string> figures;
    for (const view::Column& column : grid.columns) {
      names.push_back(printable(column.title()));
      figures.push_back(grid.rows == 0 || column.cells[0].text.empty() ? "-" : column.cells[0].text);
    }
    alignFigures(figures);
    const int nameWidth = widestOf(names);
    for (std::size_t i = 0; i < names.size(); ++i) {
      writeLine(pen_(Ink::Bold, names[i]) + spaces(nameWidth + 2 - widthOf(names[i])) + figures[i]);
    }
  }

  void writeCaveats(const Listing& listing) {
    for (const std::string& caveat : listing.caveats) writeSentence(caveat, Ink::Faint, "  ");
  }

  /// Percentages in line, each followed by its fraction if it has one.
  std::vector<std::string> figuresOf(const std::vector<odds::Chance>& chances) const {
    std::vector<std::string> figures;
    std::vector<std::string> fractions;
    for (const odds::Chance& chance : chances) {
      figures.push_back(wording::percentage(chance));
      fractions.push_back(chance.fraction);
    }
    alignFigures(figures);
    if (widestOf(fractions) == 0) return figures;
    // Padding would only make fractions that overflow the line longer still.
    if (widestOf(fractions) < style_.width / 2) alignFigures(fractions);
    for (std::size_t i = 0; i < figures.size(); ++i) figures[i] += "  " + fractions[i];
    return figures;
  }

  void write(const view::Chances& bools) {
    const std::vector<Listing>& outputs = bools.each;
    std::vector<std::string> labels;
    std::vector<std::string> methods;
    std::vector<odds::Chance> chances;
    for (const Listing& output : outputs) {
      labels.push_back(printable(output.label));
      methods.push_back(output.method);
      chances.push_back(output.lines[0].chance);
    }
    const std::vector<std::string> figures = figuresOf(chances);
    const int room = style_.width - widestOf(figures) - widestOf(methods) - 4;
    const int labelWidth = std::min(widestOf(labels), std::max(0, room));
    const int length = std::min(gaugeLength, room - labelWidth - 2);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      std::string line = pen_(Ink::Bold, labels[i]) + spaces(labelWidth - widthOf(labels[i]));
      if (widthOf(labels[i]) > labelWidth) {
        writeSentence(outputs[i].label, Ink::Bold);
        line.clear();
      }
      line += "  " + figures[i] + "  ";
      if (length >= shortestBar) line += gauge(chances[i].p, length) + "  ";
      writeLine(line + pen_(Ink::Faint, methods[i]));
      writeCaveats(outputs[i]);
    }
  }

  std::string gauge(double p, int length) const {
    const auto filled = static_cast<int>(std::lround(p * length + 1e-6));
    return pen_(Ink::Bar, repeated("█", filled)) + pen_(Ink::Faint, repeated("░", length - filled));
  }

  void writeHeading(const std::string& title, const std::string& how) {
    const std::string label = printable(title);
    const std::string method = "(" + how + ")";
    if (widthOf(label) + 2 + widthOf(method) <= style_.width) {
      writeLine(pen_(Ink::Bold, label) + "  " + pen_(Ink::Faint, method));
    } else {
      writeSentence(title + " " + method, Ink::Bold);
    }
  }

  void write(const Listing& output) {
    writeHeading(output.label, output.method);
    writeParts(output.statistics, "  ", Ink::Plain, 2);
    writeCaveats(output);
    if (output.lines.empty()) return;
    if (!output.statistics.empty()) gap();
    writeChart(output.lines, output.view, output.isNumeric);
  }

  void writeChart(const std::vector<Line>& chart, View view, bool numeric) {
    std::vector<odds::Chance> chances;
    double longest = 0;
    for (const Line& line : chart) {
      chances.push_back(line.chance);
      longest = std::max(longest, line.chance.p);
    }
    const std::vector<std::string> figures = figuresOf(chances);
    const int room = style_.width - widestOf(figures) - 6;
    const std::string lead = view::leadOf(view);
    std::vector<std::string> names;
    names.reserve(chart.size());
    for (const Line& line : chart) names.push_back(printable(line.name));
    const int nameWidth = std::min(widestOf(names), std::max(style_.width / 2, room - widthOf(lead)));
    const int length = std::min(longestBar, room - widthOf(lead) - nameWidth);
    for (std::size_t i = 0; i < chart.size(); ++i) {
      const std::string name =
          numeric ? paddedLeft(names[i], nameWidth) : paddedRight(clipped(names[i], nameWidth), nameWidth);
      const bool drawn = length >= shortestBar && longest > 0;
      writeLine(fmt::format("  {}{}  {}  {}", pen_(Ink::Faint, lead), name, figures[i],
                            drawn ? pen_(Ink::Bar, bar(chances[i].p / longest, length)) : ""));
    }
  }

  void write(const Trace* trace) {
    writeLine(pen_(Ink::Bold, view::headingOf(*trace)));
    int lastLine = 0;
    for (const Event& event : trace->events) lastLine = std::max(lastLine, event.line);
    const int digits = widthOf(std::to_string(lastLine));
    for (const Event& event : trace->events) {
      if (trace->isStory) {
        out_ += pen_.lines(event.text, style_.width, Ink::Plain, "  ");
        continue;
      }
      const std::string place = event.line > 0 ? fmt::format("line {:>{}}", event.line, digits) : "";
      const std::string lead = fmt::format("  {:<{}}  {:<6}  ", place, digits + 5, view::kindOf(event));
      const Ink ink = event.kind == Event::Kind::Output ? Ink::Bold
                      : event.kind == Event::Kind::Log  ? Ink::Bar
                                                        : Ink::Plain;
      out_ += pen_.lines(event.text, style_.width, ink, lead, Ink::Faint);
    }
    if (trace->events.empty()) writeLine(fmt::format("  {}", view::wordsForEmpty(*trace)));
  }

  const Style& style_;
  Pen pen_;
  std::vector<std::string> footnotes_;
  std::string out_;
};

}  // namespace

std::string forTerminal(const Document& document, const Style& style) {
  return TextWriter(style).write(document);
}

std::string catalogue(const std::vector<Example>& examples, const Style& style) {
  const Pen pen{style.colour};
  int nameWidth = 0;
  for (const Example& example : examples) nameWidth = std::max(nameWidth, widthOf(example.name) + 2);
  std::string out;
  for (const auto& each : examples)
    out += pen.paragraph(each.summary, style.width, Ink::Plain, paddedRight(printable(each.name), nameWidth),
                         Ink::Bold);
  return out;
}

}  // namespace oddsworth::text
