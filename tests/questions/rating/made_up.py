"""Rules whose rows have known strengths. Each pair also has a misfit of its own, which no scale can hold."""

import math
import random

TABLE = """
struct Row { name: Text, strength: Real, misfits: [Real] }
let rows = load(Row, "rows.csv")
fn lead(a, b) {
  let row = rows.named(a)
  row.strength - rows.named(b).strength + row.misfits[rows.index_of(each => each.name == b)]
}
fn logistic(x) { 1 / (1 + exp(-x)) }
"""
# Whoever is listed first has an edge, and one play in five is a draw.
CROWDS = f"""{TABLE}
knob fight = "1/r0/1/r1"
rate_by(fight, rows.map(row => row.name), "<n>/<a>/<m>/<b>", "first wins")
let parts = fight.split("/")
let gap = lead(parts[2], parts[4]) + ln(parts[1].to_int() / parts[3].to_int())
output chance(0.8 * logistic(6 * gap + 0.5)) as "first wins"
"""
DUELS = f"""{TABLE}
knob champion = "r0"
knob challenger = "r1"
output chance(logistic(lead(champion, challenger))) as "champion wins"
"""


def table(rows: int, spread: float, misfit: float, seed: int) -> tuple[str, dict[str, float]]:
    """The sheet, and each row's strength. Its level follows its strength."""
    luck = random.Random(seed)
    strengths = [luck.uniform(-spread, spread) for _ in range(rows)]
    upper = [[luck.gauss(0, misfit) for _ in range(rows)] for _ in range(rows)]
    lines = ["name,strength,level,misfits"]
    for a, strength in enumerate(strengths):
        misfits = [0 if a == b else upper[a][b] if a < b else -upper[b][a] for b in range(rows)]
        level = round(2 * (strength + spread)) + 1
        lines.append(f"r{a},{strength:.6f},{level},{';'.join(f'{each:.6f}' for each in misfits)}")
    mean = sum(strengths) / rows
    return "\n".join(lines), {f"r{a}": strength - mean for a, strength in enumerate(strengths)}


def points(strength: float) -> float:
    return 100 * math.exp(strength)


def elo(strength: float) -> float:
    return 1500 + 400 * strength / math.log(10)
