#include "app/api/reading.hpp"

#include <algorithm>
#include <utility>

#include "dialects/rollers/rollers.hpp"
#include "language/syntax/characters.hpp"
#include "oddsworth/oddsworth.hpp"
#include "questions/odds/odds.hpp"
#include "support/base/ascii.hpp"
#include "support/base/collections.hpp"
#include "support/base/threads.hpp"

namespace oddsworth {
namespace {

rollers::Translation translationOf(const Source& source) {
  const rollers::Tool tool = source.dialect == Dialect::Roll20    ? rollers::Tool::Roll20
                             : source.dialect == Dialect::Foundry ? rollers::Tool::Foundry
                                                                  : rollers::Tool::Avrae;
  return rollers::translate(tool, source.name, source.text);
}

/// A word processor's file would otherwise get a page of errors about its markup.
void refuseDocument(const Source& source) {
  const std::string_view text = source.text;
  const std::string kind = text.starts_with("{\\rtf")  ? "rich text (RTF)"
                           : text.starts_with("%PDF-") ? "a PDF"
                           : text.starts_with("PK\3\4")
                               ? "a packed file, such as a Word document or a workbook"
                               : "";
  if (kind.empty()) return;
  refuse(Cause::CannotRead, "`" + source.name + "` is " + kind + ", but rules must be plain text",
         "save the rules as plain text; in TextEdit, first choose Format > Make Plain Text");
}

/// Adds that the text was read as AnyDice, for when that was only guessed.
Error asAnyDice(const Error& error) {
  Diagnostic fault = error.diagnostics()[0];
  fault.message.insert(0, "read as AnyDice: ");
  return {error.kind(), std::move(fault)};
}

/// `output d66` is valid AnyDice too, but that is no reason to think that it was written as AnyDice.
bool isOnlyDigitDice(const Error& error) {
  return std::all_of(error.diagnostics().begin(), error.diagnostics().end(),
                     [](const Diagnostic& fault) { return fault.cause == Cause::AmbiguousDice; });
}

/// Offers the dice rollers that can read text which our language refuses. Our own hint could change its
/// meaning.
void offerRollers(const Source& source, const Error& error) {
  using rollers::Tool;
  Hint offers;
  std::string previous;
  for (const auto& [tool, name] :
       {std::pair{Tool::Roll20, "roll20"}, {Tool::Foundry, "foundry"}, {Tool::Avrae, "avrae"}}) {
    const std::string meaning = rollers::meaningIn(tool, source.text);
    if (meaning.empty()) continue;
    offers = offers.then("\n",
                         Remedy{"with {}, " + (meaning == previous ? "the same" : meaning), "dialect", name});
    previous = meaning;
  }
  if (offers.empty()) return;
  Diagnostic fault = error.diagnostics()[0];
  Hint(fault)
      .then("\n", "if this is from a dice roller, name the roller instead, since the odds may differ:")
      .then("\n", offers)
      .giveTo(fault);
  throw Error(error.kind(), std::move(fault));
}

/// In Roll20, `<` and `>` include the number, and dice explode before they are kept, and while they are
/// rerolled.
bool mayDifferInRoll20(std::string formula) {
  for (const std::string_view same : {"r<=", "r>=", "o<=", "o>=", "!<=", "!>="}) {
    for (std::size_t at = 0; (at = formula.find(same, at)) != std::string::npos;) formula[++at] = '0';
  }
  if (formula.find_first_of("<>") != std::string::npos) return true;
  for (std::size_t at = 0; (at = formula.find('!', at + 1)) != std::string::npos;) {
    const std::size_t start = formula.find_last_of(" +-*/(", at) + 1;
    const std::string term = formula.substr(start, formula.find_first_of(" +-*/)", at) - start);
    if (term.find("!=") != std::string::npos || term.find('r') != std::string::npos ||
        term.find_first_of("hl") < at - start)
      return true;
  }
  return false;
}

/// For a formula that our language accepts.
std::optional<Diagnostic> noteOnRoll20(const Source& source) {
  const std::string_view formula = trimmed(source.text);
  // Rules start with a word or a comment.
  if (formula.find_first_of("0123456789d([-") != 0) return std::nullopt;
  const bool differs = mayDifferInRoll20(std::string(formula));
  if (!differs && !formula.starts_with("[[")) return std::nullopt;
  std::string meaning = rollers::meaningIn(rollers::Tool::Roll20, source.text);
  if (meaning.empty()) return std::nullopt;
  if (!differs) meaning = "`[[ ]]` holds a roll, and is not a list";
  Sources sources;
  const std::uint32_t file = sources.add(source.name, syntax::decode(source.text));
  const Span whole{file, 0, static_cast<std::uint32_t>(sources.text(file).size())};
  return sources.diagnose(Cause::Suspicious, whole, "Roll20 reads this text differently: there, " + meaning,
                          Remedy{"for that meaning, add {}", "dialect", "roll20"});
}

}  // namespace

std::string translate(const Source& source) {
  const Dialect dialect = api::dialectOf(source);
  if (dialect == Dialect::Auto) {
    refuse(Cause::BadOption, "the same formula means different things in different tools",
           Remedy{"say which with {}, `foundry` or `avrae`", "dialect", "roll20"});
  }
  if (dialect == Dialect::AnyDice) {
    refuse(Cause::BadOption, "an AnyDice program is run as it is, and has no translation",
           "leave out `translate`");
  }
  return translationOf(source).rules;
}

namespace api {

Dialect dialectOf(const Source& source) {
  const std::string name = lowered(source.name);
  return source.dialect == Dialect::Auto && name.ends_with(".anydice") ? Dialect::AnyDice : source.dialect;
}

compiler::FileReader forCompiler(const FileReader& readFile) {
  return [&readFile](const std::string& from,
                     const std::string& path) -> std::optional<compiler::SourceText> {
    std::optional<Source> found = readFile ? readFile(from, path) : std::nullopt;
    if (!found) return std::nullopt;
    compiler::SourceText text{std::move(found->name), std::move(found->text), {}, std::move(found->columns)};
    for (Source& sheet : found->joined) {
      text.joined.emplace_back(std::move(sheet.name), std::move(sheet.text));
      append(text.columns, std::move(sheet.columns));
    }
    return text;
  };
}

Compilation::Compilation(const Source& source, const FileReader& readFile) {
  refuseDocument(source);
  const Dialect dialect = dialectOf(source);
  if (dialect == Dialect::AnyDice) {
    script_.emplace(source.name, source.text);
    return;
  }
  if (dialect != Dialect::Auto) {
    rollers::Translation translation = translationOf(source);
    program_ = compiler::compile({source.name + " (translated)", translation.rules}, {});
    // The compiler's notes would be about text that the designer never wrote.
    std::const_pointer_cast<ir::Rules>(program_.rules)->notes = std::move(translation.notes);
    return;
  }
  try {
    program_ = compiler::compile({source.name, source.text}, forCompiler(readFile));
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Fault) throw;
    if (isOnlyDigitDice(error)) throw;
    recognise(source);
    if (script_) return;
    offerRollers(source, error);
    throw;
  }
  if (std::optional<Diagnostic> note = noteOnRoll20(source))
    std::const_pointer_cast<ir::Rules>(program_.rules)->notes.push_back(std::move(*note));
}

void Compilation::recognise(const Source& source) {
  try {
    script_.emplace(source.name, source.text);
    recognised_ = true;
  } catch (const Error& error) {
    if (!anydice::hasTelltale(source.text)) return;
    throw asAnyDice(error);
  }
}

const ir::Program& Compilation::program() const {
  if (!script_) return program_;
  refuse(Cause::BadOption, "an AnyDice program has no knobs and no single plays, so it can only be `run`",
         "to try several values, put the `output` in a `loop`");
}

Report Compilation::run(const Options& options, RemoteWorkers* workers) const {
  if (!script_)
    return ask(options, {}, [&](const auto& program) { return odds::run(program, options, workers); });
  Report report;
  try {
    onDeepStacks(1, [&] { report = script_->run(options); });
  } catch (const Error& error) {
    if (!recognised_ || error.kind() != Error::Kind::Fault) throw;
    throw asAnyDice(error);
  }
  if (recognised_) {
    report.notes.insert(
        report.notes.begin(),
        diagnose(Cause::Assumed, "this was read as an AnyDice program",
                 Remedy{"{}, or a file called `.anydice`, says so outright", "dialect", "anydice"}));
  }
  return report;
}

std::vector<Knob> knobsOf(const ir::Rules& rules) {
  std::vector<Knob> knobs;
  for (const ir::KnobSite& site : rules.knobs) {
    Knob& knob = knobs.emplace_back(Knob{site.name, ir::describe(*site.type, site.initial.data())});
    for (const std::vector<Slot>& slots : site.range)
      knob.range.push_back(ir::describe(*site.type, slots.data()));
    for (const std::vector<Slot>& slots : site.itemRange)
      knob.itemRange.push_back(ir::describe(*site.type->parts[0], slots.data()));
  }
  return knobs;
}

}  // namespace api
}  // namespace oddsworth
