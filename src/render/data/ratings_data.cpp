#include "render/data/fields.hpp"
#include "support/base/collections.hpp"

namespace oddsworth::data {
namespace {

using Rating = Ratings::Rating;

std::string_view boundName(Rating::Bound bound) {
  using enum Rating::Bound;
  return lookUp(bound, {{None, ""}, {AtLeast, "at least"}, {AtMost, "at most"}});
}

}  // namespace

std::string json(const Ratings& found, const Style& style) {
  return json(found.report, style, [&](JsonWriter& out) {
    using enum Ratings::Scale;
    const auto writeIfAny = [&](std::string_view key, std::optional<double> number) {
      if (number) out.key(key).real(*number);
    };
    out.key("scale").text(lookUp(found.scale, {{Points, "points"}, {Elo, "elo"}, {Measure, "measure"}}));
    out.key("measure").text(found.measure);
    if (!found.unit.empty()) out.key("unit").text(found.unit);
    out.key("pairs").count(found.pairs);
    writeIfAny("misfit", found.misfit);
    if (!found.levelColumn.empty()) out.key("level_column").text(found.levelColumn);
    writeIfAny("correlation", found.correlation);
    out.key("ratings").objects(found.ratings, [&](const Rating& row) {
      out.key("name").text(row.name);
      out.key("rating").real(row.rating.value);
      out.key("error").real(row.rating.error);
      writeIfAny("low", row.low);
      writeIfAny("high", row.high);
      if (row.bound != Rating::Bound::None) out.key("bound").text(boundName(row.bound));
      out.key("rivals").count(row.rivals);
      out.key("outclasses").count(row.outclasses);
      out.key("outclassed_by").count(row.outclassedBy);
      writeIfAny("level", row.level);
      writeIfAny("fights_like", row.fightsLike);
      out.key("off").truth(row.isOff);
    });
    out.key("unrated").objects(found.unrated, [&](const Ratings::Unrated& row) {
      out.key("name").text(row.name);
      writeDiagnostic(out.key("why"), row.why, style.naming);
    });
  });
}

std::string csv(const Ratings& found, const Style& /*style*/) {
  CsvWriter sheet;
  sheet.row({"name", "rating", "error", "low", "high", "level", "fights_like", "off", "remark"});
  for (const Rating& row : found.ratings) {
    sheet.text(row.name);
    for (const std::optional<double> number :
         {std::optional(row.rating.value), std::optional(row.rating.error), row.low, row.high, row.level,
          row.fightsLike})
      sheet.number(number);
    sheet.value(Value::ofBool(row.isOff));
    sheet.text(boundName(row.bound));
    sheet.endRow();
  }
  for (const auto& [name, why] : found.unrated) sheet.row({name, "", "", "", "", "", "", "", why.message});
  return sheet.take();
}

}  // namespace oddsworth::data
