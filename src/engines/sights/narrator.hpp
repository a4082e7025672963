#pragma once

// Tells a traced play as one player saw it, or says of each event who saw it. A `See` would change the
// program that a strategy is found for. So this adds only `Show`s, which every engine carries along as it
// does a `log`: each is a cue that hands the arguments of a `See` to the recorder.

#include <optional>

#include "engines/sights/words.hpp"
#include "oddsworth/result.hpp"

namespace oddsworth::sights {

class Narrator {
 public:
  struct Line {
    Event::Kind kind;
    Span span;
    std::string text;
  };
  using Lines = std::vector<Line>;

  /// Takes the compiler's program. With no viewer, it tells everything.
  Narrator(ir::Program program, std::optional<Slot> viewer);

  /// The rules to play. They roll the same dice as those that were given.
  const ir::Program& program() const { return program_; }
  std::optional<Slot> viewer() const { return viewer_; }
  /// The last player who has been named in the play so far, or 0.
  Slot lastPlayer() const { return lastPlayer_; }

  /// Each takes what the play has just recorded, and gives what there is to tell at that point.
  Lines cue(std::size_t number, Span span, const List& arguments);
  Lines event(Line line);

 private:
  struct Cue {
    enum class For : std::uint8_t {
      Sighting,
      Offer,  ///< Its arguments are those of a `Choose`, and its type is that of an option.
      Hush,   ///< Nobody sees anything until the `Resume`.
      Resume
    };
    For purpose = For::Sighting;
    Place place;
  };
  class CueWriter;

  Lines sight(const Place& place, Span span, const Slot* given);
  Line offer(const Place& place, Span span, const List& options) const;
  Lines tellViewer(const std::vector<News>& news);

  ir::Program program_;
  std::optional<Slot> viewer_;
  std::vector<Cue> cues_;
  Scopes scopes_;
  std::vector<std::optional<Line>> untold_;  // By the number of each sighting, for the viewer.
  std::string remark_;                       // For the next event, with no viewer.
  int hushes_ = 0;
  Slot lastPlayer_ = 0;
};

}  // namespace oddsworth::sights
