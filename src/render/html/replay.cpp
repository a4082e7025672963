#include "render/html/replay.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "render/svg/canvas.hpp"
#include "render/view/marks.hpp"
#include "render/view/remarks.hpp"
#include "support/base/ascii.hpp"
#include "support/base/scanning.hpp"
#include "support/base/unicode.hpp"

namespace oddsworth::html {
namespace {

using Shape = Board::Shape;

constexpr double mapSize = 600;
constexpr double mostCellsDrawn = 2500;
constexpr double hexPitch = 0.8660254;  // From one row of hexes to the next, in widths of a hex.

constexpr std::string_view script = R"(
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const lines = all(".story li"), cards = all(".cast li"), pieces = all(".map .piece");
const [back, play, next, slider] = all(".controls > *");
let step = 0, timer = 0;
function show(wanted) {
  step = Math.max(0, Math.min(lines.length - 1, wanted));
  const states = [], changed = new Set();
  for (const change of changes) {
    if (change.step > step) break;
    states[change.token] = change;
    if (change.step === step && step > 0) changed.add(change.token);
  }
  const placed = [];
  cards.forEach((card, token) => {
    const state = states[token], piece = pieces[token];
    card.hidden = !state;
    if (piece) piece.style.display = state?.x ? "" : "none";
    if (!state) return;
    card.lastChild.textContent = state.words;
    for (const part of piece ? [card, piece] : [card]) {
      part.style.setProperty('--side', state.colour);
      part.style.setProperty('--left', state.left ?? 0);
      part.classList.toggle("whole", !state.left);
      part.classList.toggle("out", "out" in state);
      part.classList.toggle("changed", changed.has(token));
    }
    if (piece && state.x) placed.push({ piece, x: +state.x + Math.cos(token), y: +state.y + Math.sin(token) });
  });
  // Tokens that overlap nudge each other apart, so that none is hidden.
  const room = 2.3 * document.querySelector(".piece circle")?.r.baseVal.value;
  for (let pass = 0; pass < 12 && placed.length < 300; pass++) {
    placed.forEach((a, i) => {
      for (const b of placed.slice(0, i)) {
        const x = a.x - b.x, y = a.y - b.y, push = Math.max(0, room / (Math.hypot(x, y) || 1) - 1) / 2;
        [a.x, a.y, b.x, b.y] = [a.x + push * x, a.y + push * y, b.x - push * x, b.y - push * y];
      }
    });
  }
  for (const { piece, x, y } of placed) piece.style.translate = `${x}px ${y}px`;
  lines.forEach((line, i) => (line.className = i === step ? "now" : i > step ? "later" : ""));
  const story = lines[0].parentNode;
  story.scrollTop = lines[step].offsetTop - story.clientHeight / 2;
  slider.value = step;
  if (step === lines.length - 1) pause();
}
function pause() {
  clearInterval(timer);
  timer = 0;
  play.textContent = "Play";
}
function go(wanted) {
  pause();
  show(wanted);
}
const changes = lines.flatMap((line, step) => all("data", line).map((one) => ({ ...one.dataset, token: +one.value, step })));
back.onclick = () => go(step - 1);
next.onclick = () => go(step + 1);
slider.oninput = () => go(+slider.value);
lines.forEach((line, i) => (line.onclick = () => go(i)));
play.onclick = () => {
  if (timer) return pause();
  if (step === lines.length - 1) show(0);
  timer = setInterval(() => show(step + 1), 600);
  play.textContent = "Pause";
};
document.onkeydown = ({ key, target }) => {
  if (target !== slider && (key === "ArrowLeft" || key === "ArrowRight")) go(step + (key === "ArrowLeft" ? -1 : 1));
};
slider.max = lines.length - 1;
show(+location.hash.slice(1) || 0);
)";

/// Where the places of a board lie in its picture.
class Projection {
 public:
  explicit Projection(const Board& board) : shape_(board.shape) {
    const auto include = [&](Board::Place at) {
      const Board::Place spot = spread(at);
      across_.add(spot.x);
      down_.add(spot.y);
    };
    if (shape_ == Shape::None) {
      for (const Board::Terrain& terrain : board.terrain) include(terrain.at);
      for (const Board::Token& token : board.tokens) {
        if (token.at) include(*token.at);
      }
    } else {
      const double first = hasCells() ? 1 : 0;
      // Every other row or column of hexes sticks out.
      for (const double x : {first, board.width - 1, board.width}) {
        for (const double y : {first, board.height - 1, board.height})
          include({std::max(first, x), std::max(first, y)});
      }
    }
    const double longest = 2 * std::max(across_.half(), down_.half());
    margin_ = hasCells() ? 0.65 : longest > 0 ? longest / 14 : 1;
    scale_ = mapSize / (longest + 2 * margin_);
  }

  bool isEmpty() const { return across_.isEmpty(); }
  bool hasCells() const { return shape_ > Shape::Open; }
  double width() const { return 2 * (across_.half() + margin_) * scale_; }
  double height() const { return 2 * (down_.half() + margin_) * scale_; }
  double radius() const { return hasCells() ? std::clamp(0.34 * scale_, 6.0, 24.0) : 12; }

  /// What has left the board is shown at its edge.
  Board::Place pixels(Board::Place at) const {
    const Board::Place spot = spread(at);
    return {(std::clamp(spot.x, across_.low, across_.high) - across_.low + margin_) * scale_,
            (std::clamp(spot.y, down_.low, down_.high) - down_.low + margin_) * scale_};
  }

  /// The corners of a cell, or of a small square where there are no cells.
  std::string outline(Board::Place at) const {
    const bool isHex = shape_ == Shape::Hexes || shape_ == Shape::FlatHexes;
    const int corners = isHex ? 6 : 4;
    const double reach = isHex ? 0.5 / hexPitch * scale_ : hasCells() ? std::sqrt(0.5) * scale_ : radius();
    const Board::Place middle = pixels(at);
    std::string points;
    for (int i = 0; i < corners; ++i) {
      const double turn = 2 * std::numbers::pi * (i + (shape_ == Shape::FlatHexes ? 0 : 0.5)) / corners;
      points +=
          fmt::format("{:.1f},{:.1f} ", middle.x + reach * std::cos(turn), middle.y + reach * std::sin(turn));
    }
    return points;
  }

 private:
  Board::Place spread(Board::Place at) const {
    const auto shift = [](double line) { return std::fmod(std::round(line), 2) == 0 ? 0.5 : 0; };
    if (shape_ == Shape::Hexes) return {at.x + shift(at.y), at.y * hexPitch};
    if (shape_ == Shape::FlatHexes) return {at.x * hexPitch, at.y + shift(at.x)};
    return at;
  }

  Shape shape_;
  view::Span across_;
  view::Span down_;
  double margin_ = 1;
  double scale_ = 1;
};

/// Numbers things in the order of their first mention.
class Register {
 public:
  std::size_t operator[](const std::string& name) {
    const auto [entry, isNew] = numbers_.try_emplace(name, names.size());
    if (isNew) names.push_back(name);
    return entry->second;
  }

  std::vector<std::string> names;

 private:
  std::map<std::string, std::size_t> numbers_;
};

/// "R2" for "mole rat 2".
std::string initialsOf(const std::string& name) {
  const std::size_t last = name.find_last_not_of("0123456789 ");
  if (last == std::string::npos) return name.substr(0, 3);
  const std::size_t word = name.find_first_not_of(" (", name.rfind(' ', last) + 1);
  std::string_view rest = std::string_view(name).substr(std::min(word, last));
  std::string initials;
  appendLetter(initials, takeLetter(rest));
  return initials + std::string(trimmed(std::string_view(name).substr(last + 1, 4)));
}

class ReplayWriter {
 public:
  explicit ReplayWriter(const Trace& trace) : trace_(trace), board_(trace.board), projection_(trace.board) {}

  std::string write() {
    // The story comes first, since it meets the tokens and their sides.
    const std::string told = story();
    return fmt::format(R"(<section class="replay">
<h2>{}</h2>
<div class="controls"><button>Back</button><button>Play</button><button>Next</button><input type="range" min="0" value="0" aria-label="Step"/></div>
{}
{}
{}
</section>
<script>{}</script>
)",
                       svg::escaped(view::headingOf(trace_)), projection_.isEmpty() ? "" : map(), cast(),
                       told, "//<![CDATA[" + std::string(script) + "//]]>\n");
  }

 private:
  /// Each line holds the changes that were drawn after it and before the next.
  std::string story() {
    std::string out = "<ol class=\"story\" tabindex=\"0\">\n<li>At the start";
    auto token = board_.tokens.begin();
    for (std::size_t told = 0; told <= trace_.events.size(); ++told) {
      for (; token != board_.tokens.end() && token->after <= told; ++token) out += change(*token);
      if (told == trace_.events.size() || trace_.events[told].kind != Event::Kind::Log) continue;
      out += "</li>\n<li>";
      for (std::string_view rest = trace_.events[told].text; !rest.empty();)
        out += svg::escaped(takeLine(rest)) + "\n";
    }
    return out + "</li>\n</ol>";
  }

  std::string change(const Board::Token& token) {
    const std::size_t number = tokens_[token.name];
    const std::size_t side = sides_[token.side];
    if (number == marks_.size()) {
      firstSides_.push_back(side);
      const std::string initials = lowered(initialsOf(token.name));
      marks_.push_back(taken_.insert(initials).second ? initials : std::to_string(number + 1));
    }
    std::vector<std::string> words;
    if (token.hp)
      words.push_back(view::figure(*token.hp) + (token.fullHp ? " of " + view::figure(*token.fullHp) : ""));
    if (!token.status.empty()) words.push_back(token.status);
    std::string out = fmt::format(R"(<data value="{}" data-colour="{}" data-words="{}")", number,
                                  svg::seriesColour(side), svg::escaped(separated(words, ", ")));
    if (token.at) {
      const Board::Place at = projection_.pixels(*token.at);
      out += fmt::format(R"( data-x="{:.1f}" data-y="{:.1f}")", at.x, at.y);
    }
    if (token.hp && token.fullHp.value_or(0) > 0)
      out += fmt::format(R"( data-left="{:.3f}")", std::clamp(*token.hp / *token.fullHp, 0.0, 1.0));
    return out + (token.isOut ? " data-out=\"\"" : "") + "></data>";
  }

  std::string cast() const {
    std::string out = "<ul class=\"cast\">\n";
    for (std::size_t i = 0; i < tokens_.names.size(); ++i) {
      const std::string& name = tokens_.names[i];
      out +=
          fmt::format(
              R"(<li style="order: {}"><b>{}</b><span>{} <small>{}</small></span><i></i><span></span></li>)",
              firstSides_[i], svg::escaped(marks_[i]), svg::escaped(name),
              svg::escaped(sides_.names[firstSides_[i]])) +
          "\n";
    }
    return out + "</ul>";
  }

  std::string ground() const {
    if (projection_.hasCells() && board_.width * board_.height <= mostCellsDrawn) {
      std::string out;
      for (int row = 1; row <= board_.height; ++row) {
        for (int column = 1; column <= board_.width; ++column)
          out += fmt::format("<polygon class=\"ground\" points=\"{}\"/>",
                             projection_.outline({1.0 * column, 1.0 * row}));
      }
      return out;
    }
    if (board_.shape == Shape::None) return {};
    const Board::Place from = projection_.pixels({0, 0});
    const Board::Place to = projection_.pixels({board_.width, board_.height});
    return fmt::format(R"(<rect class="ground" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)",
                       from.x, from.y, to.x - from.x, to.y - from.y);
  }

  std::string map() const {
    std::string out =
        fmt::format(R"(<svg class="map" viewBox="0 0 {:.0f} {:.0f}" role="img" aria-label="The map">{})",
                    projection_.width(), projection_.height(), ground());
    Register kinds;
    for (const Board::Terrain& terrain : board_.terrain) {
      const Board::Place at = projection_.pixels(terrain.at);
      out += fmt::format(
          R"(<g class="terrain"><title>{}</title><polygon points="{}" fill-opacity="{}"/><text x="{:.1f}" y="{:.1f}">{}</text></g>)",
          svg::escaped(terrain.name), projection_.outline(terrain.at),
          std::array{0.5, 0.2, 0.35, 0.1}[kinds[terrain.name] % 4], at.x, at.y,
          svg::escaped(initialsOf(terrain.name)));
    }
    const double radius = projection_.radius();
    for (std::size_t i = 0; i < marks_.size(); ++i) {
      out += fmt::format(
          "\n"
          R"(<g class="piece" style="display: none"><title>{0}</title><circle r="{1:.1f}"/><text class="mark" font-size="{1:.1f}">{2}</text>)"
          R"(<rect x="-{1:.1f}" y="{3:.1f}" width="{4:.1f}" height="3"/><text class="name" y="{5:.1f}">{0}</text></g>)",
          svg::escaped(tokens_.names[i]), radius, svg::escaped(marks_[i]), radius + 2, 2 * radius,
          -radius - 9);
    }
    return out + "</svg>";
  }

  const Trace& trace_;
  const Board& board_;
  Projection projection_;
  Register tokens_;
  Register sides_;
  std::vector<std::size_t> firstSides_;
  std::vector<std::string> marks_;  ///< What is written on each token.
  std::set<std::string> taken_;
};

}  // namespace

std::string replayOf(const Trace& trace) { return ReplayWriter(trace).write(); }

std::string replayStyles() {
  return R"(main { max-width: 1200px }
h1 { font-size: 1.4rem }
.replay { display: grid; grid-template: auto auto auto 1fr / 1fr 1fr; gap: 12px 20px; margin-bottom: 20px }
.replay h2, .controls { grid-column: 1 / -1; margin: 0 }
.controls { display: flex; gap: 8px }
.controls button { min-width: 5em; padding: 6px; border: 1px solid var(--rule); border-radius: 6px;
  background: var(--paper); color: inherit; font: inherit; cursor: pointer }
.controls input { flex: 1; min-width: 0 }
.map, .cast, .story { margin: 0; padding: 12px; border: 1px solid var(--rule); border-radius: 10px; background: var(--paper) }
.story { position: relative; height: 0; min-height: max(100%, 280px); overflow-y: auto; list-style: none; font-size: 0.9rem }
.story li { padding: 2px 8px; border-radius: 4px; white-space: pre-wrap; cursor: pointer }
.story .now { background: var(--chip); font-weight: 700 }
.story .later { color: var(--faint) }
.map { display: block; width: 100% }
.map, .controls + .cast { grid-row: span 2; align-self: start }
.controls + .cast + .story { grid-row: span 2; min-height: 60vh }
.map + .cast { max-height: 250px }
.map text { fill: var(--ink); text-anchor: middle; dominant-baseline: central }
.ground { fill: var(--ground); stroke: var(--rule) }
.terrain polygon { fill: var(--faint) }
.piece { transition: translate 0.4s }
.piece circle { fill: var(--side); stroke: var(--paper); stroke-width: 1.5 }
.piece.changed circle { stroke: var(--ink); stroke-width: 3 }
.piece rect { fill: var(--side); transform: scaleX(var(--left)); transform-box: fill-box }
.map .mark { fill: #fff; font-weight: 700; text-transform: uppercase }
.map .name { display: none; font-size: 15px; paint-order: stroke; stroke: var(--paper); stroke-width: 3 }
.map .changed .name, .piece:hover .name { display: block }
.out { opacity: 0.4 }
.cast { display: grid; max-height: 60vh; overflow-y: auto; font-size: 0.875rem }
.cast li:not([hidden]) { display: grid; grid-template-columns: 2.6em 5fr 2fr 3fr; gap: 10px; align-items: center; padding: 3px 6px; border-radius: 4px }
.cast .changed { background: var(--chip) }
.cast b { border-radius: 1em; background: var(--side); color: #fff; text-align: center; text-transform: uppercase }
.cast small { color: var(--faint) }
.cast i { height: 8px; border-radius: 4px; background: linear-gradient(90deg, var(--side) calc(100% * var(--left)), var(--track) 0) }
.cast .whole i { visibility: hidden }
@media screen and (max-width: 760px) { .replay { display: flex; flex-direction: column } .story { min-height: 240px } }
@media (prefers-reduced-motion) { .piece { transition: none } }
@media print { .controls { display: none } .story { height: auto } }
)";
}

}  // namespace oddsworth::html
