// The cells of an xlsx file, after ECMA-376 part 1, section 18.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <pugixml.hpp>

#include "base/bounds.hpp"
#include "base/suggest.hpp"
#include "syntax/characters.hpp"
#include "tables/cells.hpp"
#include "tables/xlsx/archive.hpp"

namespace oddsworth::tables {
namespace {

constexpr std::size_t mostColumns = 16384;
// The fewest that a cell with a value can have, as in `<c><v>1</v></c>`.
constexpr std::size_t marksOfACell = 4;
constexpr std::size_t bytesOfAMark = 48;

[[noreturn]] void refuseDamaged(std::string_view part) {
  throw Unreadable{fmt::format("the workbook's `{}` is missing or damaged", shortened(part)),
                   "open it in a spreadsheet program, and save it as xlsx or CSV"};
}

// Some writers give every name a prefix.
bool isCalled(const char* name, const char* wanted) {
  const char* colon = std::strchr(name, ':');
  return std::strcmp(colon != nullptr ? colon + 1 : name, wanted) == 0;
}

pugi::xml_node child(pugi::xml_node parent, const char* name) {
  return parent.find_child([&](pugi::xml_node node) { return isCalled(node.name(), name); });
}

// Joins the runs of a styled text, and undoes escapes such as `_x000D_`.
std::string textOf(pugi::xml_node holder) {
  std::string raw = child(holder, "t").child_value();
  for (const pugi::xml_node run : holder) {
    if (isCalled(run.name(), "r")) raw += child(run, "t").child_value();
  }
  std::string text;
  for (std::size_t i = 0; i < raw.size(); ++i) {
    unsigned code = 0;
    if (raw[i] == '_' && i + 6 < raw.size() && raw[i + 1] == 'x' && raw[i + 6] == '_' &&
        std::from_chars(&raw[i + 2], &raw[i + 6], code, 16).ptr == &raw[i + 6]) {
      syntax::appendCharacter(text, code);
      i += 6;
    } else {
      text += raw[i];
    }
  }
  return std::string(trimmed(syntax::decode(text)));
}

bool isDateFormat(std::string_view code) {
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] == '"' || code[i] == '[') {
      i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
    } else if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else if (std::strchr("dmyhDMYH", code[i]) != nullptr) {
      return true;
    }
  }
  return false;
}

// The column from 0 and the row from 1 of `B7`.
std::pair<std::size_t, int> placeOf(std::string_view reference) {
  std::size_t column = 0;
  std::size_t at = 0;
  for (; at < reference.size() && at < 4 && reference[at] >= 'A' && reference[at] <= 'Z'; ++at)
    column = column * 26 + static_cast<std::size_t>(reference[at] - 'A' + 1);
  int row = 0;
  std::from_chars(reference.data() + at, reference.data() + reference.size(), row);
  if (column == 0 || column > mostColumns) refuseDamaged(reference);
  return {column - 1, row};
}

class Workbook {
 public:
  explicit Workbook(std::string_view bytes) : archive_(bytes) {}

  std::vector<Sheet> read(const std::string& wanted) {
    std::map<std::string, std::string> paths;
    Part book(archive_, "xl/workbook.xml");
    Part links(archive_, "xl/_rels/workbook.xml.rels");
    for (const pugi::xml_node link : links.root) {
      const std::string target = link.attribute("Target").value();
      const std::string path = target.starts_with('/') ? target.substr(1) : "xl/" + target;
      const std::string_view type = link.attribute("Type").value();
      if (type.ends_with("/worksheet")) paths[link.attribute("Id").value()] = path;
      if (type.ends_with("/styles")) readStyles(Part(archive_, path).root);
      if (!type.ends_with("/sharedStrings")) continue;
      const Part strings(archive_, path);
      for (const pugi::xml_node text : strings.root) {
        keepToBudget(texts_.size() * sizeof(std::string));
        if (isCalled(text.name(), "si")) texts_.push_back(textOf(text));
      }
    }
    std::vector<Sheet> sheets;
    std::vector<std::string> names;
    for (const pugi::xml_node sheet : child(book.root, "sheets")) {
      const auto path = paths.find(
          sheet.find_attribute([](pugi::xml_attribute one) { return isCalled(one.name(), "id"); }).value());
      if (path == paths.end()) continue;
      const std::string& name = names.emplace_back(syntax::decode(sheet.attribute("name").value()));
      const bool isVisible = std::string_view(sheet.attribute("state").as_string("visible")) == "visible";
      if (wanted.empty() ? isVisible : plainName(name) == plainName(wanted))
        sheets.push_back(readSheet(name, Part(archive_, path->second).root));
      if (name == wanted) return {std::move(sheets.back())};
    }
    if (!sheets.empty() || wanted.empty()) return sheets;
    std::string hint = didYouMean(wanted, names);
    if (hint.empty()) {
      for (const std::string& name : names) hint += (hint.empty() ? "its sheets are `" : ", `") + name + "`";
    }
    throw Unreadable{fmt::format("it has no sheet called `{}`", wanted), hint};
  }

 private:
  struct Part {
    Part(Archive& archive, const std::string& path) : bytes(archive.read(path).value_or("")) {
      // The tree of tags and attributes takes many times the room of its text.
      const auto marks =
          std::count_if(bytes.begin(), bytes.end(), [](char c) { return c == '<' || c == '='; });
      checkCells(static_cast<std::size_t>(marks) / marksOfACell);
      keepToBudget(bytes.size() + static_cast<std::size_t>(marks) * bytesOfAMark);
      if (!document.load_buffer_inplace(bytes.data(), bytes.size(),
                                        pugi::parse_default | pugi::parse_ws_pcdata_single)) {
        refuseDamaged(path);
      }
      root = document.document_element();
    }
    std::string bytes;
    pugi::xml_document document;
    pugi::xml_node root;
  };

  // A spreadsheet turns a typed `1/4` into a date, whose day number must never pass for the value.
  void readStyles(pugi::xml_node styles) {
    std::map<int, bool> custom;
    for (const pugi::xml_node format : child(styles, "numFmts"))
      custom[format.attribute("numFmtId").as_int()] = isDateFormat(format.attribute("formatCode").value());
    for (const pugi::xml_node style : child(styles, "cellXfs")) {
      const int id = style.attribute("numFmtId").as_int();
      const bool builtIn = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
                           (id >= 50 && id <= 58);
      isDate_.push_back(custom.contains(id) ? custom[id] : builtIn);
    }
  }

  Cell readCell(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").value();
    if (type == "inlineStr") return {textOf(child(cell, "is"))};
    const pugi::xml_node value = child(cell, "v");
    const std::string_view text = value.child_value();
    if (text.empty()) {
      const bool isUnworked = !child(cell, "f").empty() && (value.empty() || type != "str");
      return isUnworked ? Cell{"a formula with no saved result", Sort::Broken} : Cell{};
    }
    if (type == "s") {
      const std::size_t index = value.text().as_uint();
      if (index >= texts_.size()) refuseDamaged("sharedStrings.xml");
      return {texts_[index]};
    }
    if (type == "b") return {text == "1" ? "true" : "false"};
    if (type == "e") return {syntax::decode(text), Sort::Broken};
    if (type == "str") return {std::string(trimmed(syntax::decode(text)))};
    const std::size_t style = cell.attribute("s").as_uint();
    if (type == "d" || (style < isDate_.size() && isDate_[style])) return {"a date", Sort::Broken};
    return {syntax::decode(text), Sort::Number};
  }

  // A long shared text can be repeated in any number of cells, so it counts by its length.
  void put(Row& row, std::size_t column, Cell cell) {
    cells_ += std::max(column + 1, row.cells.size()) - row.cells.size() + cell.text.size() / sizeof(Cell);
    checkCells(cells_);
    if (row.cells.size() <= column) row.cells.resize(column + 1);
    row.cells[column] = std::move(cell);
  }

  Sheet readSheet(const std::string& name, pugi::xml_node root) {
    Sheet sheet{name};
    unsigned number = 0;
    for (const pugi::xml_node line : child(root, "sheetData")) {
      number = line.attribute("r").as_uint(number + 1);
      Row row{static_cast<int>(number)};
      std::size_t column = 0;
      for (const pugi::xml_node node : line) {
        if (const pugi::xml_attribute place = node.attribute("r")) column = placeOf(place.value()).first;
        if (Cell cell = readCell(node); !cell.text.empty()) put(row, column, std::move(cell));
        ++column;
      }
      if (!row.cells.empty()) sheet.rows.push_back(std::move(row));
    }
    for (const pugi::xml_node merged : child(root, "mergeCells"))
      fillDown(sheet, merged.attribute("ref").value());
    return sheet;
  }

  // A cell merged over several rows is stored in the first, and meant for them all.
  void fillDown(Sheet& sheet, std::string_view range) {
    const auto [column, top] = placeOf(range);
    const int bottom = placeOf(range.substr(range.find(':') + 1)).second;
    const auto first = std::lower_bound(sheet.rows.begin(), sheet.rows.end(), top,
                                        [](const Row& row, int number) { return row.number < number; });
    if (first == sheet.rows.end() || first->number != top || column >= first->cells.size()) return;
    for (auto row = first + 1; row != sheet.rows.end() && row->number <= bottom; ++row, ++cells_)
      put(*row, column, first->cells[column]);
  }

  Archive archive_;
  std::vector<std::string> texts_;
  std::vector<bool> isDate_;  // By style.
  std::size_t cells_ = 0;
};

}  // namespace

std::vector<Sheet> readWorkbook(std::string_view bytes, const std::string& wanted) {
  return Workbook(bytes).read(wanted);
}

}  // namespace oddsworth::tables
