#include "render/view/plain_pages.hpp"

namespace oddsworth::view {
namespace {

Page pageOf(const Page::Block& block) { return {{block}}; }

Page pageOf(const Chart& chart) {
  Page page;
  page.heading(chart.title + " (" + chart.method + ")");
  append(page.blocks, chart.numbers.blocks);
  page.paragraph(separated(chart.captions, " "), Tone::Faint);
  return page;
}

Page pageOf(const Listing& listing) {
  Page page;
  page.heading(listing.label + " (" + listing.method + ")");
  page.paragraph(separated(listing.statistics, ", "));
  page.paragraph(separated(listing.caveats, " "));
  page.table(columnsOf(listing.lines, listing.view, listing.isNumeric));
  return page;
}

Page pageOf(const Chances& chances) {
  Page page;
  for (const Listing& listing : chances.each) {
    const odds::Chance& chance = listing.lines[0].chance;
    page.heading(listing.label + " (" + listing.method + ")");
    page.paragraph("chance " + percentage(chance) +
                   (chance.fraction.empty() ? "" : " (" + chance.fraction + ")"));
    page.paragraph(separated(listing.caveats, " "));
  }
  return page;
}

Page pageOf(const Trace* trace) {
  Page page;
  page.heading(headingOf(*trace));
  std::vector<Page::Column> columns{{"line"}, {"kind"}, {"what happened"}};
  for (const Event& event : trace->events) {
    columns[0].cells.push_back(event.line > 0 ? std::to_string(event.line) : "");
    columns[1].cells.emplace_back(trace->isStory ? "" : kindOf(event));
    columns[2].cells.push_back(event.text);
  }
  page.table(std::move(columns));
  if (trace->events.empty()) page.paragraph(std::string(wordsForEmpty(*trace)));
  return page;
}

}  // namespace

std::vector<Page::Column> columnsOf(const std::vector<Line>& lines, View view, bool isNumeric) {
  std::vector<Page::Column> columns{{"value", isNumeric}, {chanceHeading(view), true}, {"fraction", true}};
  for (const Line& line : lines) {
    // An empty Text is an outcome too, and its column must stay.
    columns[0].cells.push_back(line.name.empty() ? " " : line.name);
    columns[1].cells.push_back(percentage(line.chance));
    columns[2].cells.push_back(line.chance.fraction);
  }
  return columns;
}

Page pageOf(const Section& section) {
  Page page;
  page.heading(section.heading);
  std::vector<Page::Column> columns;
  for (const std::string& name : section.columns) columns.push_back({name, false, {}, true});
  for (const std::vector<std::string>& row : section.rows) {
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].cells.push_back(row[i]);
  }
  page.table(std::move(columns));
  page.paragraph(separated(section.remarks, " "));
  return page;
}

Page pageOf(const Grid& grid) {
  std::vector<Page::Column> columns;
  for (const KnobColumn& knob : grid.knobs) {
    columns.push_back({knob.name});
    for (const Value& value : knob.values) columns.back().cells.push_back(value.toString());
  }
  for (const Column& column : grid.columns) {
    columns.push_back({column.title(), true});
    for (const Cell& cell : column.cells) columns.back().cells.push_back(cell.text.empty() ? "-" : cell.text);
  }
  Page page;
  page.table(std::move(columns));
  page.paragraph(separated(grid.remarks, " "), Tone::Faint);
  return page;
}

Page pageOf(const std::vector<Account>& accounts) {
  Page page;
  for (const Account& account : accounts) {
    page.paragraph(account.heading);
    if (!account.points.empty())
      page.blocks.push_back({.kind = Page::Block::Kind::Points, .parts = account.points});
  }
  return page;
}

Page pageOf(const Document::Part& part) {
  return std::visit([](const auto& content) { return pageOf(content); }, part.content);
}

}  // namespace oddsworth::view
