"""Fallout against the figures of its original program, and each written rule on its own."""

from typing import Any

from harness.fallout_original import GUTSIES, MUTANTS, STINGWING, original_arguments
from harness.program import ROOT, ProgramTest, outputs_of

# Two dummies with every attribute at 5. The one that attacks has the weapon under test.
RANGE = """
use fallout
let dummy = Creature(name: "a", strength: 5, perception: 5, endurance: 5, charisma: 5,
  intelligence: 5, agility: 5, luck: 5, hp: 100, weapons: ["it"])
let gun = Weapon(name: "it", skill: SmallGuns, short: 5, medium: 10, long: 20, max: 40)
deploy("{fight}", [dummy.with(leader: true), dummy.with(name: "b", morale: {morale})], [gun.with({weapon})])
"""


class Published(ProgramTest):
    def check(self, output: Any, expected: float, its_error: float) -> None:
        self.assertAlmostEqual(output["mean"], expected, delta=4 * output["mean_error"] + its_error)

    def simulate(self, *arguments: str) -> dict[str, Any]:
        return self.outputs(*arguments, "--method", "simulate", "--plays", "30000")

    def test_hit_points_left_are_of_the_plays_that_are_survived(self) -> None:
        fight = "--set=fight=2 ghoul vs 3 mole rat"
        outputs = self.outputs("fallout", fight, "--method=simulate", "--plays=200")
        self.assertTrue(outputs["mole rat 1 HP left"]["conditional"])
        self.assertAlmostEqual(
            outputs["mole rat 1 HP left"]["per_play"], outputs["mole rat 1 survives"]["mean"]
        )

    def test_only_what_no_play_records_twice_is_conditional(self) -> None:
        tell = 'fn tell(n) { if d6 == 1 { output n as "x" } }\n'
        for rules, conditional in (
            ("tell(1)", True),
            ("if d2 == 1 { tell(1) } else { tell(2) }", True),
            ("tell(1); tell(2)", False),
            ("for i in 1..2 { tell(i) }", False),
            ("fn again() { tell(1); if d4 == 1 { again() } }; again()", False),
        ):
            for method in ("exact", "simulate"):
                output = self.outputs(tell + rules, f"--method={method}", "--plays=2000")["x"]
                self.assertEqual("conditional" in output, conditional, (rules, method))

    def test_the_original_with_its_quirks(self) -> None:
        outputs = self.simulate(str(ROOT / "bench" / "models" / "fallout.odds"))
        self.check(outputs["Deathclaw survives"], 0.455, 0.001)
        self.check(outputs["rounds"], 17.73, 0.01)

    def test_the_original_with_its_quirks_repaired(self) -> None:
        outputs = self.simulate("fallout", *original_arguments(self.folder, MUTANTS))
        self.check(outputs["deathclaw survives"], 0.693, 0.001)
        self.check(outputs["rounds"], 20.00, 0.01)
        outputs = self.simulate("fallout", *original_arguments(self.folder, GUTSIES))
        self.check(outputs["mirelurk killclaw survives"], 0.282, 0.001)
        outputs = self.simulate("fallout", *original_arguments(self.folder, STINGWING))
        self.check(outputs["stingwing survives"], 0.123, 0.001)

    def test_poison_as_written(self) -> None:
        arguments = [
            word.replace("programmed=true", "programmed=false")
            for word in original_arguments(self.folder, STINGWING)
        ]
        self.check(self.simulate("fallout", *arguments)["stingwing survives"], 0.165, 0.001)

    def test_every_creature_can_fight(self) -> None:
        arguments = [
            "--vary",
            "champion",
            "--set",
            "challenger=deathclaw",
            "--method",
            "simulate",
            "--plays",
            "50",
        ]
        results = self.report("sweep", "fallout", *arguments)["results"]
        self.assertEqual(len(results), 17)
        for result in results:
            self.assertEqual(outputs_of(result)["the fight does not end"]["mean"], 0)

    def test_a_sniper_s_fights_end(self) -> None:
        for foe in ("mole rat", "wasteland sniper"):
            fight = f"--set=fight=wasteland sniper vs {foe}"
            outputs = self.outputs("fallout", fight, "--method=simulate", "--plays=2000")
            self.assertEqual(outputs["the fight does not end"]["mean"], 0, foe)

    def test_a_long_catalogue(self) -> None:
        self.call("new", "fallout")
        with (self.folder / "fallout-creatures.csv").open("a") as table:
            table.writelines(f"beast{n},2,2,2,2,2,2,2,20,6,light,switchblade,,,,\n" for n in range(10_000))
        outputs = self.outputs(
            "fallout.odds", "--set", "fight=beast9999 vs deathclaw", "--method", "simulate", "--plays", "50"
        )
        self.assertEqual(outputs["deathclaw survives"]["mean"], 1)

    def test_a_copy_of_the_module_can_be_changed(self) -> None:
        self.call("new", "fallout")
        self.call("new", "library/fallout")
        rules = (self.folder / "fallout.odds").read_text()
        self.save("fallout.odds", rules.replace("use fallout", 'use "my-fallout.odds"'))
        self.save("my-fallout.odds", (self.folder / "my-fallout.odds").read_text().replace("d100", "100"))
        outputs = self.outputs(
            "fallout.odds", "--set", "fight=ghoul vs deathclaw", "--method", "simulate", "--plays", "9"
        )
        self.assertEqual(outputs["the fight does not end"]["mean"], 1)

    def test_the_trace_shows_what_was_needed_and_rolled(self) -> None:
        fight = "fight=gutsy at 0 0 vs killclaw at 0 1"
        story = " ".join(event["text"] for event in self.report("trace", "fallout", "--set", fight)["events"])
        self.assertRegex(story, r"Sgt. Gutsy attacks mirelurk killclaw with .*?: needs 56 or less, rolls \d+")


class WrittenRules(ProgramTest):
    def mean(
        self, play: str, weapon: str = "physical: 4", fight: str = "a at 0 0 vs b at 0 8", morale: int = 12
    ) -> float:
        rules = RANGE.format(fight=fight, weapon=weapon, morale=morale) + play
        return float(self.outputs(rules, "--method", "exact")["it"]["mean"])

    def test_armor_against_3d8(self) -> None:
        for armor, mean in [
            ("None", 13.5),
            ("Light", 12),
            ("Medium", 11.25),
            ("Heavy", 10.5),
            ("Power", 7.875),
        ]:
            self.assertAlmostEqual(self.mean(f'output through({armor}, roll_each(3d8)).sum() as "it"'), mean)

    def test_burn_loses_its_highest_die_each_round(self) -> None:
        play = """wound(1, 2, roll_damage(units[1].arms[1].weapon), 0, None)
            for k in 1..5 { tick_effects(2, e => suffer(2, e)) }
            output 100 - units[2].hp as "it" """
        self.assertAlmostEqual(self.mean(play, "burn: 4d4"), 21.25)

    def test_radiation_costs_the_wounded_nothing_at_first(self) -> None:
        play = """hurt(2, 3); wound(1, 2, roll_damage(units[1].arms[1].weapon), 0, None)
            output units[2].hp as "it" """
        self.assertAlmostEqual(self.mean(play, "radiation: d4"), 97 - 1 / 4)

    def test_poison_needs_some_of_the_hit_to_get_through(self) -> None:
        play = """wound(1, 2, roll_damage(units[1].arms[1].weapon), 0, Light)
            output units[2].effects.any(e => e.name == "poison") as "it" """
        self.assertAlmostEqual(self.mean(play, "poison: 2d4, burn: d4"), 3 / 4)
        self.assertAlmostEqual(self.mean(play, "poison: 2d4, physical: d4, radiation: d4"), 15 / 16)
        self.assertAlmostEqual(self.mean(play, "poison: 2d4"), 1)

    def test_a_gun_needs_its_range_bands(self) -> None:
        rules = RANGE.format(fight="a vs b", weapon="short: 0, medium: 0, long: 0", morale=12) + "output 1"
        self.assertIn("the ranges of it", self.complaint(rules))

    def test_dice_that_armor_could_not_judge_are_refused(self) -> None:
        for dice in ["3d6 * 10", "1d6 * 3 + 1dF"]:
            rules = RANGE.format(fight="a vs b", weapon=f"physical: {dice}", morale=12) + "output 1"
            self.assertIn("has dice that are multiplied", self.complaint(rules))

    def test_ammunition(self) -> None:
        play = """units[1].ammo[1] = plenty; var shots = 0
            while has_ammo(1, 1) { use_ammo(1, 1, units[1].arms[1].weapon); shots += 1 }
            output shots as "it" """
        self.assertAlmostEqual(self.mean(play), 29)
        self.assertAlmostEqual(self.mean(play, "heavy: true"), 19)

    def test_shotguns_by_range(self) -> None:
        for metres, needed, damage in [(1, 50, 16), (4, 35, 8), (8, 30, 4), (15, 10, 2)]:
            play = 'attack(1, 2, 1); output 100 - units[2].hp as "it"'
            found = self.mean(play, "physical: 8, shotgun: true", f"a at 0 0 vs b at 0 {metres}")
            self.assertAlmostEqual(found, needed / 100 * damage)

    def test_aiming_and_called_shots(self) -> None:
        for aimed, part, needed in [(1, "Body", 50), (3, "Body", 70), (3, "Head", 40), (0, "Leg", 15)]:
            play = f"""units[1].aimed = {aimed}
                output chance_to_hit(1, 2, units[1].arms[1], {part}) as "it" """
            self.assertEqual(self.mean(play, "scope: true"), needed)
        self.assertAlmostEqual(self.mean('cripple(2, Leg); output units[2].speed as "it"'), 7 * 5 / 8)

    def test_an_aim_is_kept_on_a_target_that_flees(self) -> None:
        play = """units[1].aims = 1; flee(2); var shots = 0
            for k in 1..4 { take_turn(1, (i, j, k) => { shots += 1 }) }
            output shots as "it" """
        self.assertEqual(self.mean(play, "scope: true"), 2)

    def test_the_lame_crawl_only_when_no_enemy_can_walk(self) -> None:
        play = 'units[1].speed = 0; {} take_turn(1, attack); output distance(1, 2) as "it"'
        far = "a at 0 0 vs b at 0 45"
        self.assertEqual(self.mean(play.format(""), fight=far), 45)
        self.assertEqual(self.mean(play.format("units[2].speed = 0;"), fight=far), 43)

    def test_one_who_dare_not_use_its_only_weapon_runs(self) -> None:
        play = 'take_turn(1, attack); output units[1].state == Fighting as "it"'
        self.assertEqual(self.mean(play, "physical: 3d6, splash: 2", "a at 9 9 vs b at 9 10"), 0)

    def test_healing_stops_at_what_radiation_allows(self) -> None:
        play = """wound(1, 2, roll_damage(units[1].arms[1].weapon), 0, None); heal(2, 50)
            output units[2].hp as "it" """
        self.assertAlmostEqual(self.mean(play, "radiation: d4"), 97.5)

    def test_splash_drops_the_highest_die_for_each_step(self) -> None:
        play = """let arm = units[1].arms[1]
            explode(1, arm, units[2].at, roll_damage(arm.weapon), spared: 2)
            output 100 - units[3].hp as "it" """
        for metres, mean in [(2, 10.5 - 119 / 24), (4, 49 / 24), (5, 0)]:
            fight = f"a at 0 0 vs b at 0 20, b at {metres} 20"
            self.assertAlmostEqual(self.mean(play, "physical: 3d6, splash: 2", fight), mean)

    def test_a_miss_scatters(self) -> None:
        play = 'output round(10 * scatter(1, 2, units[1].arms[1], 40).y) {} as "it"'
        self.assertAlmostEqual(self.mean(play.format("== 60")), 1 / 8)
        self.assertAlmostEqual(self.mean(play.format("> 350")), 3 / 8)

    def test_followers_check_once_when_their_leader_falls(self) -> None:
        play = 'hurt(1, 100); miss_leaders(); miss_leaders(); output units[2].state == Fleeing as "it"'
        self.assertAlmostEqual(self.mean(play, fight="a, b vs b", morale=7), 15 / 36)


# Medic is 30 for these, so a stimpak or RadAway is worth 55.
CAMP = RANGE.replace("use fallout", "use fallout_campaign").format(
    fight="a at 0 0 vs b at 0 8", weapon="physical: 4", morale=12
)


class Campaign(ProgramTest):
    def test_supplies(self) -> None:
        cases = [
            ("a.stimpaks = 2; hurt(a, 70); take_turn(a, attack)", "a.hp + 1000 * a.stimpaks", 1085),
            ("a.stimpaks = 2; hurt(a, 60); take_turn(a, (i, j, k) => { })", "a.hp", 40),
            ("a.meals = 1; hurt(a, 5); eat(a, food)", "a.hp", 97.5),
            ("a.meals = 9; hurt(a, 30); make_camp(a, false, food.with(rads: 2))", "a.hp - a.drained", 90),
            ("a.radaways = 2; irradiate(a, 60); hurt(a, 90); make_camp(a, true, food)", "a.hp", 95),
            ("a.at_zero = Down; hurt(a, 200); make_camp(a, false, food)", "a.hp", 1),
            ("a.at_zero = Down; irradiate(a, 100); hurt(a, 200)", "a.state == Fallen", 1),
            ('afflict(a, fading("burn", [4, 3, 2])); take_stock(a)', "a.hp", 93),
            ("cripple(a, Arm); cripple(a, Arm); take_stock(a)", "a.ammo[1]", 4),
            ("a.tagged = [Medic]", "a.skill(Medic)", 45),
        ]
        rules = CAMP + "let a = Combatant(1); let fresh = units; let food = Food(heals: 12, rads: d4)\n"
        for n, (play, result, _) in enumerate(cases):
            rules += f'units = fresh; {play}; output {result} as "{n}"\n'
        outputs = self.outputs(rules, "--method=exact")
        for n, (play, _, expected) in enumerate(cases):
            self.assertAlmostEqual(outputs[str(n)]["mean"], expected, msg=play)

    def test_bullets_run_out_over_the_day(self) -> None:
        rules = (
            CAMP.split("deploy")[0]
            + """knob supply = "7"
            let shooter = dummy.with(weapons: ["it ({supply})"])
            let mark = dummy.with(name: "mark", hp: 3, weapons: [])
            let day = "a at 500 500 vs mark at 500 501 / mark at 500 501 / mark at 500 501"
            fn graze(i, j, k) { use_ammo(i, k, gun); hurt(j, 1); j.speed = 0 }
            play_campaign(day, [shooter, mark], [gun], Food(heals: 0, rads: 0), graze, arena: 1000)
            output units[1].ammo[1] as "left"; output units[2].hp as "last mark" """
        )
        outputs = self.outputs(rules, "--method=simulate", "--plays=2")
        self.assertEqual([outputs["left"]["mean"], outputs["last mark"]["mean"]], [0, 2])
        self.assertIn("cannot be read", self.complaint(rules, "--set=supply=-3"))

    def test_a_build_keeps_to_its_budget(self) -> None:
        self.assertIn("costs 23 points", self.complaint("fallout-campaign", "--set=luck=4"))
