#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "oddsworth/value.hpp"

namespace oddsworth::data {

/// Writes JSON straight into one buffer, because an output can have half a million rows.
class JsonWriter {
 public:
  enum class Layout { Inline, Lines };

  /// Opens the outermost object, with the version of the format in it.
  void openDocument();
  /// `bracket` is `{` or `[`.
  void open(char bracket, Layout layout = Layout::Inline);
  void close();
  /// Names the value that is written next.
  JsonWriter& key(std::string_view name);

  /// An array with an object for each item.
  template <class Items, class Writer>
  void objects(const Items& items, const Writer& writeFields, Layout layout = Layout::Lines) {
    open('[', layout);
    makeRoomFor(std::size(items));
    for (const auto& item : items) {
      open('{');
      writeFields(item);
      close();
    }
    close();
  }

  /// The shortest digits that read back as the same double, or null for what JSON cannot hold.
  void real(double number);
  void whole(std::int64_t number);
  void count(std::uint64_t number);
  void truth(bool value);
  void text(std::string_view value);
  void texts(const std::vector<std::string>& values);
  void value(const Value& given);
  void null();

  std::string take();

 private:
  struct Level {
    char closer = '}';
    Layout layout = Layout::Inline;
    bool empty = true;
  };

  void makeRoomFor(std::size_t objects);
  void separate();
  void breakLine();

  std::string out_;
  std::vector<Level> levels_;
  bool afterKey_ = false;
};

}  // namespace oddsworth::data
