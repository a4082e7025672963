// Finds the formulas among chat commands, labels and inline rolls.

#include "rollers/rollers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "rollers/formula.hpp"
#include "syntax/characters.hpp"

namespace oddsworth::rollers {
namespace {

// Many times the longest macro, and small enough that no formula is slow to translate.
constexpr std::size_t mostKilobytes = 32;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t#\\")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string inQuotes(std::string_view text) {
  std::string out = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '{') out += '\\';
    out += letter;
  }
  return out + '"';
}

/// The one of these commands that stood next, if any.
std::string_view skipCommand(Reader& in, std::initializer_list<std::string_view> words) {
  in.skipSpaces();
  const std::uint32_t start = in.at;
  if (!in.skip("/") && !in.skip("!")) return {};
  for (const std::string_view word : words) {
    in.at = start + 1;
    if (in.skip(word) && (in.skipSpaces() || in.atEnd())) return word;
  }
  in.at = start;
  return {};
}

std::string_view skipRollCommand(Reader& in) {
  return skipCommand(in, {"r", "roll", "gr", "gmr", "gmroll", "br", "broll", "blindroll", "sr", "selfroll",
                          "pr", "publicroll", "damage"});
}

/// Whether a line such as `[[1d20]] / [[1d20]]` has only signs outside its inline rolls.
bool isOnlyInlineRolls(std::string_view line) {
  int depth = 0;
  for (const char letter : line) {
    depth += letter == '[' ? 1 : letter == ']' ? -1 : 0;
    if (depth == 0 && std::string_view("] \t+-*/%()").find(letter) == std::string_view::npos) return false;
  }
  return true;
}

/// A formula is copied into its translation, which is printed as it is.
std::string withoutControls(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const auto [code, bytes] = syntax::firstCharacter(text);
    const bool isControl = (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
    plain += isControl ? " " : text.substr(0, bytes);
    text.remove_prefix(bytes);
  }
  return plain;
}

class Translator {
 public:
  Translator(Tool tool, const std::string& name, const std::string& bytes) {
    draft_.tool = tool;
    draft_.sources.add(name, withoutControls(syntax::decode(bytes)));
  }

  Translation translate() {
    const std::string& text = draft_.sources.text(1);
    for (std::size_t start = 0; start < text.size();) {
      const std::size_t end = std::min(text.find('\n', start), text.size());
      readLine({1, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end)});
      start = end + 1;
    }
    if (labels_.empty()) draft_.fail({}, "there is no formula to read", "try `4d6kh3`");
    Translation made{{}, std::move(readings_)};
    made.notes.insert(made.notes.end(), draft_.notes.begin(), draft_.notes.end());
    for (const std::string& knob : draft_.knobs) made.rules += knob + '\n';
    for (const std::string& function : draft_.functions) made.rules += function + '\n';
    made.rules += body_.substr(made.rules.empty() ? 1 : 0);
    return made;
  }

 private:
  void readLine(Span line) {
    Reader in(draft_, line);
    const std::string_view command = skipRollCommand(in);
    if (!command.empty()) return readRoll(in.at, line.end, {}, command);
    if (in.atEnd() || in.sees("#")) return;
    if (draft_.tool == Tool::Avrae) {
      skipRepeats(in);
    } else if (!skipCommand(in, {"em", "me", "emote", "emas", "as", "desc", "ooc", "ic", "w", "whisper"})
                    .empty() ||
               (in.rest().find("[[") != std::string_view::npos && !isOneFormula(in))) {
      // In chat, only what stands in double brackets is rolled.
      return readInlineRolls(in);
    }
    readRoll(in.at, line.end, {}, {});
  }

  /// Avrae's `!rr 6 4d6kh3` rolls a formula several times.
  void skipRepeats(Reader& in) {
    const std::uint32_t start = in.at;
    if (!skipCommand(in, {"rrr", "iterroll"}).empty()) {
      draft_.fail(in.from(start), "this command is not read",
                  "for the chance of each roll, write `1d20 + 5 >= 15`");
    }
    if (skipCommand(in, {"rr", "multiroll"}).empty()) return;
    if (!in.wholeNumber() || !in.sees(" "))
      in.expected("how many rolls, then a space", "as in `!rr 6 4d6kh3`");
    draft_.words.push_back(fmt::format("`{}` repeats the roll, and these are the odds of each one",
                                       draft_.sources.text(in.from(start))));
  }

  /// Whether a line such as `[[1d4]]d6 + 2` has nothing but a formula in it.
  bool isOneFormula(const Reader& line) const {
    if (isOnlyInlineRolls(line.rest())) return false;
    Draft trial;
    trial.tool = draft_.tool;
    trial.sources.add("", std::string(line.rest()));
    Reader in(trial, {1, 0, static_cast<std::uint32_t>(line.rest().size())});
    try {
      readFormula(in, Edge::None);
    } catch (const Error&) {
      return false;
    }
    in.skipSpaces();
    return in.atEnd();
  }

  void readInlineRolls(Reader& in) {
    for (std::size_t next = 0; (next = in.rest().find("[[")) != std::string_view::npos;) {
      // A roll template names its fields: `{{attack=[[1d20]]}}`.
      std::string_view field = trimmed(in.rest().substr(0, next));
      // Roll20's `$[[0]]` shows an earlier roll again.
      const bool repeats = draft_.tool == Tool::Roll20 && in.rest().substr(0, next).ends_with('$');
      const std::size_t opening = field.rfind("{{");
      field = opening != std::string_view::npos && field.ends_with('=')
                  ? field.substr(opening + 2, field.size() - opening - 3)
                  : "";
      in.at += static_cast<std::uint32_t>(next + 2);
      const std::uint32_t start = in.at;
      for (int depth = 0; depth > 0 || !in.sees("]]"); ++in.at) {
        if (in.atEnd()) draft_.fail({1, start - 2, start}, "this is never closed", "end it with `]]`");
        depth += in.sees("[") ? 1 : in.sees("]") ? -1 : 0;
      }
      if (repeats) continue;
      // Foundry names a roll after it: `[[/r 1d20]]{Attack}`.
      if (draft_.tool == Tool::Foundry && in.sees("]]{"))
        field = in.rest().substr(3, in.rest().find('}') - 3);
      Reader inside(draft_, in.from(start));
      const std::string_view command = skipRollCommand(inside);
      readRoll(inside.at, in.at, field, command);
    }
  }

  /// Takes `adv` or `dis` out of the words after a formula.
  static Edge edgeIn(std::string& words) {
    const auto take = [&](std::string_view word) {
      const std::size_t at = (" " + words + " ").find(fmt::format(" {} ", word));
      if (at != std::string::npos) words.erase(at, word.size() + 1);
      return at != std::string::npos;
    };
    const bool advantage = take("adv");
    return advantage == take("dis") ? Edge::None : advantage ? Edge::Advantage : Edge::Disadvantage;
  }

  void readRoll(std::uint32_t start, std::uint32_t end, std::string_view name, std::string_view command) {
    Reader in(draft_, {1, start, end});
    std::string whole(in.rest());
    const Code total = readFormula(in, draft_.tool == Tool::Avrae ? edgeIn(whole) : Edge::None);
    const std::string formula(trimmed(draft_.sources.text(in.from(start))));
    std::string comment = readComment(in, draft_.tool != Tool::Foundry || command == "damage");
    if (draft_.tool == Tool::Avrae) edgeIn(comment);
    std::string written(trimmed(comment));
    if (!written.empty()) draft_.words.push_back(fmt::format("`{}` is only a label", written));
    if (written.empty()) written = name.empty() ? trimmed(draft_.sources.text({1, start, end})) : name;
    std::string label = written;
    for (int repeat = 2; !labels_.insert(label).second; ++repeat)
      label = fmt::format("{} ({})", written, repeat);

    body_ += fmt::format("\n# {}: {}\n", draft_.toolName(), formula);
    for (const std::string& phrase : std::exchange(draft_.words, {})) {
      readings_.push_back({fmt::format("in {}, {}", draft_.toolName(), phrase)});
      body_ += fmt::format("#   {}\n", phrase);
    }
    for (const std::string& step : std::exchange(draft_.steps, {})) body_ += step + '\n';
    body_ += fmt::format("output {} as {}\n", total.text, inQuotes(label));
  }

  /// A stray modifier must not pass for a label, since the odds would then be silently wrong.
  std::string readComment(Reader& in, bool mayBeBare) const {
    const bool apart = in.skipSpaces();
    if (in.atEnd() || in.sees("#") || in.sees("\\")) return std::string(in.rest());
    const std::string_view word = in.rest().substr(0, in.rest().find(' '));
    const bool plainWord = in.seesLetter() && word.find_first_of("0123456789<>=") == std::string_view::npos &&
                           word != "kh" && word != "kl" && word != "dh" && word != "dl";
    if (apart && plainWord && mayBeBare) return std::string(in.rest());
    if (draft_.tool != Tool::Avrae && in.seesOneOf("<>=")) {
      draft_.fail({1, in.at, in.at + static_cast<std::uint32_t>(word.size())},
                  fmt::format("{} cannot compare a total in this way", draft_.toolName()),
                  draft_.tool == Tool::Roll20
                      ? "write `{1d20 + 5}>15` for a total of 15 or more, or `10d6>4` to count dice"
                      : "write `{1d20 + 5}cs>=15` for a total of 15 or more, or `10d6cs>=4` to count dice");
    }
    const char* modifiers = draft_.tool == Tool::Roll20 ? "kh3 dl1 r<2 ro1 ! !! !p >5 f1 mt"
                            : draft_.tool == Tool::Foundry
                                ? "kh3 dl1 r1 rr<3 x xo min2 max5 cs>=5 cf1 df sf even odd ms>10"
                                : "kh3 pl1 rr1 ro<3 ra6 e6 mi2 ma5";
    draft_.fail({1, in.at, in.at + static_cast<std::uint32_t>(word.size())},
                fmt::format("`{}` means nothing here in {}", word, draft_.toolName()),
                fmt::format("its modifiers touch the dice, and look like these: {}\na label can follow a `#`",
                            modifiers));
  }

  Draft draft_;
  std::string body_;
  std::set<std::string> labels_;
  std::vector<Diagnostic> readings_;
};

}  // namespace

Translation translate(Tool tool, const std::string& name, const std::string& bytes) {
  if (bytes.size() > mostKilobytes << 10) {
    throw Error(
        Error::Kind::Limit,
        Diagnostic{fmt::format("`{}` is over {} KB, which is too long for formulas", name, mostKilobytes)});
  }
  return Translator(tool, name, bytes).translate();
}

}  // namespace oddsworth::rollers
