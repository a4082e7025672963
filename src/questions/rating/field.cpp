#include "questions/rating/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "engines/simulate/display.hpp"
#include "language/compiler/compile.hpp"
#include "questions/balance/targets.hpp"
#include "questions/measures/labels.hpp"
#include "questions/odds/knob_values.hpp"
#include "questions/odds/notes.hpp"
#include "support/base/ascii.hpp"
#include "support/base/collections.hpp"
#include "support/base/diagnostic.hpp"
#include "support/base/wording.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::rating {
namespace {

using Form = ir::Type::Form;
using Scale = Ratings::Scale;

bool hasName(const Table& table, const std::string& name) {
  return std::ranges::any_of(table.names,
                             [&](const std::string& each) { return lowered(each) == lowered(name); });
}

std::vector<std::string> eachOnce(std::vector<std::string> names) {
  std::set<std::string> seen{""};
  std::erase_if(names, [&](const std::string& name) { return !seen.insert(name).second; });
  return names;
}

// In one pass, since a name may itself have braces in it.
std::string filledIn(std::string_view pattern,
                     const std::vector<std::pair<std::string_view, std::string>>& blanks) {
  std::string text;
  while (!pattern.empty()) {
    const auto blank =
        std::ranges::find_if(blanks, [&](const auto& each) { return pattern.starts_with(each.first); });
    text += blank != blanks.end() ? std::string_view(blank->second) : pattern.substr(0, 1);
    pattern.remove_prefix(blank != blanks.end() ? blank->first.size() : 1);
  }
  return text;
}

constexpr std::array wordsOfWinning{"win", "wins", "won", "winner", "winning"};
constexpr std::array wordsOfLosing{"lose", "loses", "lost", "dies", "died"};

/// Its words in lower case, with one space on each side of each.
std::string spaced(std::string_view text) {
  const std::string letters = lowered(text) + " ";
  std::string words = " ";
  for (const char letter : letters) {
    const bool isInWord = (letter >= 'a' && letter <= 'z') || isDigit(letter) || (letter & 0x80) != 0;
    if (isInWord || words.back() != ' ') words += isInWord ? letter : ' ';
  }
  return words;
}

/// How well an output says who won.
enum class Telling : std::uint8_t { Not, Maybe, Surely };

Telling tellingOf(const ir::OutputSite& site) {
  if (site.type->form != Form::Bool || site.pieces.size() > 2) return Telling::Not;
  const std::string label = spaced(odds::patternOf(site));
  const auto mentions = [&](const auto& words) {
    return std::ranges::any_of(
        words, [&](const char* word) { return label.find(spaced(word)) != std::string::npos; });
  };
  if (mentions(std::array{"nobody", "neither", "no one"})) return Telling::Not;
  if (mentions(wordsOfWinning)) return Telling::Surely;
  // A label with a row's name in it is read for the first side, whose loss it would then be.
  if (site.pieces.size() == 2 && mentions(wordsOfLosing)) return Telling::Not;
  return mentions(std::array{"tie", "tied", "draw"}) ? Telling::Not : Telling::Maybe;
}

}  // namespace

Field::Field(const ir::Program& program, const std::vector<Table>& tables, const RateOptions& wanted,
             const Options& options, const Budget& budget)
    : program_(program), rules_(*program.rules), tables_(tables) {
  if (wanted.vary.size() > 2)
    refuse(Cause::BadOption, "at most two knobs can name the rows to rate",
           Remedy{"fix the others with {}", "set"});
  base = odds::setKnobs(program, options.set, interner_);
  if (!findFight(wanted, options, budget)) findNamers(wanted, options);
  names = eachOnce(std::move(names));
  if (names.size() < 2)
    refuse(Cause::NothingToAsk, "a rating needs at least two rows to compare", "add another to the table");
  if (names.size() > mostRows) {
    throw Error(Error::Kind::Limit,
                diagnose(Cause::TooLarge,
                         fmt::format("there are {} rows to rate, and the most allowed is {}",
                                     withCommas(names.size()), withCommas(mostRows)),
                         Remedy{"name some with {}", "vary", "a,b,c", rules_.knobs[knobs[0]].name}));
  }
  if (wanted.measure) {
    measure = *wanted.measure;
    if (knobs.size() > 1 && measure.kind == Measure::Kind::Mean) putWinnerFirst();
  } else if (contest_.empty()) {
    scale == Scale::Elo ? findWin(budget) : findWorth();
  }
  if (scale == Scale::Measure) return;
  const auto isBool = [&](std::size_t site) { return rules_.outputs[site].type->form == Form::Bool; };
  if (measure.kind == Measure::Kind::Mean &&
      std::ranges::any_of(odds::sitesGiving(rules_, measureFor(0).label), isBool)) {
    measure.kind = Measure::Kind::Chance;
    measure.value = Value::ofBool(true);
  }
  if (measure.kind == Measure::Kind::Chance) return;
  const Remedy naming{"name a Bool output or a test that says so, as in {}", "measure", "margin > 0"};
  refuse(Cause::BadMeasure,
         wanted.measure ? fmt::format("`{}` does not say whether the first side wins a play", measure.text)
                        : fmt::format("these rules do not record `{}`", measure.text),
         wanted.measure ? Hint(naming) : Hint("end them with `report()`").then(", or ", naming));
}

// The kit's `read_roster` says which text it read, and which names it knows.
bool Field::findFight(const RateOptions& wanted, const Options& options, const Budget& budget) {
  if (wanted.vary.size() > 1) return false;
  for (const std::string& event : odds::eventsOf(program_, base, Event::Kind::Overview, budget)) {
    const std::vector<std::string> fields = simulate::fieldsOf(event);
    for (std::size_t knob = 0; fields[0] == "contest" && knob < base.size(); ++knob) {
      const ir::KnobSite& site = rules_.knobs[knob];
      if (site.type->form != Form::Text || textOf(*toList(base[knob][0])) != fields[1]) continue;
      if (!wanted.vary.empty() && wanted.vary[0].knob != site.name) continue;
      knobs = {knob};
      contest_ = fields[2];
      if (contest_.find("<a>") == std::string::npos || contest_.find("<b>") == std::string::npos) {
        refuse(Cause::NotAllowed, fmt::format("the contest \"{}\" has no place for two names", contest_),
               "give `rate_by` a text such as \"<n> <a> vs <m> <b>\"");
      }
      const bool hasCounts =
          contest_.find("<n>") != std::string::npos && contest_.find("<m>") != std::string::npos;
      scale = hasCounts ? Scale::Points : Scale::Elo;
      measure = {fields[3], fields[3]};
      if (!wanted.vary.empty() && !wanted.vary[0].text.empty()) {
        names = namerOf(knob, odds::namedAxes(program_, wanted.vary, options, interner_)[0].values).names;
        return true;
      }
      // Rows that come with a rule set, such as ready-made characters, are not what was asked about.
      std::set<std::string> own;
      for (const Table& table : tables_) {
        if (table.isLoadedByUser) own.insert(table.names.begin(), table.names.end());
      }
      std::ranges::copy_if(fields.begin() + 4, fields.end(), std::back_inserter(names),
                           [&](const std::string& name) { return own.contains(name); });
      if (names.empty()) names.assign(fields.begin() + 4, fields.end());
      return true;
    }
  }
  return false;
}

/// With no values, those of the table that has a row of the knob's name.
Field::Namer Field::namerOf(std::size_t knob, const std::vector<std::vector<Slot>>& values) {
  const ir::Type& type = *rules_.knobs[knob].type;
  Namer namer{knob, {}};
  for (const std::vector<Slot>& value : values)
    namer.names.push_back(ir::describe(type, value.data()).toString());
  const std::string example =
      values.empty() ? ir::describe(type, base[knob].data()).toString() : namer.names.back();
  const auto table = std::ranges::find_if(tables_, [&](const Table& each) { return hasName(each, example); });
  namer.namesRows = table != tables_.end();
  if (values.empty() && namer.namesRows) namer.names = table->names;
  return namer;
}

void Field::findNamers(const RateOptions& wanted, const Options& options) {
  std::vector<Namer> namers;
  for (const KnobText& given : wanted.vary) {
    const std::size_t knob = odds::findKnob(rules_, given.knob);
    const bool isByTable =
        given.text.empty() && rules_.knobs[knob].range.empty() && namerOf(knob, {}).namesRows;
    namers.push_back(isByTable
                         ? namerOf(knob, {})
                         : namerOf(knob, odds::namedAxes(program_, {given}, options, interner_)[0].values));
  }
  for (std::size_t knob = 0; wanted.vary.empty() && knob < rules_.knobs.size(); ++knob) {
    const ir::KnobSite& site = rules_.knobs[knob];
    if (!isOneOf(site.type->form, {Form::Text, Form::Enum}) || !rules_.sources.isUsers(site.span)) continue;
    if (Namer namer = namerOf(knob, site.range);
        namer.names.size() > 1 && !odds::isNamed(options.set, site.name))
      namers.push_back(std::move(namer));
  }
  if (namers.empty()) {
    refuse(
        Cause::NothingToAsk, "`rate` found no knob that names a creature or an item",
        Hint("give the rules one such as `knob weapon = \"axe\"`, whose value is the name of a row of their "
             "table")
            .then(
                "\n",
                "for duels, give them two; on the battle kit, hand `read_roster` the whole of a Text knob"));
  }
  if (wanted.vary.empty() && std::ranges::any_of(namers, &Namer::namesRows))
    std::erase_if(namers, [](const Namer& each) { return !each.namesRows; });
  const auto rival = std::find_if(namers.begin() + 1, namers.end(), [&](const Namer& each) {
    return !wanted.vary.empty() || eachOnce(each.names) == eachOnce(namers[0].names);
  });
  names = namers[0].names;
  knobs = {namers[0].knob};
  scale = rival != namers.end() ? Scale::Elo : Scale::Measure;
  if (rival != namers.end()) {
    knobs.push_back(rival->knob);
    if (rival->knob == knobs[0] || rules_.knobs[rival->knob].type != rules_.knobs[knobs[0]].type)
      refuse(Cause::BadOption, "a duel needs two different knobs of one type",
             Remedy{"name only one with {}", "vary"});
    if (!wanted.vary.empty() && wanted.vary[0].text.empty() && !wanted.vary[1].text.empty())
      names = rival->names;
  } else if (namers.size() > 1) {
    const std::string& other = rules_.knobs[namers[1].knob].name;
    notes.push_back(diagnose(
        Cause::Assumed,
        fmt::format("this rates each `{}`, with `{}` as it is set", rules_.knobs[knobs[0]].name, other),
        Remedy{"for the other way round, add {}", "vary", "", other}));
  }
}

void Field::adopt(const ir::OutputSite& site) {
  measure = {odds::patternOf(site), site.pieces[0]};
  pieces_ = site.pieces;
}

// Of the Bool outputs, the first that speaks of winning, or else the first of all.
void Field::findWin(const Budget& budget) {
  const ir::OutputSite* found = nullptr;
  for (const ir::OutputSite& site : rules_.outputs) {
    if (tellingOf(site) > (found != nullptr ? tellingOf(*found) : Telling::Not)) found = &site;
  }
  const std::string& first = rules_.knobs[knobs[0]].name;
  const std::string& second = rules_.knobs[knobs[1]].name;
  if (found == nullptr) {
    refuse(Cause::NothingToAsk, fmt::format("`rate` cannot tell whether `{}` beats `{}`", first, second),
           Hint(fmt::format("record it, as in `output ... as \"{} wins\"`", first))
               .then(", or ", Remedy{"name a test, as in {}", "measure", "margin > 0"})
               .then("\n", Remedy{"to rate one of them by a number, add {}", "vary", "", first}));
  }
  adopt(*found);
  if (!rules_.sources.isUsers(found->span)) return followTheKit(budget);
  putWinnerFirst();
}

// `blue wins`, `a win for blue` and `red loses` are all wins for the knob `blue`.
void Field::putWinnerFirst() {
  std::string label = spaced(measure.label);
  if (label.starts_with(" the ")) label.erase(0, 4);
  const std::string first = spaced(rules_.knobs[knobs[0]].name);
  const std::string second = spaced(rules_.knobs[knobs[1]].name);
  const auto fitOf = [&](const std::string& name) -> std::size_t {
    const bool isNamed =
        label.starts_with(name) || label.ends_with(" for" + name) || label.ends_with(" for the" + name);
    return isNamed ? name.size() : 0;
  };
  const bool isOfSecond = fitOf(second) > fitOf(first);
  const bool isLoss = std::ranges::any_of(wordsOfLosing, [&](const char* word) {
    return label.starts_with((isOfSecond ? second : first) + word + " ");
  });
  if (isOfSecond != isLoss) std::swap(knobs[0], knobs[1]);
}

// The kit's labels name a side, so one fight is read to see what the first is called and which knob fills it.
void Field::followTheKit(const Budget& budget) {
  const std::string ownLabel = measureFor(0).label;
  std::string fight;
  std::string firstWins;
  for (const std::string& event :
       odds::eventsOf(program_, setting({0}, {1}, interner_), Event::Kind::Overview, budget)) {
    const std::vector<std::string> fields = simulate::fieldsOf(event);
    if (fields[0] == "contest" && fight.empty()) fight = fields[1];
    if (fields[0] == "verdict" && firstWins.empty() && fields.size() > 1) firstWins = fields[1];
  }
  if (!firstWins.empty() && firstWins != ownLabel && firstWins != measureFor(1).label) {
    measure = {firstWins, firstWins};
    pieces_.clear();
  }
  // One name may be part of the other, so the longer is blanked out before the shorter is sought.
  std::array<std::size_t, 2> places{};
  const std::size_t longer = names[0].size() >= names[1].size() ? 0 : 1;
  for (const std::size_t row : {longer, 1 - longer}) {
    places[row] = fight.find(names[row]);
    if (places[row] == std::string::npos) return;
    fight.replace(places[row], names[row].size(), names[row].size(), '\n');
  }
  if (places[1] < places[0]) std::swap(knobs[0], knobs[1]);
}

void Field::findWorth() {
  const auto isNumber = [](const ir::OutputSite& site) {
    return site.type->form <= Form::Real && site.pieces.size() <= 2;
  };
  const auto site = std::ranges::find_if(rules_.outputs, isNumber);
  if (!rules_.expectations.empty()) {
    measure = balance::expectationsOf(rules_)[0].measure;
  } else if (!rules_.goals.empty()) {
    measure = {"goal", "goal", Measure::Kind::Goal};
  } else if (site != rules_.outputs.end() &&
             (site->pieces.size() == 1 || rules_.sources.isUsers(site->span))) {
    adopt(*site);
  } else {
    refuse(Cause::NothingToAsk, "`rate` needs to know which number says how good a row is",
           Remedy{"name it, as in {}", "measure", "side 1 wins"});
  }
}

ir::KnobValues Field::setting(Team first, Team second, Interner& interner) const {
  ir::KnobValues values = base;
  const auto set = [&](std::size_t knob, const std::string& text) {
    Heap heap;
    values[knob] = rules_.knobs[knob].type->form == Form::Text
                       ? std::vector{fromList(interner.intern(makeText(heap, text)))}
                       : compiler::readKnobValue(program_, knob, text, interner);
  };
  set(knobs[0], contest_.empty() ? names[first.row]
                                 : filledIn(contest_, {{"<n>", std::to_string(first.count)},
                                                       {"<a>", names[first.row]},
                                                       {"<m>", std::to_string(second.count)},
                                                       {"<b>", names[second.row]}}));
  if (knobs.size() > 1) set(knobs[1], names[second.row]);
  return values;
}

Measure Field::measureFor(std::size_t row) const {
  Measure made = measure;
  if (pieces_.size() == 2) made.label = pieces_[0] + names[row] + pieces_[1];
  return made;
}

}  // namespace oddsworth::rating
