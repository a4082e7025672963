"""Rules that several tests of balance share."""

from harness.program import ROOT

DUEL = str(ROOT / "bench" / "models" / "duel.odds")

MOLE_RATS = ["fallout", "--set=fight=raider leader vs 3 mole rats"]

STAT_DUEL = """
use normal_curve
knob attack = 100; knob hp = 60; knob armor = 2
let blade = Weapon(effect: 20, spread: 6)
let hero = Character(name: "hero", attack: attack, defence: 100, hp: hp, armor: armor, weapon: blade)
let rival = Character(name: "rival", attack: 100, defence: 100, hp: 60, armor: 2, weapon: blade)
output duel(hero, rival) == FirstWins as "hero wins"
"""

SIMULATE = ["--method", "simulate"]
BOTH_METHODS: list[list[str]] = [[], SIMULATE]
