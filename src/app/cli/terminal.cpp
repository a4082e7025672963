#include "app/cli/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "app/cli/saving.hpp"

namespace oddsworth::cli {
namespace {

constexpr int widthOffTerminal = 100;
constexpr int narrowest = 20;
constexpr int barLength = 24;
constexpr std::chrono::milliseconds firstDrawing{400};
constexpr std::chrono::milliseconds betweenDrawings{100};
constexpr std::string_view wipeLine = "\r\x1b[K";

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool obeysEscapes(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

int columnsOf(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return widthOffTerminal;
  return std::max<int>(narrowest, size.ws_col);
}

/// `descriptor` is -1 for a file.
Style styleFor(const Request& request, int descriptor) {
  Style style;
  style.width = request.width.value_or(columnsOf(descriptor));
  style.colour = request.colour.value_or(obeysEscapes(descriptor) && variable("NO_COLOR").empty());
  return style;
}

std::string roughly(std::uint64_t count) {
  const auto amount = static_cast<double>(count);
  if (amount >= 1e9) return fmt::format("{:.1f} billion", amount / 1e9);
  return amount >= 1e6 ? fmt::format("{:.1f} million", amount / 1e6) : std::to_string(count);
}

std::string timeLeft(double seconds) {
  if (seconds >= 2 * 3600) return fmt::format(", {:.0f} h left", seconds / 3600);
  return seconds >= 120 ? fmt::format(", {:.0f} min left", seconds / 60)
                        : fmt::format(", {:.0f} s left", seconds);
}

}  // namespace

Style resultStyle(const Request& request) {
  Style style = styleFor(request, request.output ? -1 : STDOUT_FILENO);
  style.format = request.format.value_or(Format::Text);
  style.view = request.view;
  style.allRows = request.allRows;
  style.detail = request.detail;
  return style;
}

Style asideStyle(const Request& request) { return styleFor(request, STDERR_FILENO); }

void note(const Request& request, std::string message, const Hint& hint) {
  printAside(renderNotes({diagnose(Cause::Status, std::move(message), hint)}, asideStyle(request)));
}

void clearScreen(const Request& request) {
  if (!request.output && obeysEscapes(STDOUT_FILENO)) print("\x1b[H\x1b[2J");
}

void wipeProgress() {
  if (obeysEscapes(STDERR_FILENO)) printAside(wipeLine);
}

ProgressBar::ProgressBar() : visible_(obeysEscapes(STDERR_FILENO)), due_(Clock::now() + firstDrawing) {}

ProgressBar::~ProgressBar() {
  if (drawn_) printAside(wipeLine);
}

void ProgressBar::show(const Progress& progress) {
  if (!visible_) return;
  const Clock::time_point now = Clock::now();
  if (progress.stage != first_.stage || progress.done < first_.done) {
    first_ = progress;
    stageBegan_ = now;
  }
  if (now < due_) return;
  due_ = now + betweenDrawings;

  std::string words = roughly(progress.done);
  if (progress.total > 0) words += " of " + roughly(progress.total);
  words += " " + progress.stage;
  if (progress.total > progress.done && progress.done > first_.done) {
    const double each = std::chrono::duration<double>(now - stageBegan_).count() /
                        static_cast<double>(progress.done - first_.done);
    words += timeLeft(each * static_cast<double>(progress.total - progress.done));
  }
  // A line that wraps cannot be wiped.
  const auto room = static_cast<std::size_t>(columnsOf(STDERR_FILENO) - 1);
  std::string bar;
  if (progress.total > 0 && words.size() + barLength + 1 <= room) {
    const double filled =
        barLength * static_cast<double>(progress.done) / static_cast<double>(progress.total);
    for (int i = 0; i < barLength; ++i) bar += i + 0.5 < filled ? "█" : "░";
    bar += ' ';
  }
  printAside(fmt::format("{}{}{}", wipeLine, bar, words.substr(0, room)));
  drawn_ = true;
}

}  // namespace oddsworth::cli
