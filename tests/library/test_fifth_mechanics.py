"""A tiny fight for each fifth-edition mechanic, whose exact odds are worked out here from the SRD's rules.

Unless a case says otherwise, everyone has 200 hit points, an attack hits on 11 or more, a save needs 11 or
more, and turns go in the order of the roster. The rules take a while to read, so one run has every case.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction as F
from functools import cache
from typing import Any

from harness.monsters import Fields, MonsterTest, strike, trait
from harness.program import chance_of

HALF = F(1, 2)
# The chance of a hit and of a natural 20, with disadvantage (-1), neither, or advantage (1).
HITS = {-1: F(1, 4), 0: HALF, 1: F(3, 4)}
TWENTIES = {-1: F(1, 400), 0: F(1, 20), 1: F(39, 400)}
REPEATS = (
    " The target can repeat the saving throw at the end of each of its turns, ending the effect on itself "
    "on a success."
)


def dice(count: int, sides: int, plus: int = 0) -> dict[int, F]:
    sums = Counter({plus: 1})
    for _ in range(count):
        sums = sum(
            (Counter({s + face: n for s, n in sums.items()}) for face in range(1, sides + 1)), Counter()
        )
    return {total: F(ways, sides**count) for total, ways in sums.items()}


def mean(odds: dict[int, F], value: Callable[[int], F | int]) -> F:
    return sum((p * value(total) for total, p in odds.items()), F(0))


def half_on_a_save(odds: dict[int, F]) -> F:
    return mean(odds, lambda total: F(total + total // 2, 2))


def forces(save: str, result: str, name: str = "Hex") -> Fields:
    aim = "SELF targets one creature within 30 feet of it."
    return {"name": name, "desc": f"{aim} The target must succeed on a DC {save} saving throw or {result}"}


def acts(*actions: Fields, **fields: Any) -> Fields:
    return {"actions": list(actions), **fields}


def zaps(damage: int, name: str = "Zap") -> Fields:
    """Nobody can make this save."""
    return acts(forces("40 Charisma", f"take {damage} force damage.", name))


def casts(*spells: str, slots: tuple[int, ...] = (), **fields: Any) -> Fields:
    listed = [{"name": spell} for spell in spells]
    return {"spells": listed, "spell_dc": 11, "spell_attack": 4, "spell_slots": slots, **fields}


def slot(level: int) -> tuple[int, ...]:
    return (0,) * (level - 1) + (1,)


CUT = acts(strike(), type="humanoid")
# A barbarian has no features here but death saves and d12s for hit dice.
HERO = {**CUT, "class": "Barbarian", "level": "2", "constitution": 10}
BURSTS = (
    "When SELF dies, it explodes, and each creature within 5 ft. of it must succeed on a DC 40 Charisma "
    "saving throw or take 14 force damage."
)
CAST: dict[str, Fields] = {
    "dummy": {"type": "humanoid"},
    "cutter": CUT,
    "knife": acts(strike("12 (1d4 + 10) piercing damage.")),
    "bow": acts({"name": "Bow", "desc": "Ranged Weapon Attack: +4 to hit. Hit: 7 piercing damage."}),
    "flame": acts(forces("11 Dexterity", "take 40 fire damage.")),
    "zapper": zaps(10),
    "bolt": zaps(10, "Zap (1/Day)"),
    "hero": {**HERO, "hit_points": 10},
    "post": {"hit_points": 10},
    "bomb": {"hit_points": 1, **trait("Death Burst", BURSTS)},
    "stout": {**HERO, "hit_points": 16},
}


@dataclass
class Case:
    """`lost` is the mean loss of hit points, by place in the roster. `states` has chances."""

    name: str
    fight: str
    rounds: int
    lost: dict[int, F | int] = field(default_factory=dict)
    states: dict[tuple[int, str], F | int] = field(default_factory=dict)
    a: Fields | None = None
    b: Fields | None = None
    twice: bool = False  # the first of the roster is copied into a second such fight


def conditions() -> Iterator[Case]:
    # The edge of melee and ranged attacks on it, whether a melee hit is critical, its chance of failing a
    # Dexterity save, and the edge of its own attack if it has one.
    table: dict[str, tuple[int, int, bool, F | int, int | None]] = {
        "": (0, 0, False, HALF, 0),
        "be blinded for 1 minute": (1, 1, False, HALF, -1),
        "be deafened for 1 minute": (0, 0, False, HALF, 0),
        "be frightened for 1 minute": (0, 0, False, HALF, -1),
        "be incapacitated for 1 minute": (0, 0, False, HALF, None),
        "be paralyzed for 1 minute": (1, 1, True, 1, None),
        "be poisoned for 1 minute": (0, 0, False, HALF, -1),
        "be knocked prone": (1, -1, False, HALF, 0),
        "be restrained for 1 minute": (1, 1, False, F(3, 4), -1),
        "be stunned for 1 minute": (1, 1, False, 1, None),
        "fall unconscious for 1 minute": (1, 0, True, 1, None),
    }

    def taken(result: str) -> F:
        melee, ranged, is_critical, fails, _ = table[result]
        doubled = HITS[melee] if is_critical else TWENTIES[melee]
        return HITS[melee] * F(25, 2) + doubled * F(5, 2) + HITS[ranged] * 7 + fails * 40

    def dealt(result: str) -> F:
        edge = table[result][4]
        return F(0) if edge is None else 10 * HITS[edge]

    for result in list(table)[1:]:
        sting = strike(
            f"1 piercing damage, and the target must succeed on a DC 11 Constitution save or {result}."
        )
        lost = {1: (dealt(result) + 3 * dealt("")) / 4, 5: HALF + (taken(result) + 3 * taken("")) / 4}
        yield Case(result, "A, knife, bow, flame vs cutter", 1, {**lost}, a=acts(sting, hit_points=100))

    hex_once = "Hex (1/Day)"
    charms = acts(forces("11 Wisdom", "be magically charmed for 1 minute.", hex_once))
    yield Case("charmed", "A vs cutter", 2, {1: 5}, a=charms)
    holds = acts(forces("11 Wisdom", "be paralyzed for 1 minute." + REPEATS, hex_once))
    yield Case("a save each turn", "A vs cutter", 3, {1: 5 * (HALF + F(3, 4) + F(7, 8))}, a=holds)
    stuns = acts(forces("11 Wisdom", "be stunned until the end of its next turn.", hex_once))
    yield Case("an effect of one turn", "A vs cutter", 2, {1: F(5, 2) + 5}, a=stuns)
    sickens = acts(forces("40 Wisdom", "be poisoned for 1 minute.", hex_once))
    yield Case("a survivor starts afresh", "cutter vs B", 1, {2: 5}, b=sickens, twice=True)
    unseen = {**CUT, **casts("Greater Invisibility* (1/day)")}
    yield Case("invisible", "A vs cutter", 1, {1: F(5, 2), 2: F(15, 2)}, a=unseen)

    grabs = "10 bludgeoning damage, and the target is grappled (escape DC 11)."
    yield Case("grappled", "A vs cutter", 2, {1: 10, 2: 10}, a=acts(strike(grabs)))
    binds = acts(strike(grabs + " Until this grapple ends, the target is restrained."))
    yield Case("escaping", "A vs dummy", 2, {2: 5 + 10 * (HITS[1] + 3 * HITS[0]) / 4}, a=binds)
    stones = strike(
        "1 piercing damage, and the target must succeed on a DC 11 Constitution saving throw against being "
        "magically petrified. On a failed save, the creature begins to turn to stone and is restrained. It "
        "must repeat the saving throw at the end of its next turn. On a success, the effect ends. On a "
        "failure, the creature is petrified for 24 hours."
    )
    yield Case("petrified", "A vs dummy", 1, states={(2, "Fighting"): F(7, 8)}, a=acts(stones))


@cache
def felled(hp: int, turns: int, is_seared_by_hits: bool) -> F:
    """The chance that hits of 10 fell a creature of 25 hit points that regains 6 a turn."""
    if hp <= 0 or turns == 0:
        return F(hp <= 0)
    after_hit = hp - 10 if is_seared_by_hits or hp <= 10 else hp - 4
    return sum(
        (felled(left, turns - 1, is_seared_by_hits) / 2 for left in (after_hit, min(25, hp + 6))), F(0)
    )


def monsters() -> Iterator[Case]:
    knits = trait(
        "Regeneration",
        "It regains 6 hit points at the start of its turn if it has at least 1 hit point. If it takes fire "
        "damage, this trait doesn't function at the start of its next turn.",
    )
    for kind in ("slashing", "fire"):
        falls = {(2, "Fallen"): felled(25, 7, kind == "fire")}
        hitter, victim = acts(strike(f"10 {kind} damage.")), {**knits, "hit_points": 25}
        yield Case(f"regeneration and {kind}", "A vs B", 7, states={**falls}, a=hitter, b=victim)

    rises = trait(
        "Regeneration",
        "It regains 6 hit points at the start of its turn. It dies only if it starts its turn with 0 hit "
        "points and doesn't regenerate.",
    )
    troll = {**rises, "hit_points": 10}
    yield Case("it rises beside a friend", "zapper vs B, dummy", 1, {2: 4}, b=troll)
    yield Case("alone it has lost", "zapper vs B", 1, states={(2, "Down"): 1}, b=troll)

    resists = trait(
        "Magic Resistance", "It has advantage on saving throws against spells and other magical effects."
    )
    yield Case(
        "magic resistance", "A, flame vs B", 1, {3: F(9, 2) / 4 + 20}, a=casts("Sacred Flame"), b=resists
    )
    legend = trait(
        "Legendary Resistance (1/Day)", "If it fails a saving throw, it can choose to succeed instead."
    )
    # It falls at its second failure in four saves.
    frail = {**legend, "hit_points": 40}
    yield Case("legendary resistance", "flame vs B", 4, states={(2, "Fallen"): F(11, 16)}, b=frail)

    # One legendary action follows each other creature's turn, up to three points' worth between its own
    # turns.
    for name, foes, extra in [("Swipe", 2, 2), ("Swipe", 4, 3), ("Swipe (Costs 2 Actions)", 4, 1)]:
        swipes = {**CUT, "legendary_actions": [{"name": name, "desc": "It makes a cut attack."}]}
        fight = f"A vs B, {foes - 1} dummy"
        yield Case(
            f"{name} among {foes}", fight, 2, {2: 2 * 5 * (1 + extra)}, a=swipes, b={"hit_points": 150}
        )

    yield Case("an aura", "A vs dummy", 2, {2: 7 + 10}, a={**CUT, **casts("Searing Air")})
    reeks = trait(
        "Stench",
        "Any creature that starts its turn within 5 ft. of SELF must succeed on a DC 11 Constitution "
        "saving throw or be poisoned until the start of its next turn. On a successful saving throw, the "
        "creature is immune to its Stench for 24 hours.",
    )
    sick = [HALF, F(1, 4), F(1, 8)]
    yield Case("an aura that wears off", "A vs cutter", 3, {1: sum(5 - p * F(5, 2) for p in sick)}, a=reeks)
    yield Case("recharge", "A vs dummy", 3, {2: 10 + F(20, 3)}, a=zaps(10, "Zap (Recharge 5-6)"))


def spells() -> Iterator[Case]:
    yield Case("slots", "A vs dummy", 5, {2: (3 + 3 + 4) * F(7, 2)}, a=casts("Magic Missile", slots=(2, 1)))
    yield Case("a cantrip grows", "A vs dummy", 1, {2: F(11, 20) * 11}, a=casts("Fire Bolt", caster_level=5))
    burnt = half_on_a_save(dice(4, 6))
    hands = casts("Burning Hands", slots=slot(2))
    yield Case("an area, from a higher slot", "A vs 2 dummy", 1, {2: burnt, 3: burnt}, a=hands)
    holder = casts("Hold Person", slots=slot(2))
    for damage, keeps in [(10, F(11, 20)), (31, F(6, 20))]:
        lost = damage + 5 * (1 - keeps / 2)
        yield Case(f"concentration after {damage}", "A vs B, cutter", 1, {1: lost}, a=holder, b=zaps(damage))
    yield Case("bless", "A, cutter vs dummy", 1, {3: 10 * (HALF + F(1, 8))}, a=casts("Bless", slots=slot(1)))

    # It is spent only on an 11 to 15, which it turns into a miss.
    shielded = casts("Shield", slots=slot(1))
    yield Case("shield", "cutter vs B", 2, {2: 10 * (F(1, 4) + F(3, 4) / 4 + F(1, 4) / 2)}, b=shielded)
    yield Case(
        "shield and darts", "A vs B", 2, {2: F(21, 2)}, a=casts("Magic Missile", slots=(2,)), b=shielded
    )
    # A 3rd-level slot stops a 4th-level spell on a 14 or more.
    guardian, counters = casts("Guardian of Faith", slots=slot(4)), casts("Counterspell", slots=slot(3))
    yield Case("counterspell", "A vs B", 1, {2: F(13, 20) * 15}, a=guardian, b=counters)
    yield Case("mirror image", "A vs cutter", 1, {1: F(5, 4)}, a=casts("Mirror Image", slots=slot(2)))
    yield Case("blur", "A vs cutter", 1, {1: F(5, 2)}, a=casts("Blur", slots=slot(2)))
    awake = mean(dice(5, 8), lambda total: total < 22)
    yield Case(
        "sleep", "A vs B", 1, {1: 5 * awake}, a=casts("Sleep", slots=slot(1)), b={**CUT, "hit_points": 22}
    )
    weapon = casts("Spiritual Weapon", slots=slot(2), wisdom=14)
    yield Case("spiritual weapon", "A vs dummy", 2, {2: 2 * (F(13, 4) + F(9, 40))}, a=weapon)
    spirits = casts("Spirit Guardians", slots=slot(3))
    yield Case("spirit guardians", "A vs dummy", 2, {2: 2 * half_on_a_save(dice(3, 8))}, a=spirits)
    guided = F(11, 20) * 14 + 10 * (HITS[1] + HITS[0]) / 2 + 5
    yield Case("guiding bolt", "A, 2 cutter vs dummy", 1, {4: guided}, a=casts("Guiding Bolt", slots=slot(1)))
    # A hit burns again, and a miss does half of the first damage.
    acid = F(11, 20) * 10 + HALF * 5 + HALF * mean(dice(4, 4), lambda total: total // 2)
    yield Case("acid arrow", "A vs cutter", 2, {2: acid}, a=casts("Acid Arrow", slots=slot(2)))
    # One that grovels loses a turn, and is prone until its next.
    commands, friend = casts("Command", slots=slot(1)), {**CUT, "hit_points": 100}
    yield Case("command", "A, B vs cutter", 2, {2: F(5, 2) + 5, 3: 5 + F(25, 4)}, a=commands, b=friend)
    yield Case("charm person", "A vs cutter", 1, {1: 5 * F(3, 4)}, a=casts("Charm Person", slots=slot(1)))
    turned = casts("Dominate Person", slots=slot(5))
    yield Case("dominate", "A vs cutter, B", 1, {1: F(15, 4), 3: F(5, 4)}, a=turned, b={"type": "beast"})
    stunner = casts("Power Word Stun", slots=slot(8))
    yield Case("a word that stuns", "A vs B", 2, {1: F(5, 2)}, a=stunner, b={**CUT, "hit_points": 150})
    yield Case("a word that fails", "A vs B", 2, {1: 10}, a=stunner, b={**CUT, "hit_points": 151})
    dust = casts("Disintegrate", slots=slot(6))
    yield Case(
        "disintegrate",
        "A vs B",
        1,
        states={(2, "Fallen"): HALF},
        a=dust,
        b={**HERO, "hit_points": 50, "dexterity": 10},
    )
    yield Case("harm", "A vs B", 1, {2: 4}, a=casts("Harm", slots=slot(6)), b={"hit_points": 5})


@cache
def death_saves(successes: int = 0, failures: int = 0) -> F:
    """The chance of dying. A 20 or a third success ends it, and a 1 counts twice."""
    if successes == 3 or failures >= 3:
        return F(failures >= 3)
    worse = 8 * death_saves(successes, failures + 1) + death_saves(successes, failures + 2)
    return (10 * death_saves(successes + 1, failures) + worse) / 20


def dying() -> Iterator[Case]:
    yield Case("death saves", "bolt vs hero, cutter", 5, states={(2, "Fallen"): death_saves()})
    yield Case("a 20 on a death save", "bolt vs hero, cutter", 1, states={(2, "Fighting"): F(1, 20)})
    for damage in (19, 20):
        yield Case(
            f"a blow of {damage}",
            "A vs hero, cutter",
            1,
            states={(2, "Fallen"): damage == 20},
            a=zaps(damage),
        )
    healer = casts("Cure Wounds", slots=slot(1), wisdom=12)
    yield Case("healing", "bolt vs A, B", 1, {3: 10 - F(11, 2)}, a=healer, b={**CUT, "hit_points": 20})
    yield Case("healing the fallen", "zapper vs A, hero", 1, {1: 5, 3: 10 - F(11, 2)}, a=healer)


def characters() -> Iterator[Case]:
    # +7 hits on 8 or more, and a 19 is critical. With Action Surge there are four attacks, and then two.
    yield Case("fighter", "level 5 fighter vs dummy", 2, {2: 6 * (F(13, 20) * F(21, 2) + F(2, 20) * F(9, 2))})
    # +5 hits on 10 or more.
    quick = {"class": "Fighter 1", "attacks": 3}
    yield Case("a sheet's attacks", "A vs dummy", 1, {2: 3 * (F(11, 20) * F(19, 2) + F(9, 40))}, a=quick)
    yield Case("second wind", "A vs level 1 fighter", 1, {2: 11 - F(13, 2)}, a=zaps(11))
    # Its save of +1 fails on 1 to 10, twice over.
    stuns = acts(forces("12 Wisdom", "take 30 psychic damage."))
    yield Case("indomitable", "A vs level 9 fighter", 1, {2: F(30, 4)}, a=stuns)

    # Both blades hit on 10 or more, and the first that hits brings Sneak Attack.
    hits, dice_rolled = F(11, 20), F(12, 20)
    blades = 2 * dice_rolled * F(7, 2) + hits * 3
    yield Case("a rogue alone", "level 3 rogue vs dummy", 1, {2: blades})
    yield Case(
        "sneak attack", "level 3 rogue, dummy vs B", 1, {3: blades + (2 - hits) * dice_rolled * 7}, b={}
    )
    yield Case("uncanny dodge", "2 cutter vs level 5 rogue", 1, {3: 10 - F(3, 4) * 5})
    blast = (
        "Each creature in a 15-foot cone must make a DC 18 Dexterity saving throw, taking 20 fire damage on"
        " a failed save, or half as much damage on a successful one."
    )
    yield Case("evasion", "A vs level 7 rogue", 1, {2: 5}, a=acts({"name": "Blast", "desc": blast}))

    sure = (
        "Each creature in a 15-foot cone must succeed on a DC 40 Charisma saving throw or take 16 force "
        "damage."
    )
    wave = acts({"name": "Wave (1/Day)", "desc": sure})
    cleric = {"class": "Cleric", "level": "6", "spells": [{"name": "none"}]}
    # Healing Word gives 1d4 + 4, and 3 more to each of them.
    healer = {**cleric, "spells": [{"name": "Healing Word"}], "spell_slots": [1]}
    yield Case("a life cleric's spell", "A vs B, stout", 1, {2: 16 - 3, 3: 16 - F(19, 2)}, a=wave, b=healer)
    yield Case("preserve life", "A vs B, stout", 1, {2: 16, 3: 8}, a=wave, b=cleric)
    zombie = {**CUT, "type": "undead"}
    yield Case("turn undead", "A vs 2 B", 1, {1: 5}, a={**cleric, "spell_dc": 11}, b=zombie)
    evoker = {"class": "Wizard", "level": "10", "spells": [{"name": "Poison Spray"}], "spell_dc": 11}
    yield Case("potent cantrip", "A vs dummy", 1, {2: half_on_a_save(dice(2, 12))}, a=evoker)
    burning = {**evoker, "spells": [{"name": "Burning Hands"}], "spell_slots": [1]}
    yield Case("empowered evocation", "A vs dummy", 1, {2: half_on_a_save(dice(3, 6, 5))}, a=burning)


@cache
def after_hit_dice(hp: int, left: int) -> dict[tuple[int, int], F]:
    """The hit points out of 30 and the d12s left, if one is rolled whenever 6.5 would not be wasted."""
    if left == 0 or 30 - hp < 6.5:
        return {(hp, left): F(1)}
    odds: dict[tuple[int, int], F] = {}
    for face in range(1, 13):
        for end, p in after_hit_dice(min(30, hp + face), left - 1).items():
            odds[end] = odds.get(end, F(0)) + p / 12
    return odds


@cache
def bleeds(successes: int = 0, failures: int = 0) -> F:
    """Each round a friend with +1 in Wisdom tries a DC 10 check, and if that fails there is a death save."""
    if successes == 3 or failures >= 3:
        return F(failures >= 3)
    worse = 8 * bleeds(successes, failures + 1) + bleeds(successes, failures + 2)
    return F(8, 20) * (10 * bleeds(successes + 1, failures) + worse) / 20


def days() -> Iterator[Case]:
    """A bomb dies of the first dart, and takes 14 hit points from everyone."""
    darter = {
        **casts("Magic Missile (at will)"),
        "class": "Barbarian 2",
        "constitution": 10,
        "hit_points": 30,
    }
    rested = after_hit_dice(16, 2)
    # A long rest gives back one of the two dice.
    again = [
        (p * q, hp)
        for (_, n), p in rested.items()
        for (hp, _), q in after_hit_dice(16, min(2, n + 1)).items()
    ]
    for day, lost in [
        ("bomb / bomb", 28),
        ("bomb / rest", 30 - sum(p * hp for (hp, _), p in rested.items())),
        ("bomb / long rest", 0),
        ("bomb / rest / long rest / bomb / rest", 30 - sum(p * hp for p, hp in again)),
    ]:
        yield Case(day, f"A vs {day}", 0, {1: lost}, a=darter)

    frail = {"class": "Barbarian 2", "hit_points": 14}
    # Half the time its own turn comes after the blast, and so a death save comes before any help.
    dies = (bleeds() + bleeds() / F(8, 20)) / 2
    yield Case("first aid", "B, A vs bomb", 0, states={(1, "Fallen"): dies}, a=darter, b=frail)

    # A 20 on a death save after a defeat does not turn it into a win.
    beaten = {(1, "Fighting"): F(0), (1, "Fallen"): death_saves()}
    yield Case("a defeat", "A vs zapper / post", 0, {2: 0}, {**beaten}, a={**frail, "hit_points": 10})

    # Unless it dies, it is on its feet for the next fight.
    priest = {**darter, "class": "Cleric 2", "dexterity": 14, "wisdom": 12}
    stands = {(1, "Fighting"): 1 - dies}
    yield Case("healing between fights", "B, A vs bomb / post", 0, states={**stands}, a=priest, b=frail)

    # One casting fells a post of 10 hit points. A post that is left standing stays in the last fight's second
    # place.
    fells = mean(dice(3, 4, 3), lambda total: total >= 10)
    for caster, day, wins in [
        ("Sorcerer", "post / rest / post", F(0)),
        ("Sorcerer", "post / long rest / post", fells**2),
        ("Wizard", "post / rest / post", fells**2),
        ("Wizard", "post / rest / post / rest / post", F(0)),
    ]:
        sheet = casts("Magic Missile", slots=(1,), **{"class": f"{caster} 1"})
        yield Case(f"{caster}: {day}", f"A vs {day}", 0, states={(2, "Fallen"): wins}, a=sheet)

    # Bless lasts a minute, so the second fight's casting takes the last slot.
    blessed = casts("Bless*", "Magic Missile", slots=(3,), **{"class": "Sorcerer 1"})
    yield Case("a short spell before each fight", "A vs post / post", 0, states={(2, "Fallen"): 0}, a=blessed)

    # Second Wind comes before any hit die, and is back for the next rest. It leaves too little to roll a die
    # for.
    knight = {**darter, "class": "Fighter 10", "hit_points": 200, "constitution": 20}
    wind = dice(1, 10, 10)
    left = mean(wind, lambda first: mean(wind, lambda second: max(0, max(0, 14 - first) + 14 - second)))
    yield Case("second wind at two rests", "A vs bomb / rest / bomb / rest", 0, {1: left}, a=knight)


# A case with no rounds is a whole day. One roll picks the case, so that each is worked out by itself.
RULES = """use fifth_day
struct Case { fight: Text, rounds: Int, twice: Bool }
let cases = load(Case, "cases.json")
let monsters = load(Monster, "m.json")
let spells = srd_spells + load(Power, "own.csv")
fn prepared(all: [Case]) { all.map(case => outing_of(case.fight, monsters, spells: spells)) }
let outings = prepared(cases)
let n = d(cases.size())
let outing = outings[n]
if cases[n].rounds == 0 { play_outing(outing) } else {
  for time in 0..cases[n].twice + 0 {
    let survivors = units
    deploy(Encounter(roster: outing.plan.stages[1].roster, troupe: outing.troupe))
    if time == 1 { units[1] = survivors[1] }
    if cases[n].twice { roll_initiative() }
    play_rounds(everyone(), who => take_turn(who), most_rounds: cases[n].rounds)
  }
}
for who in everyone() {
  output who.full_hp - who.hp as "{n} lost {who + 0}"
  output who.state as "{n} state {who + 0}"
}
"""
OWN_SPELLS = "name,level,when,target,damage,type\nSearing Air,0,turn start,area,1d6,fire\n"


class Mechanics(MonsterTest):
    def test_each_fight(self) -> None:
        cases = [*conditions(), *monsters(), *spells(), *dying(), *characters(), *days()]
        cast = dict(CAST)
        listed = []
        for n, case in enumerate(cases, 1):
            own = {"A": case.a, "B": case.b}
            fight = case.fight
            for letter, fields in own.items():
                if fields is not None:
                    name = letter.lower() + "".join("klmnopqrst"[int(digit)] for digit in str(n))
                    cast[name] = fields
                    fight = fight.replace(letter, name)
            listed.append({"fight": fight, "rounds": case.rounds, "twice": case.twice})
        self.save_monsters(**{n: json.loads(json.dumps(cast[n]).replace("SELF", f"the {n}")) for n in cast})
        self.save("cases.json", json.dumps(listed))
        self.save("own.csv", OWN_SPELLS)
        self.save("cases.odds", RULES)
        outputs = self.outputs("cases.odds", "--method=exact")
        for n, case in enumerate(cases, 1):
            with self.subTest(case.name):
                self.assertTrue(case.lost or case.states)
                for place, lost in case.lost.items():
                    self.assertAlmostEqual(outputs[f"{n} lost {place}"]["mean"], float(lost), places=9)
                for (place, state), chance in case.states.items():
                    found = chance_of(outputs[f"{n} state {place}"], state)
                    self.assertAlmostEqual(found, float(chance), places=9)
