"""The odds of a tabletop game's rules.

>>> import oddsworth
>>> round(oddsworth.run("4d6kh3").outputs[0].mean, 2)
12.24

`Model` compiles rules once for many questions. Each function here asks one question of a source.
"""

from oddsworth import _native
from oddsworth._answers import (
    Answer,
    Comparison,
    Playtest,
    Report,
    Review,
    Solution,
    Sweep,
    Trace,
    Tuning,
    Weights,
)
from oddsworth._errors import ClusterError, Diagnostic, Error, LimitError, Remedy
from oddsworth._game import Game, Outlook, Turn
from oddsworth._model import (
    Knob,
    Model,
    check,
    compare,
    play,
    playtest,
    run,
    solve,
    sweep,
    trace,
    tune,
    weights,
)
from oddsworth._records import (
    Advice,
    Bin,
    Difference,
    Event,
    Finding,
    Goal,
    Length,
    Loss,
    Mix,
    Option,
    OptionUse,
    Output,
    Pick,
    Player,
    Points,
    Reading,
    Replay,
    Result,
    Row,
    Rule,
    Sampled,
    Skill,
    Skipped,
    Study,
    Tension,
    Token,
    Verdict,
    Weight,
)

__version__ = _native.version

__all__ = [
    "Advice",
    "Answer",
    "Bin",
    "ClusterError",
    "Comparison",
    "Diagnostic",
    "Difference",
    "Error",
    "Event",
    "Finding",
    "Game",
    "Goal",
    "Knob",
    "Length",
    "LimitError",
    "Loss",
    "Mix",
    "Model",
    "Option",
    "OptionUse",
    "Outlook",
    "Output",
    "Pick",
    "Player",
    "Playtest",
    "Points",
    "Reading",
    "Remedy",
    "Replay",
    "Report",
    "Result",
    "Review",
    "Row",
    "Rule",
    "Sampled",
    "Skill",
    "Skipped",
    "Solution",
    "Study",
    "Sweep",
    "Tension",
    "Token",
    "Trace",
    "Tuning",
    "Turn",
    "Verdict",
    "Weight",
    "Weights",
    "check",
    "compare",
    "play",
    "playtest",
    "run",
    "solve",
    "sweep",
    "trace",
    "tune",
    "weights",
]

# Tracebacks and pickles then use the names that are promised, and not the private modules'.
for _name in __all__:
    globals()[_name].__module__ = __name__
