"""Every public name is a promise, so adding or changing one must be meant."""

import ast
import dataclasses
import inspect
import unittest
from importlib import resources

import oddsworth
from oddsworth import _native

ANSWER = "notes render save"
REPORT = f"{ANSWER} result outputs measures goal to_frame"
CLASSES = {
    "Model": "knobs run sweep solve tune weights compare check trace",
    "Knob": "value range",
    "Answer": ANSWER,
    "Report": REPORT,
    "Sweep": f"{ANSWER} swept results to_frame",
    "Solution": f"{REPORT} strategy points mistakes advice more_advice table",
    "Tuning": f"{REPORT} best reached targets",
    "Weights": f"{REPORT} measure unit weights",
    "Comparison": f"{ANSWER} results differences to_frame",
    "Review": f"{REPORT} expectations findings holds",
    "Trace": f"{ANSWER} knobs seed play finished events to_frame",
    "Result": "knobs method outputs measures goal endless plays seed",
    "Output": "label method mean mean_error mean_fraction sd min max per_play per_play_error unresolved "
    "bounded rows bins chance at_least at_most",
    "Row": "value p error fraction tiny",
    "Bin": "low high p error",
    "Reading": "measure value error fraction",
    "Goal": "play method value error fraction low high unresolved as_written as_written_error "
    "as_written_fraction loss",
    "Rule": "choice by when pick described margin",
    "Points": "choice by points trait when",
    "Advice": "choice by when pick options",
    "Option": "option value may_not_end",
    "Verdict": "measure verdict value error method low high line",
    "Weight": "knob start end per_step error method rate rate_error",
    "Difference": "label change error method real",
    "Finding": "kind subject at message method line",
    "Event": "kind line text",
    "Diagnostic": "message hint file line column length rolls related",
}
ERRORS = ["Error", "LimitError", "ClusterError"]
QUESTIONS = {
    "run": "cluster",
    "sweep": "vary cluster",
    "solve": "at table",
    "tune": "targets vary",
    "weights": "measure steps unit",
    "compare": "second against",
    "check": "vary",
    "trace": "play where",
}


def public(names):
    return {name for name in names if not name.startswith("_")}


class Surface(unittest.TestCase):
    def test_the_module(self) -> None:
        self.assertCountEqual(oddsworth.__all__, [*CLASSES, *ERRORS, *QUESTIONS])
        self.assertCountEqual(public(dir(oddsworth)), oddsworth.__all__)

    def test_the_classes(self) -> None:
        for name, members in CLASSES.items():
            kind = getattr(oddsworth, name)
            fields = [each.name for each in dataclasses.fields(kind)] if name != "Model" else []
            self.assertEqual(public([*dir(kind), *fields]), set(members.split()), name)

    def test_the_questions(self) -> None:
        for name, parameters in QUESTIONS.items():
            for owner, first in ((oddsworth, "source"), (oddsworth.Model, "self")):
                signature = inspect.signature(getattr(owner, name))
                self.assertEqual(list(signature.parameters), [first, *parameters.split(), "keywords"])

    def test_the_stub_names_what_the_native_module_has(self) -> None:
        stub = ast.parse(resources.files("oddsworth").joinpath("_native.pyi").read_text())
        classes = [node for node in stub.body if isinstance(node, ast.ClassDef)]
        self.assertEqual(public(dir(_native)), {"version", "build", *(each.name for each in classes)})
        for each in classes:
            self.assertEqual(public(dir(getattr(_native, each.name))), public(m.name for m in each.body))
