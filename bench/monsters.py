"""Counts the monsters of a file that fight with nothing left out, and tries each against a few others.

Run it by itself, with the program and the monster file of the 5e-bits database:

    python3 bench/monsters.py build/oddsworth 5e-SRD-Monsters.json
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

MODEL = Path(__file__).with_suffix(".odds")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("monsters", type=Path)
    parser.add_argument("--plays", type=int, default=10, help="of each bout")
    options = parser.parse_args()
    command = [str(options.program.resolve()), str(MODEL), f"--data=monsters.json={options.monsters}"]
    command += ["--method=simulate", f"--plays={options.plays}", "--max-steps=2000000000", "--format=json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        return done.returncode
    outputs = json.loads(done.stdout)["results"][0]["outputs"]
    rows = {output["label"]: [row["value"] for row in output["rows"]] for output in outputs}

    whole = [(name, assumed) for name, lacks, assumed in rows["read"] if not lacks]
    noted = [assumed for _, assumed in whole if assumed]
    print(f"{len(whole)} of {len(rows['read'])} monsters fight with nothing left out.")
    print(f"\n{len(noted)} of those have an ability that an assumption sets aside:")
    print("\n".join(f"  {assumed}" for assumed in noted))
    print("\nThe rest lack:")
    print("\n".join(f"  {name}: {lacks}" for name, lacks, _ in rows["read"] if lacks))
    called_off = rows.get("called off", [])
    print(f"\n{len(called_off)} of {rows['bouts'][0]} bouts were called off in some play:")
    print("\n".join(f"  {bout}: {reason}" for bout, reason in called_off))
    return 0


if __name__ == "__main__":
    sys.exit(main())
