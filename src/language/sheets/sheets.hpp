#pragma once

// Spreadsheets, JSON and deck lists, read into the rows of a struct.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ir/core/program.hpp"
#include "oddsworth/error.hpp"
#include "support/values/interner.hpp"

namespace oddsworth::sheets {

/// The interned value of each field that has a default, by its struct and its position there.
using Defaults = std::map<std::pair<const ir::Type*, std::size_t>, std::vector<Slot>>;

/// Other headings that fill a field when there is none of its own name, each with the field's position.
using OtherHeadings = std::vector<std::pair<std::string, std::size_t>>;

struct Request {
  std::string name;               ///< Of the file, for errors.
  std::string_view bytes;         ///< As they were saved.
  std::string sheet;              ///< Or a key in JSON, or a section of a deck. Empty for the one that fits.
  bool lenient = false;           ///< A broken cell takes its default and is named in a note.
  const ir::Type* row = nullptr;  ///< A struct with no pool in it.
  Defaults defaults;
  OtherHeadings headings;
  std::vector<std::string> ignored;  ///< Headings that are known to be meant for no field.
  OtherHeadings chosen;              ///< By hand. Each comes before the field's own name.
};

struct Table {
  Slot rows = 0;  ///< An interned list.
  std::vector<Diagnostic> notes;
  OtherHeadings headings{};  ///< Of the columns that were read.
  std::vector<ir::TableSite::Unread> unread{};
};

/// Throws an `Error` that names each cell that cannot be read.
Table load(const Request& request, Interner& interner);

/// Loads one more sheet into the table. Each of its rows replaces those that had its name.
void join(Table& table, const Request& request, Interner& interner);

}  // namespace oddsworth::sheets
