"""Rules that ran in one release give the same answers in every later one.

In `models`, each `output` is followed by `#=` and its only value as JSON, or by `#= mean` and its mean.
"""

import json
import re
from fractions import Fraction
from pathlib import Path
from typing import Any

from harness.program import ROOT, ProgramTest

MODELS = sorted((Path(__file__).parent / "models").glob("*.odds"))
KEYWORDS = """and as assert break continue else enum expect false fn for if in inout knob let log loop match
maximize minimize not or output return struct true use var while"""
RESERVED = KEYWORDS.split()
# A knob cannot share its name with another, so a new one could clash with a designer's.
MODULE_KNOBS = {
    "battle": "",
    "burden": "",
    "roster": "",
    "stat_blocks": "",
    "fallout": "splash_damage shotgun_falloff aiming called_shots leader_checks dousing "
    "poison_counts_in_tactics poison_as_programmed",
    "fifth_edition": "first_side_edge area_targets foes_gang_up leave_out_unplayed",
    "normal_curve": "curve sigma absolute_sigma success_k success_c effect_k effect_c",
    "one_side_rolls": "advantage automatic_results edges death_spiral constitution_offset doubling "
    "other_burdens effects_die criticals cost_of_failure numbers aid delayed_effects without",
}
BATTLE_KIT = """read_roster(fight names) muster(roster hit_points arena) initiative(score ties)
play_rounds(order take_turn most_rounds) play_phases(i phases play) play_by_clock(cycles act) call_off(reason)
is_present(i) is_enemy(i j) is_friend(i j) enemies(i) friends(i) distance(i j) range_band(distance limits)
advance(i goal speed) close_on(i j speed) splash(centre step rings hit) endangers_friend(i centre radius)
pick_target(i rank) pick_weapon(i options name_of rank) has_ammo(i weapon) spend_ammo(i weapon)
hurt(i amount by) heal(i amount) afflict(i effect) tick_effects(i tick) review_morale(i holds) flee(i)
muster_kinds(roster kinds arena) play_turns(take_turn order most_rounds when_down) everyone() members(side)
weakest_enemy(i) strongest_enemy(i) nearest_enemy(i) first_enemy(i) random_enemy(i) weakest_friend(i) kill(i)
spend(i what amount) declare_winners() read_day(day names) play_day(plan kinds play_fight rest arena)
run_away(i speed) report() report_without_flight() has_won(side)"""


def prelude_names() -> set[str]:
    text = "".join(path.read_text("utf-8") for path in (ROOT / "library" / "prelude").iterdir())
    return {*re.findall(r"^(?:#:|fn) (\w+)", text, re.MULTILINE)}


BUILT_IN = sorted(name for name in prelude_names() - set(RESERVED) if not name.startswith("_"))


def rounded(value: Any) -> Any:
    """Also keeps `true` apart from 1."""
    if isinstance(value, list):
        return [rounded(item) for item in value]
    if isinstance(value, dict):
        return {name: rounded(item) for name, item in value.items()}
    return (value,) if isinstance(value, bool | str) else round(value, 10)


class Language(ProgramTest):
    def test_the_frozen_models_keep_their_answers(self) -> None:
        self.assertTrue(MODELS)
        for model in MODELS:
            answers = re.findall(r"^(.*output .*) #= (mean )?(.*)$", model.read_text("utf-8"), re.MULTILINE)
            outputs = self.report(str(model), "--method=exact")["results"][0]["outputs"]
            for (line, is_mean, answer), output in zip(answers, outputs, strict=True):
                with self.subTest(line):
                    if is_mean:
                        self.assertAlmostEqual(output["mean"], float(Fraction(answer)), delta=1e-9)
                    else:
                        values = [row["value"] for row in output["rows"]]
                        self.assertEqual(rounded(values), rounded([json.loads(answer)]))

    def test_every_keyword_and_built_in_function_is_in_a_frozen_model(self) -> None:
        text = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("*/*.odds"))
        code = re.sub("#.*", "", text)
        self.assertEqual(set(RESERVED) - set(re.findall(r"\w+", code)), set())
        self.assertEqual(set(BUILT_IN) - set(re.findall(r"(\w+)\(", code)), set())

    def test_no_other_word_of_the_compilers_is_reserved(self) -> None:
        sources = "".join(path.read_text("utf-8") for path in (ROOT / "src/language/syntax").glob("*.?pp"))
        words = set(re.findall(r'"([a-z]{2,})"', sources))
        self.assertLessEqual(set(RESERVED), words)
        names = sorted((words | {*BUILT_IN, "step", "goal", "median", "default"}) - set(RESERVED))
        rules = "".join(f"let {name} = 1\n" for name in names) + "output " + " + ".join(names)
        self.assertEqual(self.outputs(f'{rules} as "n"')["n"]["mean"], len(names))

    def test_a_designers_function_hides_a_built_in_one(self) -> None:
        """So a later release can add any function. Dice and the library go on using their own."""
        names = [name for name in BUILT_IN if name != "common"]
        rules = "".join(f"fn {name}(x) {{ x }}\n" for name in names)
        rules += f'output {" + ".join(f"{name}(1)" for name in names)} as "own"\n'
        outputs = self.outputs(rules + 'output 4d6kh3 + d6! + 2d6r1 + common(1d1, 1d1) as "dice"')
        self.assertEqual(outputs["own"]["mean"], len(names))
        self.assertAlmostEqual(outputs["dice"]["mean"], 15869 / 1296 + 4.2 + 8 + 1)

    def test_a_designers_type_hides_a_built_in_one(self) -> None:
        rules = "struct Dice { n: Int }; enum Text { A }; fn f(x: Dice, y: Text) { x.n }; f(Dice(n: 2), A)"
        self.assertEqual(self.report(rules)["results"][0]["outputs"][0]["mean"], 2)

    def test_a_designers_file_hides_a_bundled_module_however_far_off_it_is(self) -> None:
        """So a later release can add any name to a module."""
        self.save("mine.odds", "fn distance(i, j) { 1 }\nlet unlimited = 2\nenum Mood { Calm, Fled }")
        self.save("between.odds", 'use "mine.odds"')
        for used in ("mine.odds", "between.odds"):
            rules = (
                f'use battle\nuse "{used}"\noutput distance(0, 0) + unlimited + Mood.index_of(Fled) as "n"'
            )
            self.assertEqual(self.outputs(str(self.save("rules.odds", rules)))["n"]["mean"], 5)

    def test_the_preludes_helpers_cannot_be_called(self) -> None:
        for name in ("_faces", "_fail"):
            self.assertIn(f"there is no function called `{name}`", self.complaint(f"output {name}(6)"))

    def test_modules_keep_their_knobs_and_gain_none(self) -> None:
        for module, knobs in MODULE_KNOBS.items():
            found = self.report(f"use {module}; output 1")["results"][0]["knobs"]
            self.assertCountEqual(found, knobs.split(), module)

    def test_a_copy_of_the_first_fifth_edition_example_opens(self) -> None:
        self.save(
            "foes.csv", "name,armor class,hit points,attack bonus,damage\nogre,11,59,99,5\nrat,10,1,0,1\n"
        )
        rules = """use fifth_edition
            deploy(encounter("ogre vs rat", load(Monster, "foes.csv")))
            play_rounds(roll_initiative(), i => take_turn(i, no_modifier, no_reaction))
            report_without_flight()
            report_left_out()"""
        outputs = self.outputs(str(self.save("fight.odds", rules)), "--method=simulate", "--plays=100")
        self.assertEqual(outputs["side 1 wins"]["mean"], 1)

    def test_the_battle_kit_keeps_its_functions_and_their_parameters(self) -> None:
        parts = [*sorted((ROOT / "library").glob("battle*.odds")), ROOT / "library/combatants.odds"]
        text = "".join(path.read_text("utf-8") for path in [*parts, ROOT / "library/roster.odds"])
        # Of two functions that share a name, the later is the one that is promised.
        declared = dict(re.findall(r"^fn (\w+)\((.*?)\) (?:\{|->)", text, re.MULTILINE))
        for name, promised in re.findall(r"(\w+)\((.*?)\)", BATTLE_KIT):
            parameters = re.findall(r"(?:^|, )(\w+)([^,]*)", declared[name])
            count = len(promised.split())
            self.assertEqual([each for each, _ in parameters[:count]], promised.split(), name)
            self.assertTrue(all("=" in rest for _, rest in parameters[count:]), name)
