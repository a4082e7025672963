#pragma once

// Finds the headings, and which column fills which field. Names match whatever their case and punctuation,
// but never by resemblance: a near miss is only pointed out, since a wrong guess would change the numbers.

#include "language/sheets/cells.hpp"
#include "language/sheets/sheets.hpp"

namespace oddsworth::sheets {

/// What a cell of that field holds, if it is filled in.
inline const ir::Type& filledType(const ir::Type& field) {
  return field.guise == ir::Type::Guise::Maybe ? *field.arguments[0] : field;
}

struct Heading {
  std::string text;
  std::string lowerPart;  ///< `Bonus` of `Attack Bonus`, when that is written on two rows.
};

struct Match {
  std::vector<std::size_t> columns;  ///< For each field, or `nowhere`.
  std::size_t found = 0;             ///< How many fields have a column.
  bool isComplete = true;            ///< Every field has a column or a default.
  std::optional<Unreadable> clash;   ///< Two columns fit one field equally well.

  bool uses(std::size_t column) const;
};

class Fields {
 public:
  Fields(const ir::Type& type, const Defaults& defaults, const OtherHeadings& others = {},
         const OtherHeadings& chosen = {});

  const ir::Type& type;

  std::size_t size() const { return names_.size(); }
  /// Null if the field has none.
  const std::vector<Slot>* defaultOf(std::size_t field) const { return defaults_[field]; }
  /// The field that a heading names by itself, or `nowhere`.
  std::size_t called(std::string_view heading) const;
  /// The Text field that says what a row is called, or `nowhere`.
  std::size_t nameField() const;

  Match match(const std::vector<Heading>& headings) const;
  /// With its members for the columns.
  Match match(const Item& object) const;
  /// Whether a heading that names no field is this one's name misspelt, or with something in brackets.
  bool isNear(std::size_t field, std::string_view heading) const;

 private:
  Match counted(Match match) const;

  std::vector<std::string> names_;  // Each is a `plainName`, as are those of the next two.
  OtherHeadings others_;
  OtherHeadings chosen_;
  std::vector<const std::vector<Slot>*> defaults_;
};

/// Where a sheet's headings are, and what they say.
struct Columns : Match {
  std::size_t top = 0;    ///< The position of the row with the headings, or of the upper of two.
  std::size_t first = 0;  ///< That of the row after them.
  std::vector<Heading> headings;
};

constexpr std::size_t mostTitleRows = 50;

/// The row, or the two rows, that name the most fields.
Columns findColumns(const Sheet& sheet, const Fields& fields);

}  // namespace oddsworth::sheets
