#include "app/cli/inputs.hpp"

#include <fmt/core.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>

#include "app/cli/stopping.hpp"
#include "app/commands/quantities.hpp"
#include "app/commands/vocabulary.hpp"
#include "support/base/ascii.hpp"
#include "support/base/collections.hpp"
#include "support/base/scanning.hpp"

namespace oddsworth::cli {
namespace {

namespace fs = std::filesystem;

// The same as for a file, so that an endless pipe cannot fill the memory.
constexpr std::size_t mostPipedMegabytes = 64;

std::optional<struct stat> statusOf(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

bool isSameFile(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool isUnchanged(const struct stat& a, const struct stat& b) {
#ifdef __APPLE__
  const bool sameMoment = a.st_mtimespec.tv_nsec == b.st_mtimespec.tv_nsec;
#else
  const bool sameMoment = a.st_mtim.tv_nsec == b.st_mtim.tv_nsec;
#endif
  return isSameFile(a, b) && a.st_size == b.st_size && a.st_mtime == b.st_mtime && sameMoment;
}

/// The absolute path of a file that `from` names, which stays right if the current folder changes.
std::string wholePath(const std::string& from, const std::string& path) {
  std::error_code ignored;
  return fs::absolute(fs::path(from).parent_path() / path, ignored).string();
}

std::optional<Example> exampleCalled(const std::string& name) {
  for (const Example& example : examples()) {
    if (example.name == name) return example;
  }
  return std::nullopt;
}

std::vector<std::string> exampleNames() {
  std::vector<std::string> names;
  for (const Example& example : examples()) names.emplace_back(example.name);
  return names;
}

/// No rules start or end in these ways, so a mistyped path is never read as rules.
bool looksLikePath(const std::string& source) {
  if (source.find_first_of("\n#") != std::string::npos) return false;
  const std::string name = lowered(source);
  const auto ends = [&](const char* extension) { return name.ends_with(extension); };
  const auto starts = [&](const char* folder) { return name.starts_with(folder); };
  constexpr std::array extensions{".odds", ".odd", ".anydice", ".txt", "/"};
  constexpr std::array folders{"/", "./", "../", "~/"};
  return std::any_of(extensions.begin(), extensions.end(), ends) ||
         std::any_of(folders.begin(), folders.end(), starts);
}

/// Editors add an ending of their own, which the desktop then hides. The hint is empty if there is no such
/// file.
std::string hintOfEnding(const std::string& path) {
  for (const char* ending : {".odds", ".txt", ".odds.txt", ".rtf", ".odds.rtf"}) {
    if (isFile(path + ending)) return fmt::format("did you mean `{}{}`?", path, ending);
  }
  return {};
}

[[noreturn]] void refuseMissing(const fs::path& path) {
  std::vector<std::string> beside;
  std::error_code failure;
  for (fs::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", failure);
       !failure && entry != fs::directory_iterator(); entry.increment(failure)) {
    if (entry->path().extension() == ".odds") beside.push_back(entry->path().filename().string());
  }
  std::sort(beside.begin(), beside.end());
  std::string hint = spellingHint(path.filename().string(), beside);
  if (const std::string stem = path.stem().string(); exampleCalled(stem)) {
    hint = fmt::format(
        "`oddsworth {0}` runs the example of that name, and `oddsworth new {0}` copies it here", stem);
  }
  if (const std::string saved = hintOfEnding(path.string()); !saved.empty()) hint = saved;
  refuse(Cause::CannotRead, fmt::format("there is no file called `{}`", path.string()), hint);
}

/// A single word is seldom meant as rules, so suggesting the name that it resembles helps more than a
/// compiler error.
void refuseIfMisspelt(const std::string& source) {
  if (source.empty() || source.find_first_not_of("abcdefghijklmnopqrstuvwxyz-_") != std::string::npos) return;
  std::vector<std::string> known = exampleNames();
  for (const std::string& name : commandNames()) known.push_back(name);
  std::string hint = spellingHint(source, known);
  if (const std::string saved = hintOfEnding(source); !saved.empty()) hint = saved;
  refuse(Cause::CannotRead, fmt::format("`{}` is not a command, a file or an example", source),
         hint.empty() ? "`oddsworth --help` shows what to type" : hint);
}

bool isBundled(const std::string& table) { return table.starts_with('<'); }

/// As the rules that load it have it.
std::string plainPath(const std::string& table) {
  return isBundled(table) ? table.substr(1, table.size() - 2) : table;
}

/// A sheet that names no table is for the only one that the designer's own rules load.
bool isMeantFor(const DataSwap& swap, const std::string& table, std::vector<std::string> tables) {
  if (!swap.named.empty() || isBundled(table)) return swap.named == plainPath(table);
  std::erase_if(tables, isBundled);
  if (tables.size() < 2) return true;
  refuse(fmt::format("the new table must say whether it {} {}", swap.keepsOwn ? "adds to" : "replaces",
                     alternatives(tables)),
         Remedy{"write {}", swap.keepsOwn ? "add_data" : "data", swap.path, tables[0]});
}

void checkUsed(const DataWanted& data, const std::vector<std::string>& tables) {
  std::vector<std::string> names;
  for (const std::string& table : tables) addOnce(names, plainPath(table));
  for (const DataSwap& swap : data.sheets) {
    const std::string option = swap.keepsOwn ? "add_data" : "data";
    if (tables.empty())
      refuse(fmt::format("these rules load no table to {}", swap.keepsOwn ? "add to" : "replace"),
             leaveOut(option));
    if (swap.named.empty() && std::ranges::all_of(tables, isBundled))
      refuse("these rules load no table of their own",
             Remedy{"for a module's, write {}", option, swap.path, names[0]});
    if (swap.named.empty() || std::ranges::count(names, swap.named) > 0) continue;
    refuse(fmt::format("these rules load no table called `{}`", swap.named),
           fmt::format("before the `=`, write {}", alternatives(names)));
  }
  if (!data.columns.empty() && data.sheets.empty() && std::ranges::all_of(tables, isBundled))
    refuse("these rules load no table whose columns could be matched", leaveOut("column"));
}

/// The table that comes with an example, or with the bundled module called `<from>`.
std::optional<Source> bundledTable(const std::optional<Example>& example, const std::string& from,
                                   const std::string& path) {
  const std::vector<Example::File> files = isBundled(path) ? moduleTables(plainPath(from))
                                           : example       ? example->files
                                                           : std::vector<Example::File>{};
  for (const Example::File& file : files) {
    if (file.name == plainPath(path)) return Source{path, std::string(file.text)};
  }
  return std::nullopt;
}

/// The first text after each `load(` that is not in a comment.
std::vector<std::string> tablesNamedIn(std::string_view rules) {
  std::vector<std::string> paths;
  while (!rules.empty()) {
    std::string_view line = takeLine(rules);
    line = line.substr(0, line.find('#'));
    const std::size_t start = line.find('"', line.find("load("));
    const std::size_t end = start == std::string_view::npos ? start : line.find('"', start + 1);
    if (end != std::string_view::npos) paths.emplace_back(line.substr(start + 1, end - start - 1));
  }
  return paths;
}

}  // namespace

Example findExample(const std::string& name) {
  const std::string stem = name.ends_with(".odds") ? name.substr(0, name.rfind('.')) : name;
  if (const std::optional<Example> found = exampleCalled(stem)) return *found;
  const std::string hint = spellingHint(stem, exampleNames());
  refuse(Cause::CannotRead, fmt::format("there is no example called `{}`", name),
         hint.empty() ? "`oddsworth examples` lists them" : hint);
}

bool isFile(const std::string& source) {
  const std::optional<struct stat> status = statusOf(source);
  return source != "-" && status && !S_ISDIR(status->st_mode);
}

fs::path programFolder() {
  std::string path = "/proc/self/exe";
#ifdef __APPLE__
  std::uint32_t size = 4096;
  path.resize(size);
  _NSGetExecutablePath(path.data(), &size);
#endif
  std::error_code ignored;
  return fs::canonical(path.c_str(), ignored).parent_path();
}

FileReader Inputs::readerFor(const std::string& source, const DataWanted& data,
                             std::vector<std::string>& tables) {
  const std::optional<Example> example = isFile(source) ? std::nullopt : exampleCalled(source);
  return [this, example, &data, &tables](const std::string& from,
                                         const std::string& path) -> std::optional<Source> {
    const bool isModule = path.ends_with(".odds");
    if (!isBundled(path)) (isModule ? originals_.rules : originals_.tables).push_back(wholePath(from, path));
    if (isModule) return read(from, path);
    addOnce(tables, path);
    std::vector<Source> sheets;
    bool keepsOwn = true;
    // Whatever replaces the table comes before whatever is added to it.
    for (const bool isAdded : {false, true}) {
      for (const DataSwap& swap : data.sheets) {
        if (swap.keepsOwn != isAdded || !isMeantFor(swap, path, tables)) continue;
        sheets.push_back(read(swap));
        keepsOwn = keepsOwn && isAdded;
      }
    }
    if (sheets.empty() && isBundled(path)) return std::nullopt;
    if (keepsOwn) {
      std::optional<Source> own = bundledTable(example, from, path);
      if (!own) own = read(from, path);
      if (!own) return std::nullopt;
      sheets.insert(sheets.begin(), std::move(*own));
    }
    Source table = std::move(sheets[0]);
    table.joined.assign(std::make_move_iterator(sheets.begin() + 1), std::make_move_iterator(sheets.end()));
    table.columns = data.columns;
    return table;
  };
}

Source Inputs::read(const DataSwap& swap) {
  if (swap.text) return {swap.path, *swap.text};
  if (std::optional<Source> found = isFile(swap.path) ? read("", swap.path) : std::nullopt)
    return std::move(*found);
  refuse(Cause::CannotRead, fmt::format("there is no file called `{}`", swap.path),
         Remedy{"check {}", swap.keepsOwn ? "add_data" : "data"});
}

Model Inputs::compile(const std::string& source, const DataWanted& data, Dialect dialect,
                      const Limits& limits, Bundle* kept) {
  const Source opened = open(source, dialect);
  std::vector<std::string> tables;
  const FileReader readFile = readerFor(source, data, tables);
  if (kept != nullptr) *kept = {opened, {}, {limits.timeLimit, limits.memoryLimit}};
  const auto readAndKeep = [&](const std::string& from, const std::string& path) {
    std::optional<Source> found = readFile(from, path);
    if (found && kept != nullptr) kept->files.push_back({from, path, *found});
    return found;
  };
  try {
    Model model(opened, readAndKeep, limits);
    checkUsed(data, tables);
    for (const DataSwap& swap : data.sheets) {
      if (!swap.text) originals_.tables.push_back(wholePath("", swap.path));
    }
    return model;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::Fault && opened.text == source && dialect == Dialect::Auto)
      refuseIfMisspelt(source);
    throw;
  }
}

std::vector<Source> Inputs::gather(const std::string& source, const DataWanted& data, Dialect dialect) {
  const Source opened = open(source, dialect);
  std::vector<Source> files{{isFile(source)          ? fs::path(source).filename().string()
                             : exampleCalled(source) ? source + ".odds"
                                                     : "rules.odds",
                             opened.text}};
  std::vector<std::string> tables;
  const FileReader readFile = readerFor(source, data, tables);
  std::map<std::string, fs::path> folders;
  bool isOneEach = true;
  const auto readAndKeep = [&](const std::string& from, const std::string& path) {
    std::optional<Source> found = readFile(from, path);
    if (found && (!found->joined.empty() || isBundled(path))) isOneEach = false;
    const fs::path name = (folders[from] / path).lexically_normal();
    const auto isIt = [&](const Source& kept) { return kept.name == name.string(); };
    if (!found || std::any_of(files.begin() + 1, files.end(), isIt)) return found;
    folders[found->name] = name.parent_path();
    files.push_back({name.string(), found->text});
    return found;
  };
  try {
    const Model model(opened, readAndKeep);
  } catch (const Error&) {
    if (opened.text == source && dialect == Dialect::Auto) refuseIfMisspelt(source);
    // The compiler stopped before it asked for some tables. They will be needed once the fault is mended.
    for (const std::string& path : tablesNamedIn(opened.text)) readAndKeep(opened.name, path);
  }
  checkUsed(data, tables);
  if (!isOneEach)
    refuse("the studio takes one sheet for each table that your own rules load",
           "copy the rows into one sheet");
  return files;
}

Source Inputs::open(const std::string& source, Dialect dialect) {
  // A chat command such as `/r 2d6` starts as a path does.
  const bool isCommand = source.starts_with('/') && source.find('/', 1) > source.find(' ') &&
                         !isFile(source) && !looksLikePath(source.substr(1));
  Source opened = isCommand ? Source{"<rules>", source} : open(source);
  opened.dialect = dialect;
  return opened;
}

Source Inputs::open(const std::string& source) {
  if (source == "-") return readStandardInput();
  if (isFile(source) || looksLikePath(source)) {
    originals_.rules.push_back(wholePath("", source));
    if (std::optional<Source> found = read("", source)) return std::move(*found);
    refuseMissing(source);
  }
  if (const std::optional<Example> example = exampleCalled(source))
    return {source, std::string(example->text)};
  return {"<rules>", source};
}

std::optional<Source> Inputs::read(const std::string& from, const std::string& path) {
  // Noted before it is read, so that a save in between counts as a change.
  const std::string whole = (fs::path(from).parent_path() / path).string();
  {
    const std::lock_guard lock(mutex_);
    files_.push_back({whole, statusOf(whole)});
  }
  return readBeside(from, path);
}

Source Inputs::readStandardInput() {
  originals_.rules.emplace_back("/dev/stdin");
  Source source{"<stdin>"};
  std::array<char, 16384> block;
  while (const ssize_t count = ::read(STDIN_FILENO, block.data(), block.size())) {
    if (wasInterrupted()) throw interruption();
    if (count < 0 && errno != EINTR)
      refuse(Cause::CannotRead, fmt::format("cannot read standard input: {}", std::strerror(errno)));
    if (count > 0) source.text.append(block.data(), static_cast<std::size_t>(count));
    if (source.text.size() > mostPipedMegabytes << 20) {
      throw Error(
          Error::Kind::Limit,
          diagnose(Cause::TooLarge, fmt::format("standard input is over {} MB, which is too large for rules",
                                                mostPipedMegabytes)));
    }
  }
  return source;
}

bool Inputs::changed() const {
  const std::lock_guard lock(mutex_);
  return std::any_of(files_.begin(), files_.end(), [](const File& file) {
    const std::optional<struct stat> now = statusOf(file.path);
    return now && file.status ? !isUnchanged(*now, *file.status) : now.has_value() != file.status.has_value();
  });
}

}  // namespace oddsworth::cli
