"""Each rule of a fifth-edition fight against odds worked out by hand, and what the fight refuses."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from harness.monsters import Fields, MonsterTest, monster, strike, trait
from harness.program import outputs_of

CUT = {"actions": [strike()]}
TWO_CUTS = {"actions": [{"name": "Multiattack", "desc": "It makes two cut attacks."}, strike()]}
BOW = {"actions": [{"name": "Bow", "desc": "Ranged Weapon Attack: +4 to hit. Hit: 10 piercing damage."}]}
HALF_ON_A_SAVE = (
    "must make a DC 11 Dexterity saving throw, taking {} fire damage on a failure, or half on a success."
)
QUICK = ("--method=simulate", "--plays=9")


# Every case is one outcome of a single roll, so that the long rules are compiled once for them all.
PLAYER = """use fifth_edition
    struct Case { fight: Text, monsters: [Monster], steps: [Int], hurt: [Int] = [] }
    fn prepared(all: [Case]) { all.map(case => encounter(case.fight, case.monsters)) }
    let cases = load(Case, "cases.json")
    let fights = prepared(cases)
    let c = d(cases.size())
    deploy(fights[c])
    for who in cases[c].hurt.indices() { hurt(who, cases[c].hurt[who]) }
    for who in cases[c].steps { take_turn(who) }
    for who in everyone() {
      output who.full_hp - who.hp as "{c} lost {who + 0}"
      output not is_present(who) as "{c} out {who + 0}"
    }
    output stalemate != "" as "{c} stalled 1"
"""


@dataclass
class Case:
    """The combatants numbered in `turns` take those turns. `wanted` is the mean of what `measure` names."""

    title: str
    a: Fields
    b: Fields
    wanted: float
    turns: str = "1"
    measure: str = "lost 2"
    fight: str = "a vs b"
    hurt: tuple[int, ...] = ()


def acts(*actions: Fields, **more: Any) -> Fields:
    return {"actions": list(actions), **more}


def on_a_failure(ability: str, effect: str) -> Fields:
    """A hit for 10, and a save that fails half the time."""
    return acts(strike(f"10 slashing damage. The target must succeed on a DC 11 {ability} save or {effect}"))


def attacks() -> Iterator[Case]:
    cut = {"name": "Cut", "attack_bonus": 4, "damage": ["1d6+2, slashing"]}
    twice = {"name": "Multiattack", "actions": [{"action_name": "Cut", "count": 2}]}
    plain = 0.5 * 5.5 + 0.05 * 3.5
    hide = {"damage_resistances": ["piercing and slashing from nonmagical weapons"]}
    yield Case("one attack", acts(cut), {}, plain)
    yield Case("two", acts(twice, cut), {}, 2 * plain)
    yield Case("vulnerable", acts(cut), {"damage_vulnerabilities": ["slashing"]}, 2 * plain)
    yield Case("resistant", acts(cut), hide, (plain - 0.25) / 2)
    yield Case("magic weapons", acts(cut, **trait("Magic Weapons")), hide, plain)

    hide = {"damage_immunities": ["slashing from nonmagical attacks that aren't silvered"]}
    for name, damage in [("Sword", 0), ("Silvered Sword", 5), ("Adamantine Sword", 0), ("Sword +1", 5)]:
        yield Case(name, acts(strike(name=name)), hide, damage)
    yield Case(
        "no attack", acts({"name": "Hail", "dc": "DEX, 11, none", "damage": ["10, slashing"]}), hide, 5
    )

    plus = strike("10 slashing damage plus 2 (1d4) fire damage.")
    yield Case("a critical hit doubles a rider", acts(plus), {}, 5 + 0.55 * 2.5)
    saved = strike("10 slashing damage. The target " + HALF_ON_A_SAVE.format("2 (1d4)"))
    yield Case("but not behind a save", acts(saved), {}, 5 + 0.5 * (2.5 + 1) / 2)

    swarm = acts(
        strike("10 piercing damage, or 4 piercing damage if it has half of its hit points or fewer.")
    )
    yield Case("a whole swarm", swarm, {}, 5, hurt=(99,))
    yield Case("half a swarm", swarm, {}, 2, hurt=(100,))
    spear = strike("10 piercing damage, or 12 piercing damage if used with two hands.", "Spear")
    for armor, damage in [
        ({"type": "natural"}, 6),
        ({"type": "armor", "armor": ["Hide"]}, 6),
        ({"type": "armor", "armor": ["Hide", "Shield"]}, 5),
        ({}, 5),
    ]:
        yield Case(f"two hands in {armor}", acts(spear, armor_class=[{"value": 15, **armor}]), {}, damage)
    both = {"name": "Multiattack", "desc": "It makes a spear attack and a cut attack."}
    yield Case("no hand is free", acts(both, spear, strike(), armor_class=["15, dex"]), {}, 10)
    for name, times in [("Cut (1/Day)", 1), ("Cut (Recharge 5\N{EN DASH}6)", 4 / 3)]:
        yield Case(name, acts(strike(name=name)), CUT, 5 * times, "1 1")

    ward = {"hit_points": 5, "damage_immunities": ["slashing"]}
    yield Case("no blow is wasted on the immune", CUT, ward, 5, measure="lost 3", fight="a vs b, archer")
    yield Case("nobody can hurt anybody", {**CUT, **ward}, {**CUT, **ward}, 1, measure="stalled 1")


def saves() -> Iterator[Case]:
    breath = acts({"name": "Breath", "dc": "DEX, 13, half", "damage": ["10, fire"]})
    yield Case("half on a save", breath, {"dexterity": 14}, 7.5)
    yield Case("a proficient save", breath, {"proficiencies": ["Saving Throw: DEX, 7"]}, 6.25)
    yield Case("immune", breath, {"damage_immunities": ["fire"]}, 0)
    yield Case("evasion", breath, {"dexterity": 14, **trait("Evasion")}, 2.5)
    text = "One creature " + HALF_ON_A_SAVE.format(20)
    ember = "It hurls a magical ember at a point it can see within 9 feet of it. "
    yield Case("no magic", acts({"name": "Blast", "desc": text}), trait("Magic Resistance"), 15)
    yield Case("magic", acts({"name": "Blast", "desc": ember + text}), trait("Magic Resistance"), 12.5)
    legend = trait(
        "Legendary Resistance (1/Day)", "If it fails a saving throw, it can choose to succeed instead."
    )
    blast = acts({"name": "Blast", "desc": "One creature " + HALF_ON_A_SAVE.format(40)})
    yield Case("legendary resistance", blast, legend, 40 + 20 / 4, "1 1")


def traits() -> Iterator[Case]:
    pack = {**CUT, **trait("Pack Tactics")}
    yield Case("no pack", pack, {}, 5)
    yield Case("a pack", pack, {}, 7.5, measure="lost 3", fight="2 a vs b")
    yield Case("blood frenzy", {**TWO_CUTS, **trait("Blood Frenzy")}, {}, 5 + (7.5 + 5) / 2)
    reckless = {**CUT, **trait("Reckless")}
    yield Case("reckless", reckless, {}, 7.5)
    yield Case("against the reckless", CUT, reckless, 5 + 7.5, "1 2 1")

    parry = trait("Parry", "He adds 2 to his AC against one melee attack that would hit him.")
    yield Case("one parry a round", TWO_CUTS, parry, 4 + 0.9 * 4 + 0.1 * 5)
    yield Case("and another the next", CUT, parry, 8, "1 2 1")
    yield Case("no parry of an arrow", BOW, parry, 5)

    drill = trait(
        "Drill",
        "Once per turn it can deal an extra 2 (1d4) damage to a creature it hits with a weapon attack "
        "if that creature is within 5 ft. of an ally of its own that isn't incapacitated.",
    )
    yield Case("drill alone", {**TWO_CUTS, **drill}, {}, 10)
    yield Case("drill", {**TWO_CUTS, **drill}, {}, 10 + 0.75 * 1.1 * 2.5, measure="lost 3", fight="2 a vs b")
    sneak = trait(
        "Sneak Attack (1/Turn)",
        "It deals an extra 2 (1d4) damage when it hits a target with a weapon attack and has "
        "advantage on the attack roll, or when the target is within 5 ft. of an ally of it "
        "that isn't incapacitated and it doesn't have disadvantage on the attack roll.",
    )
    yield Case("advantage earns a sneak attack", {**CUT, **sneak}, reckless, 7.5 + 0.8475 * 2.5, "2 1")

    zombie = {"hit_points": 4, **trait("Undead Fortitude")}
    yield Case("fortitude", CUT, zombie, 0.5 - 0.45 * 0.3, measure="out 2")
    yield Case("but not against light", acts(strike("10 radiant damage.")), zombie, 0.5, measure="out 2")
    text = (
        "If it takes {} damage or less that would reduce it to 0 hit points, it is reduced to 1 hit"
        " point instead."
    )
    for most, falls in [(10, 0.25), (9, 0.75)]:
        boar = {"hit_points": 4, **trait("Relentless", text.format(most))}
        yield Case(f"relentless to {most}", TWO_CUTS, boar, falls, measure="out 2")

    text = (
        "It regains 4 hit points at the start of its turn. "
        "If it takes acid or fire damage, this trait doesn't function at the start of its next turn."
    )
    mends = {**CUT, **trait("Regeneration", text)}
    torch = acts(strike("10 fire damage."))
    yield Case("regeneration", CUT, mends, 3, "1 2")
    yield Case("seared", torch, mends, 5, "1 2")
    yield Case("for one turn", torch, mends, 3, "1 2 2")
    text += " It dies only if it starts its turn with 0 hit points and doesn't regenerate."
    rises = {**CUT, "hit_points": 5, **trait("Regeneration", text)}
    yield Case("it rises", CUT, rises, 0, "1 2", "out 2", "a vs b, archer")
    yield Case("unless it is burnt", torch, rises, 0.5, "1 2 2", "out 2", "a vs b, archer")

    hot = trait(
        "Heated Body",
        "A creature that touches it or hits it with a melee attack while within 5 ft. of it takes"
        " 3 fire damage.",
    )
    yield Case("heat", TWO_CUTS, hot, 3, measure="lost 1")
    yield Case("heat fells between blows", {**TWO_CUTS, "hit_points": 3}, hot, 7.5)
    yield Case("heat spares an archer", BOW, hot, 0, measure="lost 1")
    hyena = acts(strike(name="Bite"), **trait("Rampage"))
    yield Case("rampage", hyena, {"hit_points": 1}, 0.25, measure="out 3", fight="a vs 3 b")
    burst = trait(
        "Burst",
        "When the b dies, it explodes, and each creature within 5 ft. of it " + HALF_ON_A_SAVE.format(8),
    )
    yield Case("a death burst", CUT, {"hit_points": 1, **burst}, 0.5 * 6, measure="lost 1")
    stench = trait(
        "Stench",
        "Any creature that starts its turn within 5 ft. of the b must succeed on a DC 11 "
        "Constitution saving throw or be poisoned until the start of its next turn. On a "
        "successful saving throw, the creature is immune to the stench for 24 hours.",
    )
    yield Case("a stench", CUT, stench, (5 + 2.5) / 2 + (5 * 3 / 4 + 2.5 / 4), "1 1")
    charge = trait(
        "Charge",
        "If the ram moves at least 20 ft. straight toward a target and then hits it with a cut attack on the "
        "same turn, the target takes an extra 4 slashing damage.",
    )
    yield Case("one charge", {**TWO_CUTS, **charge, "type": "ram"}, {}, 20 + 0.75 * 4, "1 1")
    tail = {"legendary_actions": [{"name": "Swipe (Costs 2 Actions)", "desc": "It makes a cut attack."}]}
    yield Case("legendary actions run out", {**CUT, **tail}, {}, 5, "2 2")
    yield Case("and come back", {**CUT, **tail}, {}, 15, "2 1 2")


def conditions() -> Iterator[Case]:
    wolf = on_a_failure("Strength", "be knocked prone.")
    yield Case("prone", wolf, {}, 5 + 7.5 / 4 + 5 * 3 / 4, "1 1")
    yield Case("until its turn", wolf, {}, 10, "1 2 1")
    yield Case("never prone", wolf, {"condition_immunities": ["Prone"]}, 10, "1 1")
    yield Case("an arrow at the prone", wolf, {}, 5 + 2.5 / 4 + 5 * 3 / 4, "1 2", "lost 3", "a, archer vs b")

    again = (
        " The target can repeat the saving throw at the end of each of its turns, ending the effect"
        " on itself on a success."
    )
    ghoul = on_a_failure("Constitution", "be paralyzed for 1 minute." + again)
    yield Case("paralysis", ghoul, CUT, 5 * 3 / 4 + 5 * 7 / 8, "1 2 2", "lost 1")
    daze = on_a_failure("Wisdom", "be stunned until the end of its next turn.")
    yield Case("one turn stunned", daze, CUT, 5 * 3 / 4 + 5, "1 2 2", "lost 1")
    glare = {
        "name": "Glare",
        "desc": "One creature must succeed on a DC 11 Wisdom saving throw or be frightened until the end "
        "of its next turn. If the save fails by 5 or more, it is also paralyzed for the same "
        "duration. A target that succeeds on the saving throw is immune to this for a day.",
    }
    cowed = 0.5 * 5 + 0.2 * 2.5
    yield Case("a bad failure, and immunity", acts(glare), CUT, cowed + (5 + cowed) / 2, "1 2 1 2", "lost 1")
    venom = on_a_failure(
        "Constitution",
        "become poisoned. While poisoned in this way, it takes 8 poison damage at the start of "
        "each of its turns." + again,
    )
    yield Case("venom", venom, {}, 5 + 8 / 4 + 8 / 8, "1 2 2")
    yield Case("no venom", venom, {"condition_immunities": ["Poisoned"]}, 5, "1 2 2")
    stone = acts(
        strike(
            "10 slashing damage, and the target must succeed on a DC 11 Constitution saving throw. "
            "On a failed save, the creature begins to turn to stone and is restrained. It must "
            "repeat the saving throw at the end of its next turn. On a success, the effect ends. On"
            " a failure, the creature is petrified for 1 hour."
        )
    )
    yield Case("stone", stone, {}, 1 / 8, "1 2", "out 2")
    drain = on_a_failure(
        "Constitution", "its hit point maximum is reduced by an amount equal to the damage taken."
    )
    mends = {**CUT, **trait("Regeneration", "It regains 50 hit points at the start of its turn.")}
    yield Case("a drained maximum", drain, mends, 2.5, "1 2")

    bite = strike(
        "10 piercing damage, and the target is grappled (escape DC 30). Until this grapple ends, "
        "the target is restrained, and the toad can't bite another target.",
        "Bite",
    )
    gulp = {
        "name": "Swallow",
        "desc": "The toad makes one bite attack against a Medium or smaller target it is grappling. If "
        "the attack hits, the target is swallowed, and the grapple ends. The swallowed target is "
        "blinded and restrained, and it takes 20 acid damage at the start of each of the toad's "
        "turns.",
    }
    toad = acts(bite, gulp, type="toad")
    yield Case("restrained", toad, CUT, (5 + 2.5) / 2, "1 2", "lost 1")
    swallowed = 0.5 * 0.75
    third = swallowed * 20 + 0.25 * 5 + (0.75 - swallowed) * 7.5
    yield Case("swallowed", toad, {}, 5 + (5 + 7.5) / 2 + third, "1 1 1")
    yield Case(
        "too large to swallow", toad, {"size": "Large"}, 5 + (5 + 7.5) / 2 + 0.25 * 5 + 0.75 * 7.5, "1 1 1"
    )


def spells() -> Iterator[Case]:
    def caster(lists: str) -> Fields:
        opening = (
            "It is a 5th-level spellcaster. Its spellcasting ability is Wisdom (spell save DC 11, +4 to hit)."
        )
        return trait("Spellcasting", f"{opening}\n{lists}")

    yield Case("a cantrip grows", caster("Cantrips (at will): sacred flame, light"), {}, 4.5)
    missiles = caster("1st level (1 slot): magic missile\n2nd level (1 slot): misty step")
    yield Case("the higher slot first", missiles, CUT, 14)
    yield Case("slots run out", missiles, CUT, 14 + 10.5, "1 1 1")
    yield Case("a shield", missiles, {**CUT, **caster("1st level (1 slot): shield")}, 10.5, "1 2 1")
    yield Case("a counterspell", missiles, {**CUT, **caster("3rd level (1 slot): counterspell")}, 0)
    yield Case("innate", caster("2/day each: magic missile"), CUT, 21, "1 1 1")
    yield Case("mage armor", CUT, {**CUT, **caster("1st level (1 slot): mage armor")}, 3.5)


class Rules(MonsterTest):
    def test_against_odds_worked_out_by_hand(self) -> None:
        cases = [case for group in (attacks, saves, traits, conditions, spells) for case in group()]
        rows = [
            {
                "fight": case.fight,
                "monsters": [monster("a", case.a), monster("b", case.b), monster("archer", BOW)],
                "steps": [int(who) for who in case.turns.split()],
                "hurt": case.hurt,
            }
            for case in cases
        ]
        self.save("cases.json", json.dumps(rows))
        outputs = self.outputs(PLAYER, "--method=exact")
        for number, case in enumerate(cases, 1):
            with self.subTest(case.title):
                self.assertAlmostEqual(outputs[f"{number} {case.measure}"]["mean"], case.wanted)

    def test_foes_may_pick_at_random_and_the_first_side_may_have_an_edge(self) -> None:
        self.save_monsters(a=CUT, b={**CUT, "hit_points": 50})
        rules = """use fifth_edition; deploy(encounter("a, b vs a", load(Monster, "m.json")))
            for who in [3, 1] { take_turn(who) }
            for who in everyone() { output who.full_hp - who.hp as "{who + 0}" }"""
        settings = ("--set=foes_gang_up=false", "--set=first_side_edge=Advantage")
        outputs = self.outputs(rules, "--method=exact", *settings)
        for who, lost in [("1", 2.5), ("2", 2.5), ("3", 7.5)]:
            self.assertAlmostEqual(outputs[who]["mean"], lost)


class LeftOut(MonsterTest):
    def test_a_monster_is_refused_by_name_unless_told_to_go_on(self) -> None:
        self.save_monsters(a={**CUT, "special_abilities": ["Keen Smell", "Spellcasting", "Keen Edge"]}, b=CUT)
        fight = ("fifth-edition", "--data=m.json", "--set=fight=a vs b", *QUICK)
        complaint = self.complaint(*fight)
        self.assertIn("a: Keen Edge; Spellcasting\n", complaint)
        self.assertIn("set the knob `leave_out_unplayed` to true", complaint)
        answer = json.dumps(self.report(*fight, "--set=leave_out_unplayed=true"))
        self.assertIn("a fights without these, which could move the odds: Keen Edge; Spellcasting", answer)
        self.assertNotIn("Keen Smell", answer)

    def test_some_abilities_matter_only_against_some_enemies(self) -> None:
        breath = acts({"name": "Breath", "dc": "DEX, 13, half", "damage": ["10, fire"]})
        self.save_monsters(a={**CUT, **trait("Magic Resistance")}, b=CUT, c=breath)
        rules = """use left_out
            let monsters = load(Monster, "m.json")
            for fight in ["a vs b", "a, c vs b", "a vs c"] {
              let roster = read_roster(fight, monsters.map(m => m.name))
              let blocks = roster.rows.map(row => block_of(monsters[row]))
              output left_out_of(roster, blocks)[1].size() as "{fight}"
            }"""
        found = {label: output["mean"] for label, output in self.outputs(rules, *QUICK).items()}
        self.assertEqual(found, {"a vs b": 0, "a, c vs b": 0, "a vs c": 1})


class Sheets(MonsterTest):
    def test_a_faulty_row_says_what_is_wrong(self) -> None:
        rules = """use fifth_deeds
            var made: [Deed] = []
            add_deeds(made, Block(name: "a", armor_class: 9, hit_points: 9, powers: load(Power, "p.csv")), 1)
            output made.size()"""
        for row, reason in [
            ("Zap,action,dex,11,fier,", 'Zap: there is no "fier" damage'),
            ("Zap,action,luck,11,fire,", 'Zap: there is no "luck" ability'),
            ("Zap,then,dex,11,fire,", "the first row of Zap goes on from nothing"),
            ("Zap,action,,11,fire,save", "Zap ends on a save, but does not say which"),
            ("Zap,action,dex,,fire,", "Zap has no `dc`"),
        ]:
            self.save("p.csv", f"name,when,save,dc,type,ends\n{row}\n")
            self.assertIn(reason, self.complaint(rules))

    def test_what_a_flat_sheet_must_say(self) -> None:
        rules = """use left_out
            let monsters = load(Monster, "m.csv", headings: monster_headings)
            vet(read_roster("imp vs imp", ["imp"]), monsters.map(m => block_of(m))); output 1"""
        for sheet, reason in [
            ("Aim,Damage\nimp,10,5,+5,1d4+2", "imp has damage but no attack bonus"),
            ("To Hit,Harm\nimp,10,5,+5,1d4+2", "imp has an attack bonus but no damage"),
            ("Aim,Harm\nimp,10,5,+5,1d4+2", "nobody in this fight has an attack"),
            ("To Hit,Damage\nimp,10,5,+5,1d4 and stuns", 'cannot read the damage of imp, "1d4 and stuns"'),
            ("To Hit,Damage,Immunities\nimp,15,9,6,1d8+4,slashing", "the 1d8+4 damage of imp has no type"),
            (
                "To Hit,Damage,Spells,Legendary\nimp,10,5,5,1d4,fireball,yes",
                "a `spell DC`; legendary actions",
            ),
        ]:
            self.save("m.csv", "Name,AC,HP," + sheet)
            self.assertIn(reason, self.complaint(rules))

    def test_a_flat_sheet_s_saving_throws(self) -> None:
        self.save("m.csv", 'Name,AC,HP,Str,Con,Saves,Cha Save\nimp,10,5,14,14,"Con +6, Wisdom -1",+3')
        rules = """use stat_blocks
            output block_of(load(Monster, "m.csv", headings: monster_headings)[1]).saves as "s" """
        self.assertEqual(self.outputs(rules, *QUICK)["s"]["rows"][0]["value"], [2, 0, 6, 0, -1, 3])

    def test_a_flat_sheet_and_a_fair_initiative(self) -> None:
        self.save(
            "mine.csv",
            "Name,AC,HP,To Hit,Damage,Attacks,Senses,Spells\n"
            'imp,10 (12 with a ward),5,+5 to hit,4 (1d4+2),2,"darkvision 60 ft., passive Perception 9",no',
        )
        arguments = ["--data", "mine.csv", "--set", "fight=imp vs imp", "--only", "side 1 wins"]
        outputs = self.outputs("fifth-edition", *arguments, "--method", "simulate", "--plays", "40000")
        self.assertAlmostEqual(outputs["side 1 wins"]["mean"], 0.5, delta=0.01)

    def test_fatigue_tells_over_a_day_only_through_the_death_spiral(self) -> None:
        arguments = ["--vary=death_spiral", "--vary=fatigue=0,10", "--set=rests=false"]
        arguments += ["--method=simulate", "--plays=2000"]
        results = self.report("sweep", "adventuring-day", *arguments)["results"]
        plain, plain_tired, fresh, tired = (outputs_of(r)["the party lasts the day"]["mean"] for r in results)
        self.assertEqual(plain, plain_tired)
        self.assertGreater(fresh, tired + 0.02)
