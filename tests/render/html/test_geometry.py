"""Each mark stands where its number says."""

import csv
import itertools
from collections import Counter
from statistics import NormalDist

from harness.program import chance_of, outputs_of
from render.html.pictures import SVG, PictureTest, at, parts, shapes, words

HIT = """
knob ac = 12 in 8..18
knob bonus = 3 in 0..6
let hit = d20 + bonus >= ac
output hit
output (if hit { d8 + bonus } else { 0 }) as "damage"
"""
SAMPLED = ["--method", "simulate", "--plays", "2000"]


def odds(count: int, sides: int) -> list[tuple[float, float]]:
    sums = Counter(map(sum, itertools.product(range(1, sides + 1), repeat=count)))
    return [(total, ways / sides**count) for total, ways in sorted(sums.items())]


def hits(ac: int, bonus: int = 3) -> float:
    return min(1, (21 + bonus - ac) / 20)


class Distributions(PictureTest):
    def test_columns_are_as_tall_as_their_chances(self) -> None:
        self.assert_near(self.chart("3d6").columns(), odds(3, 6))
        self.assert_near(self.chart("2d6 * -50").columns(), [(-50 * x, p) for x, p in reversed(odds(2, 6))])
        self.assert_near(self.chart("2d6 * 0.1").columns(), [(x / 10, p) for x, p in odds(2, 6)])

    def test_running_totals(self) -> None:
        each = odds(3, 6)
        at_least = [(x, sum(p for y, p in each if y >= x)) for x, _ in each]
        at_most = [(x, sum(p for y, p in each if y <= x)) for x, _ in each]
        self.assert_near(self.chart("3d6", "--view", "at-least").columns(), at_least)
        self.assert_near(self.chart("3d6", "--view", "at-most").columns(), at_most)
        sevenths = self.chart("3d6 / 7.0", "--view", "at-least").columns()
        self.assert_near(sevenths, [(x / 7, p) for x, p in at_least])

    def test_the_mean_is_marked(self) -> None:
        chart = self.chart("4d6kh3")
        mark = shapes(parts(chart.group, "marker")[0], "line")[0]
        self.assertAlmostEqual(chart.ruler("across")(at(mark, "x1")), 15869 / 1296, places=2)

    def test_a_huge_output_is_drawn_in_even_ranges(self) -> None:
        columns = self.chart("d100000").columns()
        self.assert_near(columns, [(2000 * i + 1000.5, 0.02) for i in range(50)])

    def test_a_long_running_total_keeps_its_shape(self) -> None:
        for view, wanted in [("at-most", lambda x: x / 1e5), ("at-least", lambda x: 1 - x / 1e5)]:
            (curve,) = self.chart("d100000", "--view", view).curves()
            self.assertLess(len(curve), 4000)
            self.assert_near([curve[0], curve[-1]], [(1, wanted(0)), (1e5, wanted(1e5))])
            self.assert_near(curve, [(x, wanted(x)) for x, _ in curve])

    def test_a_tail_that_is_cut_is_owned_up_to(self) -> None:
        rules = "var n = 1; while d6 > 1 { n += 1 }; output n"
        last = round(self.chart(rules).columns()[-1][0])
        (caption,) = (text for text in words(self.picture(rules)) if text.startswith("Beyond"))
        self.assertAlmostEqual(float(caption.split()[-1].rstrip("%.")), 100 * (5 / 6) ** last, delta=1e-3)

    def test_a_continuous_output_follows_its_law(self) -> None:
        rules = ["normal(10, 2)", "--method", "simulate", "--plays", "200000"]
        below = NormalDist(10, 2).cdf
        columns = self.chart(*rules).columns()
        half = min(b[0] - a[0] for a, b in itertools.pairwise(columns)) / 2
        self.assert_near(columns, [(x, below(x + half) - below(x - half)) for x, _ in columns], 0.05)
        (curve,) = self.chart(*rules, "--view", "at-least").curves()
        self.assert_near(curve, [(x, 1 - below(x)) for x, _ in curve], 0.005)

    def test_a_likely_value_stands_apart_from_the_ranges(self) -> None:
        chart = self.chart("max(0.0, normal(0, 1))", "--method", "simulate", "--plays", "100000")
        self.assert_near(chart.columns(1), [(0, 0.5)], 0.5)
        self.assertAlmostEqual(chart.columns(1)[0][1], 0.5, delta=0.01)
        self.assertAlmostEqual(sum(p for _, p in chart.columns(0)), 0.5, delta=0.01)

    def test_whiskers_are_95_percent_intervals(self) -> None:
        (output,) = self.outputs("2d6", *SAMPLED).values()
        wanted = [(row["p"] - 1.96 * row["error"], row["p"] + 1.96 * row["error"]) for row in output["rows"]]
        self.assert_near(self.chart("2d6", *SAMPLED).whiskers(), wanted)

    def test_bools_words_and_scattered_numbers_are_level_bars(self) -> None:
        for rules, wanted in [
            ('output d6 > 4 as "a"; output d4 > 1 as "b"', {"a": 1 / 3, "b": 0.75}),
            ('if d6 > 2 { "hit" } else { "miss" }', {"hit": 2 / 3, "miss": 1 / 3}),
            ("[0, 1, 1, 1000000][d4]", {"0": 0.25, "1": 0.5, "1000000": 0.25}),
        ]:
            bars = self.chart(rules).bars()
            self.assertEqual(bars.keys(), wanted.keys())
            self.assert_near([bars[name][0] for name in wanted], [(0, p) for p in wanted.values()])

    def test_a_summary_is_a_box_between_the_quartiles(self) -> None:
        chart = self.chart('output d20 as "one"; output 3d6 as "three"', "--view", "summary")
        self.assert_near(chart.bars()["one"] + chart.bars()["three"], [(5, 15), (8, 13)])
        for dot in shapes(chart.group, "circle"):
            self.assertAlmostEqual(chart.ruler("across")(at(dot, "cx")), 10.5, places=2)

    def test_an_anydice_program_is_overlaid(self) -> None:
        chart = self.chart("loop N over {1..3} { output Nd6 }", "--dialect", "anydice")
        for count, curve in enumerate(chart.curves(), 1):
            self.assert_near(curve, odds(count, 6))
        self.assertEqual(len(chart.curves()), 3)

    def test_sets_of_labels_get_a_chart_each(self) -> None:
        rules = 'for i in 1..5 { output d6 + i as "low {i}" }; for i in 6..10 { output d6 + i as "high {i}" }'
        charts = self.charts(rules + '; output 1000 + d6 as "far"')
        self.assertEqual(list(charts), ["low 1 and 4 others", "high 6 and 4 others", "far"])

    def test_a_battle_is_summed_up_by_question(self) -> None:
        fight = ["fallout", "--set", "fight=2 ghoul vs mirelurk killclaw", *SAMPLED[:3], "200", "--detail"]
        charts, outputs = self.charts(*fight), self.outputs(*fight)
        self.assertEqual(list(charts)[:3], ["Who wins", "Who survives", "Who runs away"])
        for title in list(charts)[:3]:
            for label, bars in charts[title].bars().items():
                self.assert_near(bars, [(0, chance_of(outputs[label], True))])


class Questions(PictureTest):
    def setUp(self) -> None:
        super().setUp()
        self.save("hit.odds", HIT)

    def test_a_sweep_is_a_curve(self) -> None:
        charts = self.charts("sweep", "hit.odds", "--vary", "ac=18,8,9,14")
        self.assert_near(charts["hit, by ac"].curves()[0], [(ac, hits(ac)) for ac in (8, 9, 14, 18)])
        self.assert_near(
            charts["damage: mean, by ac"].curves()[0], [(ac, 7.5 * hits(ac)) for ac in (8, 9, 14, 18)]
        )

    def test_no_curve_crosses_a_setting_that_is_ruled_out(self) -> None:
        chart = self.chart("sweep", "knob n = 1 in 1..5; assert n != 3; output d6 + n")
        first, second = chart.curves()
        self.assert_near(first + second, [(n, n + 3.5) for n in (1, 2, 4, 5)])

    def test_a_sampled_sweep_has_a_band(self) -> None:
        question = ["sweep", "hit.odds", "--vary", "ac", "--only", "damage", *SAMPLED]
        found = [
            (each["knobs"]["ac"], outputs_of(each)["damage"]) for each in self.report(*question)["results"]
        ]
        edges = [
            [(ac, own["mean"] + sign * own["mean_error"]) for ac, own in found] for sign in (1.96, -1.96)
        ]
        self.assert_near(self.chart(*question).curves("polygon")[0], edges[0] + edges[1][::-1])

    def test_a_knob_with_few_values_gives_a_curve_for_each(self) -> None:
        chart = self.chart("sweep", "hit.odds", "--vary", "ac", "--vary", "bonus=0,5", "--measure", "hit")
        for bonus, curve in zip((0, 5), chart.curves(), strict=True):
            self.assert_near(curve, [(ac, hits(ac, bonus)) for ac in range(8, 19)])

    def test_a_heat_map_is_darker_where_there_is_more(self) -> None:
        chart = self.chart("sweep", "hit.odds", "--measure", "hit")
        shades = {}
        for ac, bonus in itertools.product(range(8, 19), range(7)):
            lightness = sum(bytes.fromhex(chart.fill_at(str(bonus), str(ac))[1:]))
            self.assertEqual(shades.setdefault(hits(ac, bonus), lightness), lightness)
        self.assertTrue(all(shades[a] > shades[b] for a, b in itertools.pairwise(sorted(shades))))

    def test_weights_point_the_way_of_their_sign(self) -> None:
        bars = self.chart("weights", "hit.odds", "--measure", "hit").bars()
        self.assert_near(bars["+1 ac"] + bars["+1 bonus"], [(-5, 0), (0, 5)])

    def test_a_comparison_lays_one_side_over_the_other(self) -> None:
        charts = self.charts("compare", "hit.odds", "--against", "ac=16")
        self.assert_near(charts["Chances"].bars()["hit"], [(0, hits(12)), (0, hits(16))])
        for ac, curve in zip((12, 16), charts["damage"].curves(), strict=True):
            self.assert_near(
                curve, [(x, 1 - hits(ac) if x == 0 else (x > 3) * hits(ac) / 8) for x in range(12)]
            )

    def test_a_comparison_takes_a_view(self) -> None:
        chart = self.chart("compare", 'output d4 as "x"', 'output d6 as "x"', "--view", "at-least")
        for sides, curve in zip((4, 6), chart.curves(), strict=True):
            self.assert_near(curve, [(x, (sides + 1 - x) / sides) for x in range(1, sides + 1)])

    def test_tuning_shows_the_neighbours_against_the_target(self) -> None:
        chart = self.chart("tune", "hit.odds", "--vary", "ac", "--measure", "hit", "--target", "50%")
        self.assertIn("ac = 14", chart.bars())
        for name, bars in chart.bars().items():
            self.assert_near(bars, [(0, hits(int(name.split()[-1])))])
        mark = shapes(parts(chart.group, "row")[0], "line")[0]
        self.assertAlmostEqual(chart.ruler("across")(at(mark, "x1")), 0.5, places=3)

    def test_a_check_shows_what_was_expected_and_what_was_found(self) -> None:
        self.save("hit.odds", HIT + 'expect "hit" in 70%..80%')
        chart = self.chart("check", "hit.odds", status=1)
        (bars,) = chart.bars().values()
        self.assert_near(bars, [(0, 0.6)])
        ends = [
            chart.ruler("across")(at(line, "x1")) for line in shapes(parts(chart.group, "row")[0], "line")
        ]
        self.assert_near([tuple(ends)], [(0.7, 0.8)])

    def test_a_strategy_map_agrees_with_the_whole_strategy(self) -> None:
        game = ["solve", "pig", "--set", "target=60"]
        self.call(*game, "--strategy", "all.csv")
        picks = {}
        for row in csv.DictReader((self.folder / "all.csv").read_text().splitlines()):
            first, second = row["banked"].strip("[]").split(", ")
            picks[row["by"], first, second, row["total"]] = row["pick"]
        charts = self.charts(*game) | self.charts(*game, "--at", "player == 1, banked[2] == 20")
        maps = {title: chart for title, chart in charts.items() if title.startswith("Best pick")}
        # Pig is an even game, so three maps serve both players. The fourth was asked for.
        self.assertEqual(len(maps), 4)
        met = set()
        for title, chart in maps.items():
            by = "2" if "player 2" in title else "1"
            held, value = title.split()[-3], title.split()[-1]
            upright, level = (text.text for text in chart.group.findall(f"{SVG}text"))
            named = [words(parts(chart.group, axis)[0]) for axis in ("across", "down")]
            for across, down in itertools.product(*named):
                position = {held: value, level: across, upright: down}
                pick = picks.get((by, position["banked[1]"], position["banked[2]"], position["total"]))
                self.assertEqual(chart.fill_at(across, down), chart.key().get(pick), (title, position))
                met.add(pick)
        self.assertEqual(met, {"true", "false", None})

    def test_a_second_player_has_a_map_only_if_it_differs(self) -> None:
        game = """
            let faces = [d6, d6]
            for player in 1..2 {{
              var face = faces[player]
              if choose(name: "reroll", by: player) {{ face = if player == 1 {{ d6 }} else {{ {} }} }}
              maximize if player == 1 {{ face }} else {{ -face }}
            }}"""
        for die, players in (("d6", 1), ("d10", 2)):
            (self.folder / "seats.odds").write_text(game.format(die))
            charts = self.charts("solve", "seats.odds")
            maps = [chart for title, chart in charts.items() if title.startswith("Best pick")]
            self.assertEqual(len(maps), players)
            text = "".join(self.picture("solve", "seats.odds").itertext())
            self.assertEqual("Player 2's map is the same" in text, players == 1)
