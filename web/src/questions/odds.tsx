import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { colour, Key } from "../charts/chart";
import { Outputs } from "../charts/outputs";
import type { Explanation, Result, RunDocument } from "../engine/protocol";
import { chanceOf, type Series, seriesOf } from "../figures/outputs";
import { counted, estimateText, percentage } from "../figures/words";
import { Badge, badgeFor, Card, Figure, Prose, Remark, Tile } from "../ui/controls";
import { arenaOf, parseFight } from "../work/fight";
import { Footnote, LookBar, lookOf } from "./forms";
import { type Bench, settingWords, type Topic } from "./topic";

/** What a game master wants first: the battle kit's `... wins` outputs. */
function Winners({ sides }: { sides: Series[] }): VNode {
  return (
    <Card title="Who wins?" aside={badgeFor(sides)}>
      <div class="tiles">
        {sides.map((side, index) => (
          <div class="tile">
            <Key index={index} name={side.label} />
            <Figure text={percentage(chanceOf(side, true))} />
          </div>
        ))}
      </div>
      <div class="split" aria-hidden="true">
        {sides.map((side, index) => (
          <i style={{ width: `${100 * chanceOf(side, true).p}%`, background: colour(index) }} />
        ))}
      </div>
    </Card>
  );
}

function Account({ explanation }: { explanation: Explanation }): VNode {
  const { labels, method, states, techniques, costs, advice } = explanation;
  const dearest = costs.map(({ line, states, variables }) => {
    const sizes = variables.map(({ name, values }) => `; \`${name}\` takes ${counted(values, "value")}`);
    return `line ${line} costs ${counted(states, "state")}${sizes.join("")}`;
  });
  return (
    <Card title={`How: ${labels.join(", ") || "the whole play"}`} aside={<Badge method={method} />}>
      <ul class="points">
        <li>
          {method === "exact" ? "worked out in" : "simulated, after giving up at"} {counted(states, "state")}
        </li>
        {[...techniques, ...dearest, ...advice].map((text) => (
          <li>
            <Prose text={text} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function ResultOutputs({ bench, result }: { bench: Bench; result: Result }): VNode {
  const fight = arenaOf(bench.outline)?.knob.name;
  const [sides, others, leftOut] = useMemo(() => {
    const all = seriesOf(result);
    // In the roster's order, so that each side has the colour that it was picked in.
    const roster = fight === undefined ? [] : parseFight(String(result.knobs[fight]), []).sides;
    const labels = roster.map(({ title }, at) => `${title || `side ${at + 1}`} wins`);
    const found = labels.flatMap((label) => all.find((series) => series.label === label) ?? []);
    const winners = found.length === labels.length ? found : [];
    const remarks = all.filter(({ label }) => fight !== undefined && label.startsWith("not modelled "));
    return [winners, all.filter((series) => !winners.includes(series) && !remarks.includes(series)), remarks];
  }, [result, fight]);
  return (
    <>
      {sides.length > 0 && <Winners sides={sides} />}
      {leftOut.length > 0 && <Remark text={`${leftOut.map(({ label }) => label.replace("not", "Not")).join(". ")}.`} />}
      <Outputs all={others} look={lookOf(bench)} />
      <Footnote results={[result]} />
    </>
  );
}

function Results({ bench, document }: { bench: Bench; document: RunDocument }): VNode | null {
  const [result] = document.results;
  if (!result) return null;
  const { goal, choices } = bench.outline;
  return (
    <>
      {result.goal && goal && (
        <Card title={goal.text} aside={<Badge method={result.goal.method} />}>
          <Tile
            title={result.goal.play === "as-written" ? "As written" : "Under best play"}
            text={estimateText({ ...result.goal, is_chance: goal.isChance || undefined })}
          />
        </Card>
      )}
      <ResultOutputs bench={bench} result={result} />
      {result.outputs.length === 0 && !result.goal && (
        <Remark text="There is nothing to show yet. Add a line such as `output 2d6`." />
      )}
      {goal && choices.length > 0 && bench.field("best") !== "on" && (
        <Remark text="Each choice is played by its `default:`. Best play finds out what that gives up." />
      )}
      {result.explain?.map((explanation) => (
        <Account explanation={explanation} />
      ))}
    </>
  );
}

export const odds: Topic<"run"> = {
  command: "run",
  title: "Odds",
  asks: "What are the odds?",
  measures: false,
  words: (bench) => settingWords(bench),
  Form: LookBar,
  Results,
};
