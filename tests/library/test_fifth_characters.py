"""How a fight names characters, and what a class fills in."""

import json

from harness.program import ProgramTest, outputs_of

SHEET = """name,AC,HP,class,level,Wis,to hit,damage
Hedge wizard,12,9,,,,,
Rogue 2,12,9,,,,,
Osric,18,24,Life Cleric 3,,18,,
Brenna,16,60,Paladin,9.0,,+7,1d8+4 slashing
"""
LOAD = 'use fifth_characters\nlet monsters = load(Monster, "m.csv", headings: monster_headings)\n'


class Characters(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.save("m.csv", SHEET)

    def texts(self, rules: str) -> dict[str, str]:
        self.save("a.odds", LOAD + rules)
        return {label: output["rows"][0]["value"] for label, output in self.outputs("a.odds").items()}

    def test_ways_to_name_them(self) -> None:
        party = "level 2 fighter, level 2 cleric, level 2 wizard, level 2 rogue"
        ways = {
            "fighter 5": "level 5 fighter",
            "Level 10 Wizard": "level 10 wizard",
            "3rd-level cleric": "level 3 cleric",
            "2 level 1 fighters": "level 1 fighter 1, level 1 fighter 2",
            "level 2 party": party,
            "Party: level 2 party": party,
            "party": "Osric, Brenna",
            "wizard, 2 brennas": "Hedge wizard, Brenna 1, Brenna 2",
            "rogue 2": "Rogue 2",
        }
        rules = f"""for way in {json.dumps(list(ways))} {{
              let (fight, rows) = with_characters("{{way}} vs cleric 9", monsters)
              let recruits = read_roster(fight, rows.map(row => row.name)).recruits
              output [one.name for one in recruits if one.side == 1].join(", ") as "{{way}}"
            }}"""
        self.assertEqual(self.texts(rules), ways)

    def test_what_is_refused(self) -> None:
        self.save("a.odds", LOAD + 'knob fight = "osric"\noutput with_characters(fight, monsters)[1]')
        for fight, complaint in [
            ("fighter 11", "no ready-made fighter of level 11"),
            ("fighter, 2 osrics", "write `level 5 fighter`"),
            ("-2 level 3 fighters", "negative"),
        ]:
            self.assertIn(complaint, self.complaint("a.odds", f"--set=fight={fight}"))

    def test_their_figures(self) -> None:
        self.save(
            "a.odds",
            LOAD
            + """let rows = with_characters("level 1 party vs level 10 party", monsters)[2]
            fn told(b) { "{b.armor_class} {b.hit_points} {b.hit_dice} {b.saves} {b.caster.slots}" }
            for b in blocks_of(rows.indices()[3..], rows, srd_spells) { output told(b) as "{b.name}" }""",
        )
        report = self.report("a.odds")
        found = {
            name: output["rows"][0]["value"] for name, output in outputs_of(report["results"][0]).items()
        }
        # A wizard has paid for Mage Armor.
        wanted = {
            "Osric": "18 24 3d8 [2, 0, 2, -1, 6, 3] [4, 2]",
            "Brenna": "16 60 9d10 [5, 0, 2, -1, 5, 6] []",
            "level 1 fighter": "18 12 1d10 [5, 2, 4, -1, 1, 0] []",
            "level 1 cleric": "18 10 1d8 [2, 0, 2, -1, 5, 3] [2]",
            "level 1 wizard": "15 8 1d6 [-1, 2, 2, 5, 3, 0] [1]",
            "level 1 rogue": "14 10 1d8 [-1, 5, 2, 3, 2, 0] []",
            "level 10 fighter": "19 94 10d10 [9, 2, 7, -1, 1, 0] []",
            "level 10 cleric": "18 73 10d8 [2, 0, 2, -1, 9, 5] [4, 3, 3, 3, 2]",
            "level 10 wizard": "15 62 10d6 [-1, 2, 2, 9, 5, 0] [3, 3, 3, 3, 2]",
            "level 10 rogue": "16 83 10d8 [-1, 9, 3, 5, 2, 0] []",
        }
        self.assertEqual(found, wanted)
