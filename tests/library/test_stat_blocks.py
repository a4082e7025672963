"""What is read from the many ways in which a fifth-edition stat block can be worded."""

from typing import Any

from harness.monsters import Fields, MonsterTest, strike, trait

LIMBS = [strike(name=name) for name in ("Bite", "Claw", "Hoof", "Tail Stinger")] + [
    {
        "name": "Spit",
        "desc": "Ranged Weapon Attack: +4 to hit, range 20/60 ft., one target. Hit: 3 acid damage.",
    }
]


def harms_of(row: Fields) -> str:
    pairs = [(row["damage"], row["type"]), (row["damage_2"], row["type_2"])]
    return " + ".join(f"{dice} {kind}".strip() for dice, kind in pairs if str(dice) != "0")


def move_of(block: Fields) -> str:
    """Such as `2d6 piercing, DC 13 half 1d6 poison`."""
    told = ""
    for row in block["powers"]:
        if row["save"]:
            told += f", DC {row['dc']} {'half' if row['half'] else 'none'} {harms_of(row)}"
        elif harms_of(row):
            told += (" + " if row["when"] == "Then" else ", ") + harms_of(row)
    return told.removeprefix(", ")


def routines_of(block: Fields) -> set[str]:
    return {", ".join(f"{count} {name}" for name, count in routine["steps"]) for routine in block["routines"]}


def defences_of(block: Fields) -> str:
    """Each type, and the first letters of the qualities that get through."""
    return " ".join(
        held["type"][:4] + "".join(f"-{way[0].lower()}" for way in held["unless"]) for held in block["immune"]
    )


class Reading(MonsterTest):
    """The reader takes long to compile, so every check is gathered first and all are read in one run."""

    def test_wordings(self) -> None:
        self.checks: list[tuple[Fields, Any, Any, bool]] = []
        for name in dir(self):
            if name.startswith("gather_"):
                getattr(self, name)()
        self.save_monsters(**{f"beast {n}": check[0] for n, check in enumerate(self.checks)})
        rules = """use stat_blocks
            fn read(all: [Monster]) { all.map(m => block_of(m)) }
            let blocks = read(load(Monster, "m.json"))
            for n in blocks.indices() { output blocks[n] as "beast {n - 1}" }"""
        outputs = self.outputs(rules, "--method=simulate", "--plays=1")
        for n, (fields, wanted, view, is_whole) in enumerate(self.checks):
            block = outputs[f"beast {n}"]["rows"][0]["value"]
            with self.subTest(str(fields)[:300]):
                self.assertEqual(view(block), wanted)
                self.assertEqual(block["unplayed"] == [], is_whole, block["unplayed"])

    def check(self, cases: list[tuple[Fields, Any]], view: Any, is_whole: bool = True) -> None:
        self.checks += [(fields, wanted, view, is_whole) for fields, wanted in cases]

    def gather_riders(self) -> None:
        save = "DC 13 Constitution saving throw"
        cases = [
            (" plus 7 (2d6) fire damage.", " + 2d6 fire"),
            (" and 7 (2d6) Fire damage", " + 2d6 fire"),
            (" + 2d6 fire", " + 2d6 fire"),
            (" plus 2d6 poison damage (DC 13 Con save for half).", ", DC 13 half 2d6 poison"),
            (f". It takes 2d6 poison damage unless it succeeds on a {save}.", ", DC 13 none 2d6 poison"),
            (" plus 2 fire damage plus 1d4\N{MINUS SIGN}1 cold damage.", " + 2 fire + 1d4-1 cold"),
            (", and the target takes an extra 3 (1d6) acid damage.", " + 1d6 acid"),
            (". If the target is a creature, it also takes 3 (1d6) acid damage.", " + 1d6 acid"),
            (
                f", and the target must succeed on a {save} or take 7 (2d6) poison damage.",
                ", DC 13 none 2d6 poison",
            ),
            (
                f". The victim makes a {save}, taking 7 (2d6) poison damage on a failed save, "
                "or half as much damage on a successful one.",
                ", DC 13 half 2d6 poison",
            ),
            (
                f". It must make a {save}. On a failure, it takes 2d6 poison damage plus 1d4 acid damage. "
                "On a success, it takes half damage.",
                ", DC 13 half 2d6 poison + 1d4 acid",
            ),
            (
                f". It must make a {save}. It takes 2d6 poison on a failed save and half on a success.",
                ", DC 13 half 2d6 poison",
            ),
            (". DC 13 Con save or take 2d6 poison (half on a success).", ", DC 13 half 2d6 poison"),
            (
                ". Constitution Saving Throw: DC 13. Failure: 2d6 Poison damage. Success: Half damage.",
                ", DC 13 half 2d6 poison",
            ),
        ]
        first = "7 (1d8 + 3) piercing damage"
        self.check(
            [({"actions": [strike(first + text)]}, "1d8+3 piercing" + read) for text, read in cases], move_of
        )

    def gather_the_fields_fill_in_and_nothing_counts_twice(self) -> None:
        sting = {"name": "Sting", "attack_bonus": 4, "damage": ["1d6, piercing"]}
        rider = "The victim makes a DC 13 Constitution save, taking 7 (2d6) poison damage on a failure."
        poison = {"damage_dice": "2d6", "damage_type": "Poison", "dc": "CON, 13, none"}
        breath = {"name": "Breath", "dc": "DEX, 11, none", "damage": ["10, fire"]}
        cases: list[tuple[Fields, str]] = [
            ({**sting, "desc": rider}, "1d6 piercing, DC 13 none 2d6 poison"),
            (
                {**sting, "desc": rider, "damage": ["1d6, piercing", poison]},
                "1d6 piercing, DC 13 none 2d6 poison",
            ),
            ({**sting, "damage": ["1d6, piercing", poison]}, "1d6 piercing, DC 13 none 2d6 poison"),
            ({**sting, "desc": "The target takes an extra 1d6 piercing damage."}, "1d6+1d6 piercing"),
            (
                {**sting, "desc": "Melee Weapon Attack: +4 to hit. " + rider},
                "1d6 piercing, DC 13 none 2d6 poison",
            ),
            ({**sting, "desc": "Hit: 3 (1d6) damage."}, "1d6 piercing"),
            (breath, "DC 11 none 10 fire"),
            (
                {**breath, "desc": "It takes 10 fire damage, or half as much on a successful save."},
                "DC 11 half 10 fire",
            ),
        ]
        self.check([({"actions": [action]}, read) for action, read in cases], move_of)

    def gather_actions_that_are_not_understood(self) -> None:
        cases = [
            strike("10 slashing damage plus 1d6 fire damage if the target is undead."),
            strike("10 slashing damage plus 1d6 fire damage on a critical hit."),
            strike(
                "10 slashing damage, and the target takes 1d6 fire damage at the start of each of its turns."
            ),
            strike("10 slashing damage. The beast takes 1d6 fire damage."),
            strike("10 slashing damage, and the target is stunned on a critical hit."),
            strike("10 slashing damage. The target must make a DC 12 Wisdom saving throw."),
            strike("10 slashing damage. Then it sings."),
            {
                "name": "Grab",
                "attack_bonus": 4,
                "damage": ["10, slashing"],
                "desc": "The target is dazzled.",
            },
            strike(name="Cut (Only at Night)"),
            strike(attack_bonus=9),
            strike(damage=["12, slashing"]),
            strike(dc="CON, 12, none"),
        ]
        self.check([({"actions": [action]}, "10 slashing") for action in cases], move_of, is_whole=False)

    def gather_an_action_whose_target_is_not_understood(self) -> None:
        stamp = {
            "name": "Stamp",
            "desc": "Melee Weapon Attack: +4 to hit, one willing ghost. Hit: 30 bludgeoning damage.",
        }
        self.check([({"actions": [stamp, strike()]}, "10 slashing")], move_of, is_whole=False)

    def gather_a_condition_whose_end_is_not_understood_is_not_given(self) -> None:
        text = "10 slashing damage, and the target is stunned. That ends when it sneezes."
        self.check(
            [({"actions": [strike(text)]}, [[]])], lambda b: [row["gives"] for row in b["powers"]], False
        )

    def gather_rows_from_the_table_stand_only_for_their_own_text(self) -> None:
        lash = strike("The target is entwined (escape DC 15).", "Tendril")
        self.check([({"name": "Roper", "actions": [lash]}, "")], move_of, is_whole=False)

    def gather_a_flat_sheet_s_spells(self) -> None:
        sheet = {"spells": ["Fire Bolt", "Sleep (2/day)", "Light"], "spell_dc": 13}
        view = lambda block: [(row["name"], row["uses"]) for row in block["powers"]]  # noqa: E731
        self.check([(sheet, [("Fire Bolt", 0), ("Sleep", 2)])], view)
        self.check(
            [({**sheet, "spell_dc": 0}, []), ({**sheet, "spells": ["Wish"]}, [])], view, is_whole=False
        )

    def gather_the_damage_cell_of_a_flat_sheet(self) -> None:
        cases = [
            ("1d8+4 slashing", "", "1d8+4 slashing"),
            ("8 (1D8 + 4) Slashing damage", "fire", "1d8+4 slashing"),
            ("1d4+3 + 2d6 fire", "Piercing", "1d4+3 piercing + 2d6 fire"),
            ("1d4+3 piercing plus 7 (2d6) fire", "", "1d4+3 piercing + 2d6 fire"),
            ("1d4 piercing, 2d6 fire", "", "1d4 piercing + 2d6 fire"),
            ("1d8+1d6+3", "silvered slashing", "1d8+1d6+3 slashing"),
            ("d6 - 1", "", "1d6-1"),
            ("3", "", "3"),
        ]
        self.check(
            [({"attack_bonus": 4, "damage": cell, "damage_type": kind}, read) for cell, kind, read in cases],
            move_of,
        )

    def routines(self, cases: list[tuple[Fields, set[str]]], is_whole: bool = True) -> None:
        monsters = [
            ({"actions": [{"name": "Multiattack", **fields}, *LIMBS]}, ways) for fields, ways in cases
        ]
        self.check(monsters, routines_of, is_whole)

    def gather_the_text_alone(self) -> None:
        cases = [
            ("The beast makes three attacks: one with its bite and two with its claws.", {"1 Bite, 2 Claw"}),
            ("The old brute makes two attacks with its hooves.", {"2 Hoof"}),
            ("Two claws and a bite.", {"2 Claw, 1 Bite"}),
            ("It attacks twice with its claws and once with its stinger.", {"2 Claw, 1 Tail Stinger"}),
            ("It makes 1d4 Claw attacks.", {"1d4 Claw"}),
            ("It makes two claw attacks or uses Spit twice.", {"2 Claw", "2 Spit"}),
            (
                "It makes two claw attacks. Alternatively, it can use its spit three times.",
                {"2 Claw", "3 Spit"},
            ),
            (
                "It makes two attacks: one bite and one with its claws or hoof.",
                {"1 Bite, 1 Claw", "1 Bite, 1 Hoof"},
            ),
            ("It makes two ranged attacks.", {"2 Spit"}),
            ("It makes two attacks, using Claw or Spit in any combination.", {"2 Claw", "2 Spit"}),
            ("Two claws, and it can replace one with a use of Spit.", {"2 Claw", "1 Claw, 1 Spit"}),
            ("It makes two claw attacks. It can also make a bite attack.", {"2 Claw, 1 Bite"}),
            (
                "It makes two claw attacks. It can replace one of them with a bite.",
                {"2 Claw", "1 Claw, 1 Bite"},
            ),
            (
                "It makes two claw attacks. It can use Spit in place of any attack.",
                {"2 Claw", "1 Claw, 1 Spit", "2 Spit"},
            ),
            (
                "One bite and two claws. It can make a hoof attack instead of its two claw attacks.",
                {"1 Bite, 2 Claw", "1 Bite, 1 Hoof"},
            ),
        ]
        self.routines([({"desc": text}, ways) for text, ways in cases])

    def gather_the_fields(self) -> None:
        either = {"from": {"options": ["Bite, 1", "Spit, 1"]}}
        self.routines(
            [
                ({"actions": ["Claws, 2", "hooves, 1"]}, {"2 Claw, 1 Hoof"}),
                ({"actions": ["Claw, 2"], "action_options": either}, {"2 Claw, 1 Bite", "2 Claw, 1 Spit"}),
                (
                    {"actions": ["Bite, 2"], "action_options": {"from": {"options": ["Bite, 1", "Hex, 1"]}}},
                    {"3 Bite"},
                ),
                ({"actions": ["Claw, 2"], "desc": "It makes two melee attacks."}, {"2 Claw"}),
                (
                    {"actions": ["Claw, 2", "Bite, 2"], "desc": "Two claw attacks and a bite."},
                    {"2 Claw, 1 Bite"},
                ),
            ]
        )

    def gather_multiattacks_that_are_not_understood(self) -> None:
        self.routines(
            [
                ({"desc": "It makes two attacks with its bite and claws."}, set()),
                ({"desc": "It makes four attacks: one with its bite and two with its claws."}, set()),
                ({"desc": "It makes one bite attack and two claw attacks or two hoof attacks."}, set()),
                (
                    {"desc": "It makes two claw attacks against different targets.", "actions": ["Claw, 2"]},
                    {"2 Claw"},
                ),
                (
                    {"desc": "One claw. If that hits, one bite.", "actions": ["Claw, 1", "Bite, 1"]},
                    {"1 Claw, 1 Bite"},
                ),
                ({"actions": ["Claw, 2"], "usage": "per day, 1"}, {"2 Claw"}),
                ({"actions": ["Claw, 2", "Wing, 1"]}, {"2 Claw"}),
            ],
            is_whole=False,
        )

    def gather_however_it_is_punctuated(self) -> None:
        all_three = "blud-m pier-m slas-m"
        cases: list[tuple[Any, str]] = [
            ("bludgeoning, piercing, and slashing from nonmagical attacks", all_three),
            ("bludgeoning, piercing and slashing from nonmagical attacks", all_three),
            ("Bludgeoning, Piercing, Slashing from Non-Magical Weapons", all_three),
            ("non magical bludgeoning, piercing, and slashing damage", all_three),
            ("bludgeoning/piercing/slashing (nonmagical)", all_three),
            ("bludgeoning, piercing, and slashing, from nonmagical attacks", all_three),
            (
                "cold, fire, bludgeoning, piercing, and slashing from nonmagical attacks",
                f"cold fire {all_three}",
            ),
            (
                "cold, fire; bludgeoning, piercing, and slashing from nonmagical attacks",
                f"cold fire {all_three}",
            ),
            ("bludgeoning, piercing, and slashing from nonmagical attacks, poison", f"{all_three} pois"),
            ("piercing and slashing from nonmagical attacks, bludgeoning", "pier-m slas-m blud"),
            ("Poison; Poisoned, Charmed", "pois"),
            ("slashing from nonmagical attacks not made with silvered weapons", "slas-m-s"),
            ("slashing from nonmagical, non-silver weapons", "slas-m-s"),
            (
                ["slashing from nonmagical weapons that aren\N{RIGHT SINGLE QUOTATION MARK}t adamantine"],
                "slas-m-a",
            ),
            (["slashing from nonmagical weapons that aren't silvered or adamantine"], "slas-m-s-a"),
        ]
        self.check([({"damage_immunities": cell}, read) for cell, read in cases], defences_of)

    def gather_defences_that_are_not_understood(self) -> None:
        cells = [
            "fier",
            "slashing from magic weapons",
            "slashing from nonmagical silvered weapons",
            "nonmagical fire",
        ]
        self.check([({"damage_immunities": cell}, "") for cell in cells], defences_of, is_whole=False)

    def gather_a_trait_counts_unless_it_is_known_to_be_harmless(self) -> None:
        cases = [
            (trait("Keen Hearing and Smell"), []),
            (trait("false appearance (Object Form Only)"), []),
            (trait("Keen Blade"), ["Keen Blade"]),
            (trait("Hellish Weapons", "They deal 2d6 more poison damage."), ["Hellish Weapons"]),
            (trait("Parry"), ["Parry"]),
            (
                {"reactions": ["Riposte"], "legendary_actions": ["Stamp", "Roar"]},
                ["Riposte", "legendary actions", "legendary actions"],
            ),
        ]
        for fields, wanted in cases:
            self.check(
                [(fields, wanted)], lambda b: [ability["what"] for ability in b["unplayed"]], not wanted
            )
