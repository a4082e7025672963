#include "render/data/json_writer.hpp"

#include <fmt/compile.h>

#include <array>
#include <cmath>
#include <utility>

#include "support/base/pace.hpp"
#include "support/base/printable.hpp"

namespace oddsworth::data {
namespace {

constexpr int formatVersion = 1;
constexpr std::uint64_t workInAnObject = 16;

template <class Number>
void appendNumber(std::string& out, Number number) {
  std::array<char, 32> digits;
  const char* end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), number);
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

}  // namespace

// A text that doubles as it grows is copied each time, into memory that the system must first clear.
void JsonWriter::makeRoomFor(std::size_t objects) {
  constexpr std::size_t bytesInAnObject = 56;
  const std::size_t wanted = out_.size() + objects * bytesInAnObject;
  if (wanted > 2 * out_.capacity()) out_.reserve(wanted);
}

void JsonWriter::breakLine() {
  out_ += '\n';
  out_.append(levels_.size(), ' ');
}

void JsonWriter::separate() {
  if (std::exchange(afterKey_, false) || levels_.empty()) return;
  const bool first = std::exchange(levels_.back().empty, false);
  if (!first) out_ += ',';
  if (levels_.back().layout == Layout::Lines) {
    breakLine();
  } else if (!first) {
    out_ += ' ';
  }
}

void JsonWriter::openDocument() {
  open('{', Layout::Lines);
  key("format").whole(formatVersion);
}

void JsonWriter::open(char bracket, Layout layout) {
  countArranging(workInAnObject);
  separate();
  out_ += bracket;
  levels_.push_back({bracket == '{' ? '}' : ']', layout});
}

void JsonWriter::close() {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.layout == Layout::Lines && !level.empty) breakLine();
  out_ += level.closer;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  text(name);
  out_ += ": ";
  afterKey_ = true;
  return *this;
}

void JsonWriter::real(double number) {
  if (!std::isfinite(number)) return null();
  separate();
  const std::size_t start = out_.size();
  appendNumber(out_, number);
  // Readers that tell integers from reals then see one type in a field.
  if (out_.find_first_of(".e", start) == std::string::npos) out_ += ".0";
}

void JsonWriter::whole(std::int64_t number) {
  separate();
  appendNumber(out_, number);
}

void JsonWriter::count(std::uint64_t number) {
  separate();
  appendNumber(out_, number);
}

void JsonWriter::truth(bool value) {
  separate();
  out_ += value ? "true" : "false";
}

void JsonWriter::null() {
  separate();
  out_ += "null";
}

void JsonWriter::text(std::string_view value) {
  separate();
  out_ += '"';
  while (!value.empty()) {
    std::size_t plain = 0;
    const auto isPlain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
    while (plain < value.size() && isPlain(value[plain])) ++plain;
    out_.append(value.substr(0, plain));
    value.remove_prefix(plain);
    if (value.empty()) break;
    const char32_t letter = takeLetter(value);
    if (letter == '\n') {
      out_ += "\\n";
    } else if (isControl(letter)) {
      out_ += fmt::format("\\u{:04x}", static_cast<unsigned>(letter));
    } else {
      if (letter == '"' || letter == '\\') out_ += '\\';
      appendLetter(out_, letter);
    }
  }
  out_ += '"';
}

void JsonWriter::texts(const std::vector<std::string>& values) {
  open('[');
  for (const std::string& each : values) text(each);
  close();
}

void JsonWriter::value(const Value& given) {
  using Kind = Value::Kind;
  switch (given.kind()) {
    case Kind::Bool: return truth(given.integer() != 0);
    case Kind::Int: return whole(given.integer());
    case Kind::Real: return real(given.number());
    case Kind::Text:
    case Kind::Enum:
    case Kind::Dice: return text(given.text());
    case Kind::None: return null();
    case Kind::Dictionary:
      open('{');
      for (const Value& entry : given.items()) {
        key(entry.items()[0].toString());
        value(entry.items()[1]);
      }
      return close();
    case Kind::Tuple:
    case Kind::List:
    case Kind::Struct: break;
  }
  open(given.kind() == Kind::Struct ? '{' : '[');
  for (std::size_t i = 0; i < given.items().size(); ++i) {
    if (given.kind() == Kind::Struct) key(given.fields()[i]);
    value(given.items()[i]);
  }
  close();
}

std::string JsonWriter::take() {
  out_ += '\n';
  return std::move(out_);
}

}  // namespace oddsworth::data
