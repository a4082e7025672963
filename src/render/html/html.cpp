#include "render/html/html.hpp"

#include <fmt/core.h>

#include "questions/wording/figures.hpp"
#include "render/html/replay.hpp"
#include "render/svg/drawing.hpp"
#include "render/view/plain_pages.hpp"
#include "support/base/ascii.hpp"
#include "support/base/diagnostic.hpp"
#include "support/base/scanning.hpp"

namespace oddsworth::html {
namespace {

using view::Document, view::Page, view::Tone;

using svg::escaped;

// A chart is laid out anew for a phone, as shrinking the wide one would make its words too small to read.
constexpr double wideChart = 680;
constexpr double narrowChart = 340;
constexpr std::size_t mostRowsListed = 2000;
constexpr std::size_t longestTitle = 100;
constexpr std::size_t longestUnbroken = 30;

std::string sentence(std::string_view text) {
  return view::markedUp(text, escaped,
                        [](std::string_view code) { return "<code>" + escaped(code) + "</code>"; });
}

std::string_view classOf(Tone tone) {
  using enum Tone;
  return lookUp(tone,
                {{Plain, "plain"}, {Bold, "bold"}, {Faint, "faint"}, {Warning, "yellow"}, {Alarm, "red"}});
}

/// The comment that opens the rules; or else the rules themselves, if they are one short line; or their name.
std::string titleOf(const Document& document, const Origin& origin) {
  if (origin.rules.empty()) return document.question;
  const Origin::File& file = origin.rules[0];
  std::string_view line = std::string_view(file.text).substr(0, file.text.find('\n'));
  const bool isComment = line.starts_with("# ");
  if (isComment) line.remove_prefix(2);
  const bool isUnnamed = file.name.starts_with('<') || file.name.empty();
  const bool isAll = file.text.find_first_not_of(" \n", line.size()) == std::string::npos;
  if (!line.empty() && line.size() <= longestTitle && (isComment || (isUnnamed && isAll)))
    return std::string(line);
  return isUnnamed ? document.question : file.name.substr(file.name.rfind('/') + 1);
}

const Trace* traceToReplay(const Document& document) {
  for (const Document::Part& part : document.parts) {
    const auto* trace = std::get_if<const Trace*>(&part.content);
    if (trace != nullptr && !(*trace)->board.tokens.empty()) return *trace;
  }
  return nullptr;
}

class HtmlWriter {
 public:
  HtmlWriter(const Document& document, const Style& style) : document_(document), style_(style) {}

  std::string write() {
    const std::string title = titleOf(document_, style_.origin);
    const Trace* replayed = traceToReplay(document_);
    out_ = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'{}"/>
<meta name="generator" content="Oddsworth {}"/>
<title>{}</title>
<style>{}</style>
</head>
<body>
<main>
<header>
<p class="question">{}</p>
<h1>{}</h1>
)",
                       replayed != nullptr ? "; script-src 'unsafe-inline'" : "", document_.version,
                       escaped(title), stylesheet() + (replayed != nullptr ? replayStyles() : ""),
                       title == document_.question ? "Oddsworth" : document_.question, escaped(title));
    writeList(document_.settings, "settings", escaped);
    out_ += "</header>\n";
    if (replayed != nullptr) out_ += replayOf(*replayed);
    for (const Document::Part& part : document_.parts) {
      if (replayed != nullptr && std::holds_alternative<const Trace*>(part.content)) {
        if (replayed->isStory) continue;
        out_ += "<details><summary>Every roll</summary>\n";
        write(view::pageOf(part));
        out_ += "</details>\n";
        continue;
      }
      const auto* chart = std::get_if<view::Chart>(&part.content);
      chart != nullptr ? write(*chart) : write(view::pageOf(part));
    }
    write(view::pageOf(document_.accounts));
    writeFaint(separated(document_.footnotes, " "));
    writeNotes();
    writeOrigin();
    return std::move(out_) + "</main>\n</body>\n</html>\n";
  }

 private:
  void writeFaint(const std::string& text) {
    if (!text.empty()) out_ += "<p class=\"faint\">" + sentence(text) + "</p>\n";
  }

  void writeList(const std::vector<std::string>& items, std::string_view kind,
                 std::string (*written)(std::string_view)) {
    if (items.empty()) return;
    out_ += fmt::format("<ul class=\"{}\">", kind);
    for (const std::string& item : items) out_ += "<li>" + written(item) + "</li>";
    out_ += "</ul>\n";
  }

  void write(const Page& page) {
    for (const Page::Block& block : page.blocks) write(block);
  }

  void write(const view::Chart& chart) {
    out_ += fmt::format("<figure>\n<figcaption><h2>{}</h2> <span class=\"method\">{}</span></figcaption>\n",
                        escaped(chart.title), chart.method);
    if (!chart.figures.empty()) {
      out_ += "<p class=\"figures\">";
      for (const std::string& figure : chart.figures) out_ += "<span>" + escaped(figure) + "</span> ";
      out_ += "</p>\n";
    }
    for (const double width : {wideChart, narrowChart}) {
      out_ += fmt::format("<div class=\"{}\">{}</div>\n", width == wideChart ? "wide" : "narrow",
                          svg::svgOf(svg::drawn(chart, width),
                                     fmt::format("{} ({})", chart.title, chart.method), chart.description));
    }
    for (const std::string& caption : chart.captions) writeFaint(caption);
    for (const Page::Block& block : chart.numbers.blocks) {
      out_ += "<details><summary>The figures</summary>\n";
      write(block);
      out_ += "</details>\n";
    }
    out_ += "</figure>\n";
  }

  void write(const Page::Block& block) {
    using Kind = Page::Block::Kind;
    switch (block.kind) {
      case Kind::Heading: out_ += "<h2>" + sentence(block.text) + "</h2>\n"; break;
      case Kind::Paragraph:
        out_ += fmt::format("<p class=\"{}\">{}</p>\n", classOf(block.tone), sentence(block.text));
        break;
      case Kind::Points: writeList(block.parts, "points", sentence); break;
      case Kind::Table:
        if (!block.text.empty()) out_ += "<h2>" + sentence(block.text) + "</h2>\n";
        writeTable(block.columns);
        break;
      case Kind::Item:
        out_ += fmt::format("<section class=\"item{}\"><h2>{}</h2><p>{}</p></section>\n",
                            block.tone == Tone::Bold ? "" : " " + std::string(classOf(block.tone)),
                            sentence(block.text), sentence(block.parts[0]));
    }
  }

  void writeTable(const std::vector<Page::Column>& columns) {
    out_ += "<div class=\"table\" tabindex=\"0\"><table>\n<thead><tr>";
    for (const Page::Column& column : columns)
      out_ += fmt::format("<th scope=\"col\"{}>{}</th>", column.holdsFigures ? " class=\"number\"" : "",
                          escaped(column.heading));
    out_ += "</tr></thead>\n<tbody>\n";
    const std::size_t all = columns[0].cells.size();
    const std::size_t rows = style_.allRows ? all : std::min(all, mostRowsListed);
    for (std::size_t row = 0; row < rows; ++row) {
      out_ += "<tr>";
      for (const Page::Column& column : columns) {
        const std::string& cell = column.cells[row];
        out_ += cell.size() > longestUnbroken ? "<td class=\"long\">"
                : column.holdsFigures         ? "<td class=\"number\">"
                                              : "<td>";
        out_ += (column.holdsSentences ? sentence(cell) : escaped(cell)) + "</td>";
      }
      out_ += "</tr>\n";
    }
    out_ += "</tbody></table></div>\n";
    if (rows < all)
      writeFaint(fmt::format("{} lists the other {}.", optionName("all_rows", style_.naming),
                             counted(all - rows, "row")));
  }

  void writeNotes() {
    if (!document_.notes.empty()) out_ += "<h2>Notes</h2>\n";
    std::vector<std::string> notes;
    for (const Diagnostic& note : document_.notes) {
      std::string text = note.message;
      if (note.line > 0) text += fmt::format(" ({}:{})", note.file, note.line);
      for (const Diagnostic& related : note.related) text += "; " + related.message;
      if (!note.hint.empty()) text += " — " + Hint(note).text(style_.naming);
      std::replace(text.begin(), text.end(), '\n', ' ');
      notes.push_back(std::move(text));
    }
    writeList(notes, "points", sentence);
  }

  void writeOrigin() {
    const Origin& origin = style_.origin;
    out_ += "<footer>\n<h2>How this was made</h2>\n<dl>\n";
    const auto entry = [&](std::string_view term, const std::string& markup) {
      if (!markup.empty()) out_ += fmt::format("<dt>{}</dt><dd>{}</dd>\n", term, markup);
    };
    if (!origin.command.empty())
      entry("Command", "<code style=\"white-space: pre-wrap\">" + verbatim(origin.command) + "</code>");
    entry("Method", view::methodAmong(document_.methods));
    entry("Seed", separated(document_.seeds, ", ", [](std::uint64_t seed) { return std::to_string(seed); }));
    entry("Data", escaped(separated(origin.data, ", ")));
    entry("Version", "Oddsworth " + document_.version);
    out_ += "</dl>\n";
    for (const Origin::File& file : origin.rules) {
      out_ += "<h3>" + (file.name.starts_with('<') ? "The rules" : escaped(file.name)) + "</h3>\n<pre><code>";
      for (std::string_view rest = file.text; !rest.empty();) {
        const std::string_view line = takeLine(rest);
        const bool isComment = trimmed(line).starts_with('#');
        out_ += "<span>" + (isComment ? "<i>" + verbatim(line) + "</i>" : verbatim(line)) + "\n</span>";
      }
      out_ += "</code></pre>\n";
    }
    out_ += "</footer>\n";
  }

  /// Keeps tabs and line ends, so that what is copied from the page still runs.
  static std::string verbatim(std::string_view text) {
    std::string out;
    for (std::size_t stop = 0; (stop = text.find_first_of("\t\n")) != std::string_view::npos;
         text.remove_prefix(stop + 1))
      out.append(escaped(text.substr(0, stop))) += text[stop];
    return out + escaped(text);
  }

  const Document& document_;
  const Style& style_;
  std::string out_;
};

}  // namespace

std::string webPage(const Document& document, const Style& style) {
  return HtmlWriter(document, style).write();
}

}  // namespace oddsworth::html
