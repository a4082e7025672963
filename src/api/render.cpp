#include "oddsworth/render.hpp"

#include "report/balance.hpp"
#include "report/report.hpp"

namespace oddsworth {
namespace {

template <class Answer>
std::string renderBalance(const Answer& answer, const Style& style) {
  if (style.format == Format::Json) return report::json(answer, style);
  return style.format == Format::Csv ? report::csv(answer) : report::page(answer, style);
}

}  // namespace

std::string render(const Tuning& tuning, const Style& style) { return renderBalance(tuning, style); }
std::string render(const Weights& weights, const Style& style) { return renderBalance(weights, style); }
std::string render(const Comparison& comparison, const Style& style) {
  return renderBalance(comparison, style);
}
std::string render(const Review& review, const Style& style) { return renderBalance(review, style); }

std::string render(const Report& report, const Style& style) {
  switch (style.format) {
    case Format::Json: return report::json(report, style);
    case Format::Csv: return report::csv(report, style);
    case Format::Markdown: return report::markdown(report, style);
    case Format::Svg:
    case Format::Html:
    case Format::Text: break;
  }
  return report::text(report, style);
}

std::string render(const Error& error, const Style& style) {
  return style.format == Format::Json ? report::json(error)
                                      : report::text(error.diagnostics(), report::Severity::Error, style);
}

std::string render(const std::vector<Example>& listed, const Style& style) {
  return report::catalogue(listed, style);
}

std::string renderNotes(const std::vector<Diagnostic>& notes, const Style& style) {
  return report::text(notes, report::Severity::Note, style);
}

}  // namespace oddsworth
