#include <algorithm>

#include "oddsworth/render.hpp"

#include "oddsworth/oddsworth.hpp"
#include "render/data/data.hpp"
#include "render/html/html.hpp"
#include "render/svg/drawing.hpp"
#include "render/text/text.hpp"
#include "render/view/answers.hpp"

namespace oddsworth {
namespace {

std::string asOneWord(const std::string& words) {
  return words.find(' ') == std::string::npos ? words : "'" + words + "'";
}

/// The command line's words for a remedy, such as "`--vary ac=1..5`" or "`trace --look-ahead`".
std::string asFlag(const Remedy& remedy) {
  if (remedy.option.empty()) return "`oddsworth " + remedy.command + "`";
  std::string words = (remedy.option.size() > 1 ? "--" : "-") + remedy.option;
  std::ranges::replace(words, '_', '-');
  if (!remedy.command.empty()) words.insert(0, remedy.command + " ");
  if (remedy.option == "target" && !remedy.name.empty()) {
    words = "--measure " + asOneWord(remedy.name) + " " + words + " " + remedy.value;
  } else if (!remedy.name.empty()) {
    words += " " + asOneWord(remedy.name + (remedy.value.empty() ? "" : "=") + remedy.value);
  } else if (!remedy.value.empty()) {
    words += " " + asOneWord(remedy.value);
  }
  return "`" + words + "`";
}

Style withNaming(Style style) {
  if (!style.naming) style.naming = asFlag;
  return style;
}

template <class Answer>
std::string rendered(const Answer& answer, const Style& given) {
  const Style style = withNaming(given);
  if (style.format == Format::Json) return data::json(answer, style);
  if (style.format == Format::Csv) return data::csv(answer, style);
  view::Document document = view::documentOf(answer, {style});
  document.version = version();
  if (style.format == Format::Svg) return svg::poster(document);
  if (style.format == Format::Html) return html::webPage(document, style);
  return style.format == Format::Markdown ? text::markdown(document) : text::forTerminal(document, style);
}

}  // namespace

std::string render(const Report& report, const Style& style) { return rendered(report, style); }
std::string render(const Tuning& tuning, const Style& style) { return rendered(tuning, style); }
std::string render(const Weights& weights, const Style& style) { return rendered(weights, style); }
std::string render(const Comparison& comparison, const Style& style) { return rendered(comparison, style); }
std::string render(const Review& review, const Style& style) { return rendered(review, style); }
std::string render(const Playtest& playtest, const Style& style) { return rendered(playtest, style); }
std::string render(const Ratings& ratings, const Style& style) { return rendered(ratings, style); }

std::string render(const std::vector<Example>& listed, const Style& style) {
  return style.format == Format::Text ? text::catalogue(listed, style) : rendered(listed, style);
}

std::string render(const Error& error, const Style& given) {
  const Style style = withNaming(given);
  return style.format == Format::Json ? data::json(error, style)
                                      : text::forTerminal(error.diagnostics(), text::Severity::Error, style);
}

std::string renderNotes(const std::vector<Diagnostic>& notes, const Style& style) {
  return text::forTerminal(notes, text::Severity::Note, withNaming(style));
}

}  // namespace oddsworth
