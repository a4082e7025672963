"""Each question, asked as a notebook would ask it."""

import base64
import copy
import dataclasses
import enum
import json
import os
import pickle
import re
import signal
import threading
import time
from fractions import Fraction
from unittest import mock
from xml.etree import ElementTree

import numpy
import pandas

import oddsworth
from harness.program import ProgramTest
from oddsworth import _answers, _model
from oddsworth._work import see_through

ATTACK = """knob ac = 14 in 12..16
knob bonus = 2 in 0..4
output d20 + bonus >= ac as "hit"
"""
KINDS = """enum Armor { Mail, Plate }
knob n = 1; knob r = 0.5; knob b = false; knob t = "x"; knob e = Mail; knob w = dice(d4)
output n"""
STICK = """let first = d6
let again = choose(name: "again", default: false)
let total = if again { d6 } else { first }
maximize total
output total as "total"
"""
SHEET = """struct M { name: Text, hp: Int = 7, rating: Real, tags: [Text] }
for m in load(M, "m.csv") { output (m.hp, m.rating, m.tags) as "{m.name}" }"""
# Compiling it takes a good part of a second, and far more than 20 MB.
LONG = "var t = 0\n" + "if d6 > 3 { t += d4 }\n" * 40_000
ENDLESS = {"method": "simulate", "plays": 10**13}


class Questions(ProgramTest):
    def test_run(self) -> None:
        output = oddsworth.run("4d6kh3", fractions=True).outputs[0]
        self.assertEqual(output.mean_fraction, Fraction(15869, 1296))
        self.assertEqual(output.chance(18), Fraction(21, 1296))
        self.assertEqual(output.at_least(17), Fraction(75, 1296))
        self.assertEqual(output.at_most(2), 0)
        self.assertEqual((output.method, output.min, output.max), ("exact", 3, 18))
        with self.assertRaises(dataclasses.FrozenInstanceError):
            output.mean = 0

    def test_the_mean_of_a_bool_is_its_chance_to_the_bit(self) -> None:
        rules = "knob n = 1 in 1..30; output d20 + d10 > n; output d20 >= n; if d3 > 1 { output 3d7 > n }"
        for keywords in ({}, {"fractions": True}, {"method": "simulate", "plays": 777}):
            for result in oddsworth.sweep(rules, **keywords):
                for output in result.outputs:
                    self.assertEqual(output.mean, sum(row.p for row in output.rows if row.value))

    def test_reals_are_compared_as_the_rules_compare_them(self) -> None:
        for rules in ("0.1 * d6", "d6 / 10", "0.7 - 0.1 * d6"):
            output = oddsworth.run(rules).outputs[0]
            for bound in (0.3, Fraction(3, 10), numpy.float64(0.3)):
                found = [output.chance(bound), output.at_most(bound), output.at_least(bound)]
                numpy.testing.assert_allclose(found, [1 / 6, 3 / 6, 4 / 6])
            self.assertEqual(output.at_least(float("inf")), 0)
        self.assertEqual(oddsworth.run("10000000000000000 + d2").outputs[0].chance(10**16 + 1), 0.5)

    def test_none_is_neither_above_nor_below_a_number(self) -> None:
        output = oddsworth.run("d{none, none, 1, 2}").outputs[0]
        self.assertEqual([output.chance(None), output.at_least(1), output.at_most(1)], [0.5, 0.5, 0.25])

    def test_fractions_too_long_for_int(self) -> None:
        rules = "var all = true; for i in 1..2200 { all = all and d100 == 1 }; output all"
        self.assertEqual(oddsworth.run(rules, fractions=True).outputs[0].chance(True), Fraction(1, 100**2200))

    def test_a_simulation_says_so(self) -> None:
        report = oddsworth.run("normal(0, 1) * d6", plays=10_000, seed=7)
        output = report.outputs[0]
        self.assertEqual((report.result.plays, report.result.seed, output.method), (10_000, 7, "simulate"))
        self.assertGreater(output.mean_error, 0)
        self.assertAlmostEqual(report.to_frame().p.sum(), 1)
        self.assertIn("was simulated", repr(report))
        self.assertRaisesRegex(oddsworth.Error, "too many values", output.at_least, 1)

    def test_sweep(self) -> None:
        swept = oddsworth.sweep(ATTACK, ac=range(12, 17, 2), bonus=numpy.array([0, 4]))
        self.assertEqual(swept.swept, ("ac", "bonus"))
        frame = swept.to_frame()
        self.assertEqual(list(frame.columns), ["ac", "bonus", "hit", "method"])
        self.assertEqual(list(frame.ac), [12, 12, 14, 14, 16, 16])
        numpy.testing.assert_allclose(frame.hit, (21 - frame.ac + frame.bonus) / 20)
        self.assertEqual(list(frame.hit), [result["hit"].mean for result in swept])
        self.assertEqual(len(oddsworth.sweep(ATTACK)), 25)
        self.assertEqual(oddsworth.sweep(ATTACK, "ac", bonus=1)[-1].knobs, {"ac": 16, "bonus": 1})
        exact = oddsworth.sweep(ATTACK, {"ac": "13..14"}, fractions=True).to_frame()
        self.assertEqual(list(exact["hit (fraction)"]), [Fraction(1, 2), Fraction(9, 20)])

    def test_a_sweep_lists_what_it_skipped(self) -> None:
        swept = oddsworth.sweep(ATTACK + 'assert ac != 13, "unlucky"', ac=[12, 13, 14])
        self.assertEqual(list(swept.to_frame().ac), [12, 14])
        (skipped,) = swept.skipped
        self.assertEqual((skipped.knobs, skipped.why.message), ({"ac": 13}, "unlucky"))

    def test_solve(self) -> None:
        solved = oddsworth.solve(STICK, table=True)
        self.assertAlmostEqual(solved.goal.value, 4.25)
        self.assertAlmostEqual(solved.goal.loss[0], 0.75)
        (followed,) = solved.strategy_loss
        self.assertEqual((round(followed.loss, 9), round(followed.gain, 9), followed.exact), (0, 0.75, True))
        self.assertEqual(set(solved.to_frame().pick), {True, False})
        self.assertEqual(len(solved.table.splitlines()), 7)
        (advice,) = oddsworth.solve(STICK, at="first == 2").advice
        self.assertEqual([(o.option, round(o.value, 9)) for o in advice.options], [(True, 3.5), (False, 2)])

    def test_balance(self) -> None:
        model = oddsworth.Model(ATTACK)
        for target in (0.55, "55%", (0.53, 0.57), Fraction(11, 20)):
            self.assertEqual(model.tune({"hit": target}, "ac").best, {"ac": 12})
        self.assertFalse(model.tune({"hit": (0.9, None)}, ac=[13, 14]).reached)
        weights = model.weights("hit", steps={"ac": 2}).to_frame().set_index("knob")
        self.assertEqual((weights.start["ac"], weights.end["ac"]), (14, 16))
        self.assertAlmostEqual(model.compare(against={"ac": 16}).differences[0].change, -0.1)
        self.assertAlmostEqual(oddsworth.compare("2d6", oddsworth.Model("d12")).differences[0].change, -0.5)
        review = oddsworth.check(ATTACK + 'knob idle = 1 in 1..3\nexpect "hit" in 90%..100%')
        self.assertFalse(review.holds)
        self.assertIn(("dead-knob", "idle"), [(each.kind, each.subject) for each in review.findings])
        self.assertTrue(model.check().holds)

    def test_trace(self) -> None:
        found = oddsworth.trace(ATTACK, where="hit", ac=22)
        self.assertIn("20", found.events[0].text)
        self.assertEqual(found.events, oddsworth.trace(ATTACK, found.play, ac=22).events)

    def test_a_story_and_a_verdict(self) -> None:
        rules = 'log "off"; draw_token("a", hp: 2); output d6 > 1 as "it hits"; verdict(["it hits"])'
        found = oddsworth.trace(rules, story=True)
        self.assertEqual(([each.text for each in found.events], found.tokens[0].hp), (["off"], 2))
        self.assertEqual(oddsworth.run(rules).verdict, "Usually, it hits (83.33%).")
        self.assertNotIn("Usually", oddsworth.run(rules).render(detail=True))

    def test_rate(self) -> None:
        found = oddsworth.rate('knob x = "2" in ["2", "4", "0"]; assert x != "0", "no"; d(x.to_int())')
        self.assertEqual([(row.name, row.rating) for row in found.ratings], [("4", 2.5), ("2", 1.5)])
        self.assertEqual(found.unrated[0].why.message, "no")

    def test_other_notations(self) -> None:
        self.assertAlmostEqual(oddsworth.Model("2d6>5", dialect="roll20").run().outputs[0].mean, 2 / 3)
        self.assertAlmostEqual(oddsworth.run("output [highest 1 of 2d2]").outputs[0].mean, 1.75)


class Knobs(ProgramTest):
    def test_they_are_listed(self) -> None:
        self.assertEqual(oddsworth.Model(ATTACK).knobs["ac"], oddsworth.Knob(14, (12, 13, 14, 15, 16)))

    def test_values_arrive_unchanged(self) -> None:
        model = oddsworth.Model(KINDS)
        texts = ["", " a ", "a,b", '"q"', "[x]", "1..3", "é=ß", "--set"]
        cases = {"n": [-3, 2**62], "r": [-1e-7, 0.1 + 0.2, 1e22], "b": [True, False], "t": texts}
        for knob, values in cases.items():
            self.assertEqual([model.run(**{knob: each}).result.knobs[knob] for each in values], values)
            self.assertEqual([each.knobs[knob] for each in model.sweep(**{knob: values})], values)
        plate = enum.Enum("Armor", "Mail Plate").Plate
        knobs = model.run(n=numpy.int8(4), r=Fraction(1, 4), b=numpy.True_, e=plate, w="2d6").result.knobs
        self.assertEqual(knobs, {"n": 4, "r": 0.25, "b": True, "t": "x", "e": "Plate", "w": "2d6"})
        self.assertRaisesRegex(oddsworth.Error, "quotes", model.sweep, t=['6" gun', 'and 2"'])
        self.assertRaisesRegex(oddsworth.Error, "no values", model.sweep, n=range(0))
        self.assertRaisesRegex(TypeError, "`n` takes one", model.run, n=[1, 2])
        self.assertRaisesRegex(TypeError, "`n` takes one", model.run, n=None)

    def test_one_named_like_an_option_is_never_guessed_at(self) -> None:
        model = oddsworth.Model("knob seed = 1; knob source = 0; knob self = 0; output seed + source + self")
        self.assertRaisesRegex(oddsworth.Error, "both an option and a knob", model.run, seed=5)
        result = oddsworth.run(model, knobs={"seed": 5}, seed=9, source=1, self=1, method="simulate").result
        self.assertEqual((result.outputs[0].mean, result.seed), (7, 9))

    def test_slips(self) -> None:
        self.assertRaisesRegex(oddsworth.Error, "did you mean `bonus`", oddsworth.run, ATTACK, bonsu=1)
        self.assertRaisesRegex(oddsworth.Error, "did you mean `fractions`", oddsworth.run, ATTACK, fraction=1)
        self.assertRaisesRegex(oddsworth.Error, "goes to `Model`", oddsworth.run, ATTACK, dialect="roll20")


class Tables(ProgramTest):
    def rows_of(self, data) -> dict:
        return {each.label: each.rows[0].value for each in oddsworth.Model(SHEET, data=data).run().outputs}

    def test_frames_records_and_files(self) -> None:
        wanted = {"Ogre, é": (59, 1.25, ("big", "a;b")), "Rat": (7, 0.1 + 0.2, ())}
        columns = {"Name": list(wanted), "HP": [59, None], "rating": [1.25, 0.1 + 0.2]}
        frame = pandas.DataFrame({**columns, "tags": [numpy.array(["big", "a;b"]), []]})
        for table in (frame, frame.set_index("Name"), frame.convert_dtypes(), frame.to_dict("records")):
            self.assertEqual(self.rows_of({"m.csv": table}), wanted)
            self.assertEqual(self.rows_of(table), wanted)
        path = self.save("mine.csv", "name,rating,tags\nImp,2,red\n")
        self.assertEqual(self.rows_of(path), {"Imp": (7, 2, ("red",))})

    def test_sheets_are_joined_and_their_cells_are_knobs(self) -> None:
        rules = 'struct M { name: Text, hp: Int }; output load(M, "m.csv").map(m => m.hp).sum() as "hp"'
        sheets = [self.save("mine.csv", "name,hp\nImp,2\n"), [{"name": "Rat", "hp": 3}]]
        more = pandas.DataFrame({"name": ["Bat"], "Health": [4]})
        model = oddsworth.Model(rules, data=sheets, add_data=more, columns={"hp": "Health"})
        self.assertEqual(pickle.loads(pickle.dumps(model)).run(knobs={"imp.hp": 10})["hp"].mean, 17)
        swept = model.sweep({"bat.hp": range(1, 9)}, sort="hp", top=2, where={"hp": (None, 11)})
        self.assertEqual([each.knobs["bat.hp"] for each in swept], [6, 5])

    def test_a_list_is_a_knob_and_a_curve_a_target(self) -> None:
        model = oddsworth.Model('knob faces = [1, 2] in 1..3; output d(faces) as "roll"')
        self.assertEqual(model.knobs["faces"].value, (1, 2))
        self.assertEqual(model.run(faces=[4, 6])["roll"].mean, 5)
        self.assertEqual(len(model.sweep(faces=[[1], [2, 3]])), 2)
        self.assertEqual(model.tune({"roll": "max"}).best, {"faces": (3, 3)})
        self.assertEqual(model.tune({"roll": {1: 0.5, 3: 0.5}}).best, {"faces": (1, 3)})

    def test_a_bad_cell_is_named(self) -> None:
        frame = pandas.DataFrame({"name": ["Imp"], "hp": ["lots"], "rating": [1], "tags": [[]]})
        self.assertRaisesRegex(oddsworth.Error, "lots", self.rows_of, frame)

    def test_a_pickled_model_needs_no_files(self) -> None:
        files = [self.save("m.csv", "name,rating,tags\nImp,2,red\n"), self.save("part.odds", "let gift = 3")]
        model = oddsworth.Model(self.save("main.odds", f'use "part.odds"\n{SHEET}\noutput gift'))
        saved = pickle.dumps(model)
        for file in files:
            file.unlink()
        self.assertEqual(pickle.loads(saved).run(), model.run())


class Answers(ProgramTest):
    def test_they_are_what_the_program_prints(self) -> None:
        report = oddsworth.run(ATTACK, ac=15)
        for format in ("text", "json", "csv", "markdown", "svg"):
            printed = self.call(ATTACK, "--set", "ac=15", "--format", format, "--width", "80").stdout
            self.assertEqual(report.render(format), printed)
        report.save(self.folder / "out.JSON")
        self.assertEqual(
            json.loads((self.folder / "out.JSON").read_text()), self.report(ATTACK, "--set", "ac=15")
        )

    def test_each_is_a_chart_a_frame_and_a_pickle(self) -> None:
        model = oddsworth.Model(ATTACK + 'output d2 as "<b>"')
        answers = [model.run(), model.sweep(), model.tune({"hit": 0.5}), model.weights(), model.check()]
        for answer in [*answers, model.trace(), model.compare(against={"ac": 1}), oddsworth.solve(STICK)]:
            with self.subTest(type(answer).__name__):
                page = answer._repr_html_()
                self.assertNotIn("<b>", page)
                picture = base64.b64decode(re.search(r'base64,([^"]*)', page)[1])
                self.assertTrue(ElementTree.fromstring(picture).tag.endswith("svg"))
                self.assertIsInstance(answer.to_frame(), pandas.DataFrame)
                for twin in (pickle.loads(pickle.dumps(answer)), copy.deepcopy(answer)):
                    self.assertEqual((twin, repr(twin), twin._repr_html_()), (answer, repr(answer), page))


class Errors(ProgramTest):
    def test_one_carries_its_place_through_a_pickle(self) -> None:
        path = self.save("broken.odds", "let damage = d6\noutput damge")
        with self.assertRaises(oddsworth.Error) as caught:
            oddsworth.Model(path)
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.file, error.line, error.column), (str(path), 2, 8))
        self.assertIn("damage", error.hint)
        self.assertEqual(
            (str(error), error.diagnostics), (str(caught.exception), caught.exception.diagnostics)
        )

    def test_a_fault_in_play_has_its_rolls(self) -> None:
        with self.assertRaises(oddsworth.Error) as caught:
            oddsworth.run("6 / (d6 - 1)")
        self.assertIn("1", caught.exception.diagnostics[0].rolls[0])

    def test_advice_is_worded_for_python(self) -> None:
        self.assertRaisesRegex(
            oddsworth.LimitError, "`time_limit=`", oddsworth.run, "d6", time_limit=0.05, **ENDLESS
        )
        self.assertRaisesRegex(
            oddsworth.LimitError, "without `fractions=True`", oddsworth.run, "normal(0, 1)", fractions=True
        )

    def test_codes_and_remedies(self) -> None:
        with self.assertRaises(oddsworth.Error) as caught:
            oddsworth.sweep("knob n = 1; output n", vary="n")
        self.assertEqual(caught.exception.code, "bad-option")
        self.assertIn('as in `vary={"n": "1..5"}` or', caught.exception.hint)
        self.assertIn(caught.exception.hint, str(caught.exception))
        remedy = caught.exception.diagnostics[0].remedies[0]
        self.assertEqual((remedy.option, remedy.name, remedy.value), ("vary", "n", "1..5"))
        wanted = "`plays=` needs a whole number.*\n.*`plays=100000`"
        self.assertRaisesRegex(oddsworth.Error, wanted, oddsworth.run, "d6", plays="lots")

    def test_a_designers_hint_is_left_as_it_is(self) -> None:
        rules = 'assert d2 == 1, "no", "try `--plays 5`"; output 1'
        self.assertRaisesRegex(oddsworth.Error, "try `--plays 5`", oddsworth.run, rules)

    def test_limits_hold_while_the_rules_are_read(self) -> None:
        # Past the limits, the fault on the last line would be found instead.
        rules = LONG + "output missing"
        for ask in (oddsworth.Model, oddsworth.run, oddsworth.Model("d6").compare):
            self.assertRaisesRegex(oddsworth.LimitError, "time limit", ask, rules, time_limit=0.01)
            self.assertRaisesRegex(oddsworth.LimitError, "memory", ask, rules, memory_limit="20M")

    def test_limits_hold_when_a_model_is_unpickled(self) -> None:
        source, packed, originals = oddsworth.Model(LONG + "output 1", memory_limit="1G").__getstate__()
        # No model can be made under a limit that it breaks, so the limit is lowered afterwards.
        tighter = packed.replace(b" %x " % (1 << 30), b" %x " % (20 << 20))
        blank = oddsworth.Model.__new__(oddsworth.Model)
        self.assertRaisesRegex(
            oddsworth.LimitError, "memory", blank.__setstate__, (source, tighter, originals)
        )

    def test_a_missing_path_is_not_rules(self) -> None:
        self.assertRaisesRegex(oddsworth.Error, "no file", oddsworth.run, self.folder / "d6")


class Threads(ProgramTest):
    def test_an_answer_is_never_saved_over_rules_or_their_tables(self) -> None:
        table = "name,rating,tags\nImp,2,red\n"
        files = {"m.csv": table, "mine.csv": table, "rules.txt": SHEET, "other.txt": ATTACK}
        paths = {name: self.save(name, text) for name, text in files.items()}
        model = oddsworth.Model(paths["rules.txt"], data=paths["mine.csv"])
        for answer in [model.run(), pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(model)).run()))]:
            for name, path in paths.items():
                self.assertRaisesRegex(oddsworth.Error, "will not be written over", answer.save, path)
                self.assertEqual(path.read_text(), files[name])
            old = self.save("odds.csv", "old")
            answer.save(old)
            self.assertEqual(old.read_text(), answer.render("csv"))
        self.assertCountEqual(os.listdir(self.folder), [*files, "odds.csv"])

    def test_ctrl_c_stops_a_long_page(self) -> None:
        def interrupt() -> None:
            raise KeyboardInterrupt

        # One long label is written in every row.
        report = oddsworth.run(f'output d20000 as "{"x" * 100_000}"')
        with (
            mock.patch.object(
                _answers, "see_through", wraps=lambda work: see_through(work, check=interrupt)
            ) as spy,
            self.assertRaises(KeyboardInterrupt),
        ):
            report.render("csv")
        self.assertRaisesRegex(oddsworth.Error, "interrupted", spy.call_args.args[0].finish)

    def test_other_threads_run_and_ctrl_c_stops_the_engine(self) -> None:
        def engines() -> int:
            return len(os.listdir("/proc/self/task"))

        def interrupt_once_begun() -> None:
            while engines() < before + 3:
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        before = engines()
        other = threading.Thread(target=interrupt_once_begun)
        other.start()
        self.assertRaises(KeyboardInterrupt, oddsworth.run, "d6", time_limit=300, **ENDLESS)
        other.join()
        time.sleep(0.1)
        self.assertLessEqual(engines(), before)

    def test_ctrl_c_stops_the_compiler(self) -> None:
        def interrupt() -> None:
            raise KeyboardInterrupt

        with (
            mock.patch.object(
                _model, "see_through", wraps=lambda work: see_through(work, check=interrupt)
            ) as spy,
            self.assertRaises(KeyboardInterrupt),
        ):
            oddsworth.Model(LONG + "output t")
        self.assertRaisesRegex(oddsworth.Error, "interrupted", spy.call_args.args[0].finish)
