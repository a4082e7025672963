#pragma once

// What each reader of a file format gives, before any of it has a type.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace oddsworth::tables {

enum class Sort : std::uint8_t {
  Text,    ///< As a person typed it.
  Number,  ///< As a program wrote it, so a point in it is a decimal point.
  Broken,  ///< The text says what the cell holds in place of a value.
  List,
  Object
};

struct Cell {
  std::string text;
  Sort sort = Sort::Text;
};

struct Row {
  int number = 0;  ///< As a spreadsheet program shows it.
  std::vector<Cell> cells;
};

struct Sheet {
  std::string name;
  std::vector<Row> rows;  ///< Without the blank ones.
  char separator = 0;     ///< 0 in a workbook.
};

/// A cell, or a value in JSON. A null is an empty text.
struct Item : Cell {
  int line = 0;
  std::string key;  ///< In the object that holds it.
  std::vector<Item> items;
};

/// Whoever catches it knows the file, and the cell if there is one.
struct Unreadable {
  std::string message;
  std::string hint;
  int line = 0;
};

/// A few bytes can describe a vast grid.
constexpr std::size_t mostCells = 10'000'000;

/// To be called as the count of cells grows. Throws `Unreadable`, or an `Error` if the budget is spent.
void checkCells(std::size_t cells);

/// Splits UTF-8 text with plain line ends. With `mostRows`, it only takes a look and forgives bad quotes.
Sheet readSeparated(std::string_view text, char separator, std::size_t mostRows = 0);

/// Several values in a row, as in JSON Lines, are read as a list.
Item readJson(std::string_view text);

/// The visible sheets of an xlsx file, or with `wanted`, that one alone.
std::vector<Sheet> readWorkbook(std::string_view bytes, const std::string& wanted);

}  // namespace oddsworth::tables
