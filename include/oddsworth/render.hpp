#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oddsworth/error.hpp"
#include "oddsworth/example.hpp"
#include "oddsworth/measure.hpp"
#include "oddsworth/result.hpp"

namespace oddsworth {

/// `Svg` is one picture, and `Html` a whole page that needs no other file.
enum class Format { Text, Json, Csv, Markdown, Svg, Html };
enum class View { Exactly, AtLeast, AtMost, Summary };

/// Where an answer came from, so that its reader can make it again. `Model::origin` gives the files.
struct Origin {
  struct File {
    std::string name;
    std::string text;
    friend bool operator==(const File&, const File&) = default;
  };
  std::vector<File> rules;        ///< The model, and then the designer's own modules.
  std::vector<std::string> data;  ///< The names of the tables that they load.
  std::string command;            ///< As it would be typed in a shell.
};

/// How to write an answer. JSON always holds everything, whatever the view.
struct Style {
  Format format = Format::Text;
  std::optional<View> view;       ///< By default, every outcome of a run and the means of a sweep.
  std::vector<Measure> measures;  ///< Shown in place of the outputs; in JSON, beside them.
  bool allRows = false;           ///< Do not fold tails or group rows.
  int width = 80;                 ///< Columns of text.
  bool colour = false;
  Origin origin{};  ///< Shown in HTML.
  Naming naming{};  ///< For the options that hints and remarks mention. By default, as the command line does.
  bool detail = false;  ///< Show every output in full, in place of the report's overview.
};

/// The results or the trace. JSON and HTML include the notes; in other formats they are for `renderNotes`.
std::string render(const Report& report, const Style& style = {});

/// JSON in that format, and text in every other.
std::string render(const Error& error, const Style& style = {});

/// Their names and summaries.
std::string render(const std::vector<Example>& listed, const Style& style = {});

/// Always text.
std::string renderNotes(const std::vector<Diagnostic>& notes, const Style& style = {});

}  // namespace oddsworth
