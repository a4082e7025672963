#include "app/commands/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "app/commands/vocabulary.hpp"
#include "support/base/ascii.hpp"

namespace oddsworth::commands {
namespace {

bool isWord(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](unsigned char letter) {
    return std::isalpha(letter) != 0 || letter == '-';
  });
}

bool isSetting(std::string_view text) {
  const std::size_t sign = text.find('=');
  std::string name(text.substr(0, sign));
  std::erase(name, '_');
  return sign != std::string_view::npos && isWord(name) && !text.substr(sign).starts_with("==");
}

/// Rules may start with a minus too, as `-d6 + 3` does.
bool looksLikeFlag(std::string_view text) {
  if (text.starts_with("--")) return true;
  return text.size() > 1 && text[0] == '-' && text != "-dF" && isWord(text.substr(0, text.find('=')));
}

/// A word processor turns the two hyphens of a flag into a dash, and may join it to its value with a space
/// that the shell does not know.
std::string asFlag(std::string_view typed) {
  constexpr std::string_view noBreak = "\u00A0";
  const std::size_t end = std::min({typed.find('='), typed.find(noBreak), typed.size()});
  std::string name = asTyped(typed.substr(0, end));
  for (const std::string_view dash : {"‐", "‑", "‒", "–", "—", "―", "−"}) {
    for (std::size_t at = 0; (at = name.find(dash, at)) != std::string::npos;)
      name.erase(at, dash.size() - 1)[at] = '-';
  }
  if (!name.starts_with('-')) return std::string(typed);
  if (!typed.starts_with(name) && (findFlag('-' + name) != nullptr || name == "-help")) name.insert(0, "-");
  if (end == typed.size()) return name;
  return name.append("=").append(typed.substr(end + (typed[end] == '=' ? 1 : noBreak.size())));
}

[[noreturn]] void refuseFlag(std::string_view name) {
  std::vector<std::string> names{"--help", "--version", "--output"};
  for (const Flag& flag : flags()) names.emplace_back(flag.name);
  // The dashes are removed first, or every short flag would resemble every other.
  for (std::string& each : names) each.erase(0, each.find_first_not_of('-'));
  const std::string bare(name.substr(std::min(name.find_first_not_of('-'), name.size())));
  auto meant = std::ranges::find_if(
      names, [&](const auto& each) { return bare.size() > 2 && each.starts_with(bare); });
  if (const std::string nearest = spellingHint(bare, names); meant == names.end() && !nearest.empty())
    meant =
        std::ranges::find_if(names, [&](const auto& each) { return spellingHint(bare, {each}) == nearest; });
  const std::string hint = meant == names.end()
                               ? "`oddsworth --help` lists the options"
                               : fmt::format("did you mean `{}{}`?", *meant == "o" ? "-" : "--", *meant);
  refuse(fmt::format("there is no option called `{}`", name), hint);
}

[[noreturn]] void refuseCommand(std::string_view name) {
  const std::string hint = spellingHint(name, commandNames());
  refuse(fmt::format("there is no command called `{}`", name),
         hint.empty() ? "try " + alternatives(commandNames()) : hint);
}

Format formatOfFile(const std::string& path) {
  const std::string name = lowered(path);
  for (const char* extension : {".png", ".pdf", ".xlsx", ".tsv"}) {
    if (!name.ends_with(extension)) continue;
    refuse(fmt::format("results cannot be written as `{}`", extension),
           "use `.html`, `.svg`, `.txt`, `.json`, `.csv` or `.md`");
  }
  if (name.ends_with(".svg")) return Format::Svg;
  if (name.ends_with(".html") || name.ends_with(".htm")) return Format::Html;
  if (name.ends_with(".json")) return Format::Json;
  if (name.ends_with(".csv")) return Format::Csv;
  return name.ends_with(".md") || name.ends_with(".markdown") ? Format::Markdown : Format::Text;
}

class Parser {
 public:
  Parser(const Arguments& arguments, const Naming& naming) : arguments_(arguments), naming_(naming) {}

  Request parse() {
    while (next_ < arguments_.size()) readArgument();
    if (version_) return {Command::Version};
    const CommandWord* word = operands_.empty() ? nullptr : findCommand(operands_[0]);
    if (word != nullptr) {
      request_.command = word->command;
      operands_.erase(operands_.begin());
    }
    if (request_.command == Command::Help) return helpOnOperand();
    if (help_ || arguments_.empty()) {
      return {Command::Help, word != nullptr ? std::optional(word->command) : std::nullopt};
    }
    readSource(word != nullptr);
    checkFlags();
    if (request_.output == "-") request_.output.reset();
    if (request_.output && !request_.format) request_.format = formatOfFile(*request_.output);
    request_.words.assign(arguments_.begin(), arguments_.end());
    return request_;
  }

 private:
  void readArgument() {
    const std::string_view typed = arguments_[next_++];
    const std::string argument = asFlag(typed);
    if (pastFlags_ || !looksLikeFlag(argument)) {
      operands_.push_back(typed);
    } else if (argument == "--") {
      pastFlags_ = true;
    } else if (argument == "--help" || argument == "-h") {
      help_ = true;
    } else if (argument == "--version" || argument == "-V") {
      version_ = true;
    } else {
      readFlag(argument);
    }
  }

  void readFlag(std::string_view argument) {
    const std::size_t sign = argument.find('=');
    const std::string_view name = argument.substr(0, sign);
    const Flag* flag = findFlag(name);
    if (flag == nullptr) refuseFlag(name);
    Given given{name, flag->sample, {}, naming_};
    if (sign != std::string_view::npos) {
      if (flag->sample.empty()) refuse(fmt::format("`{}` takes no value", name));
      given.text = argument.substr(sign + 1);
    } else if (!flag->sample.empty() && next_ < arguments_.size() && !arguments_[next_].starts_with("--")) {
      given.text = arguments_[next_++];
    }
    if (!flag->sample.empty() && given.text.empty()) given.reject("a value");
    // A path is whatever bytes the disk has.
    const bool isPath = flag->name == "-o" || flag->name.ends_with("-data") || flag->name == "--strategy";
    const std::string value = isPath ? std::string(given.text) : asTyped(given.text);
    given.text = value;
    flag->apply(request_, given);
    used_.push_back(flag);
  }

  Request helpOnOperand() const {
    if (operands_.empty()) return {Command::Help};
    const CommandWord* word = findCommand(operands_[0]);
    if (word == nullptr) refuseCommand(operands_[0]);
    return {Command::Help, word->command == Command::Help ? std::nullopt : std::optional(word->command)};
  }

  void readSource(bool commandNamed) {
    // In `compare duel.odds ac=16`, the last word is a setting that lacks its flag, and not a second source.
    if (request_.command == Command::Compare && operands_.size() > 1 && !isSetting(operands_[1])) {
      request_.secondSource = operands_[1];
      operands_.erase(operands_.begin() + 1);
    }
    if (operands_.size() > 1) refuseOperands(commandNamed);
    if (!operands_.empty()) request_.source = operands_[0];
    if (request_.source || request_.command == Command::Examples || request_.command == Command::Studio)
      return;
    if (request_.command == Command::New)
      refuse("`new` needs the name of an example", "`oddsworth examples` lists them");
    refuse("there are no rules to read",
           "give a file, an example or the rules themselves, as in `oddsworth 4d6kh3`");
  }

  [[noreturn]] void refuseOperands(bool commandNamed) const {
    const std::string_view extra = operands_[1];
    const std::string unexpected = fmt::format("did not expect `{}`", extra);
    if (!commandNamed && findCommand(extra) != nullptr) {
      refuse(unexpected, fmt::format("the command comes first: `oddsworth {} {}`", extra, operands_[0]));
    }
    if (std::any_of(arguments_.begin(), arguments_.end(),
                    [](std::string_view word) { return word.starts_with("‘") || word.starts_with("“"); })) {
      refuse(unexpected, "the shell only knows straight quotes, so type them again: `oddsworth '2d6 + 3'`");
    }
    if (isSetting(extra)) {
      refuse(unexpected, fmt::format("to turn a knob, write `{} {}`",
                                     request_.command == Command::Compare ? "--against" : "--set", extra));
    }
    if (!commandNamed && isWord(operands_[0]) && operands_[0] != "output" && operands_[0] != "dF") {
      refuseCommand(operands_[0]);
    }
    refuse(unexpected, "rules, labels and measures with spaces go in quotes, as in `oddsworth '2d6 + 3'`");
  }

  void checkFlags() const {
    for (const Flag* flag : used_) {
      if ((flag->commands & bitOf(request_.command)) != 0) continue;
      std::vector<std::string> owners;
      for (const CommandWord& word : commandWords()) {
        if ((flag->commands & bitOf(word.command)) != 0) owners.emplace_back(word.name);
      }
      refuse(fmt::format("{} is not an option of `{}`", named(flag->name), wordFor(request_.command).name),
             "it goes with " + alternatives(owners));
    }
    if (request_.play && !request_.where.empty())
      refuse(named("--play") + " and " + named("--where") + " each pick a play", "leave out one of the two");
  }

  std::string named(std::string_view flag) const { return Given{.flag = flag, .naming = naming_}.named(); }

  const Arguments& arguments_;
  const Naming& naming_;
  std::size_t next_ = 0;
  Arguments operands_;
  std::vector<const Flag*> used_;
  Request request_;
  bool pastFlags_ = false;
  bool help_ = false;
  bool version_ = false;
};

}  // namespace

Request parse(const Arguments& arguments, const Naming& naming) { return Parser(arguments, naming).parse(); }

bool asksForJson(const Arguments& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i] == "--format=json") return true;
    if (i > 0 && arguments[i - 1] == "--format" && lowered(arguments[i]) == "json") return true;
  }
  return false;
}

}  // namespace oddsworth::commands
