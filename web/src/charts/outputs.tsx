// The outputs of a result, as cards.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { drawingOf, grouped, type GridRow, numberGrid, outcomeGrid, type View } from "../figures/grid";
import {
  caveatsOf,
  chanceOf,
  frequencyText,
  kindOf,
  methodText,
  piecesOf,
  quantile,
  type Series,
  statisticsOf,
} from "../figures/outputs";
import { type Chance, counted, INTERVAL, percentage, valueText } from "../figures/words";
import { Badge, Card, Figure, Remark, Table, Tile, usePage } from "../ui/controls";
import { Chart, colour, Key } from "./chart";
import { distribution } from "./distribution";

export type Display = "graph" | "table" | "summary";

export interface Look {
  display: Display;
  view: View;
  overlay: boolean;
}

interface Props {
  group: Series[];
  look: Look;
}

const share = (part: number): string => `${100 * Math.min(1, Math.max(0, part))}%`;

/** A bar, with a whisker for the 95% interval if it was sampled. `full` is the chance that fills the track. */
export function Meter({
  chance,
  full = 1,
  index = 0,
}: {
  chance: Pick<Chance, "p" | "error">;
  full?: number;
  index?: number;
}): VNode {
  const [p, reach] = [chance.p / full, (INTERVAL * chance.error) / full];
  return (
    <span class="meter" aria-hidden="true">
      <i style={{ width: share(p), background: colour(index) }} />
      {reach > 0.003 && <b style={{ left: share(p - reach), right: share(1 - p - reach) }} />}
    </span>
  );
}

function ChanceText({ chance }: { chance: Chance }): VNode {
  return (
    <span class="chance">
      <Figure text={percentage(chance)} />
      {chance.fraction?.includes("/") && <small class="fraction">{chance.fraction}</small>}
    </span>
  );
}

function Methods({ group }: { group: readonly Series[] }): VNode {
  return (
    <span class="inline">
      {[...new Set(group.map(methodText))].map((method) => (
        <Badge method={method} />
      ))}
    </span>
  );
}

/** Where a group is mixed, each member has to say which it is. */
function OwnMethod({ series, group }: { series: Series; group: readonly Series[] }): VNode | null {
  return group.some((other) => other.method !== series.method) ? <Badge method={methodText(series)} /> : null;
}

function Caveats({ group }: { group: readonly Series[] }): VNode {
  const all = group.flatMap((series) =>
    caveatsOf(series).map((text) => (group.length > 1 ? `${series.label}: ${text}` : text)),
  );
  return (
    <>
      {all.slice(0, 10).map((text) => (
        <Remark text={text} />
      ))}
    </>
  );
}

function Chances({ group }: { group: Series[] }): VNode {
  const [shown, more] = usePage(group, 60);
  return (
    <Card title="Chances" aside={<Methods group={group} />}>
      <ul class="meters">
        {shown.map((series) => {
          const [chance, frequency] = [chanceOf(series, true), frequencyText(series)];
          return (
            <li>
              <span>
                {series.label} <OwnMethod series={series} group={group} />
                {frequency && <small class="quiet"> recorded {frequency}</small>}
              </span>
              <Meter chance={chance} />
              <ChanceText chance={chance} />
            </li>
          );
        })}
      </ul>
      {more}
      <Caveats group={group} />
    </Card>
  );
}

function Rows({ rows, group, view }: { rows: GridRow[]; group: Series[]; view: View }): VNode {
  const [shown, more] = usePage(rows, 100);
  const full = rows.reduce((most, row) => Math.max(most, ...row.chances.map(({ p }) => p)), 1e-300);
  const heads = group.length > 1 ? group.map(({ label }, index) => <Key index={index} name={label} />) : ["chance"];
  return (
    <div class="rows">
      <Table heads={[view === "exactly" ? "result" : view.replace("-", " "), ...heads]}>
        {shown.map(({ label, chances }) => (
          <tr>
            <th scope="row">{label}</th>
            {chances.map((chance, index) => (
              <td>
                <span class="measured">
                  <ChanceText chance={chance} />
                  <Meter chance={chance} full={full} index={index} />
                </span>
              </td>
            ))}
          </tr>
        ))}
      </Table>
      {more}
    </div>
  );
}

/** The middle half of the results, within the middle nine tenths, on a scale that the group shares. */
function strips(group: readonly Series[]): VNode[] {
  const marks = group
    .map(piecesOf)
    .map((pieces) => [0.05, 0.25, 0.5, 0.75, 0.95].map((at) => quantile(pieces, at) ?? pieces.at(-1)?.high ?? 0));
  const [low, high] = [Math.min(...marks.flat()), Math.max(...marks.flat())];
  return marks.map((own, index) => {
    const [a = 0, b = 0, c = 0, d = 0, e = 0] = own.map((value) => (high > low ? (value - low) / (high - low) : 0.5));
    return (
      <span class="strip" style={{ color: colour(index) }} aria-hidden="true">
        <b style={{ left: share(a), right: share(1 - e) }} />
        <i style={{ left: share(b), right: share(1 - d) }} />
        <u style={{ left: share(c) }} />
      </span>
    );
  });
}

function Statistics({ group, withStrips }: { group: Series[]; withStrips: boolean }): VNode {
  const all = useMemo(() => group.map(statisticsOf), [group]);
  const drawn = withStrips ? strips(group) : [];
  return (
    <ul class="statistics">
      {all.map(({ mean, sd, median, range, rangeWord }, index) => {
        const series = group[index] as Series;
        const parts = { mean, sd, median, [rangeWord]: range, recorded: frequencyText(series) };
        return (
          <li>
            {group.length > 1 && (
              <span class="name">
                <Key index={index} name={series.label} /> <OwnMethod series={series} group={group} />
              </span>
            )}
            <dl>
              {Object.entries(parts).map(
                ([name, text]) =>
                  text && (
                    <div>
                      <dt>{name}</dt>{" "}
                      <dd>
                        <Figure text={text} />
                      </dd>
                    </div>
                  ),
              )}
            </dl>
            {drawn[index]}
          </li>
        );
      })}
    </ul>
  );
}

function Numbers({ group, look: { display, view } }: Props): VNode {
  const { rows, remarks } = useMemo(
    () =>
      display === "graph"
        ? drawingOf(group, view)
        : { rows: display === "table" ? numberGrid(group, view) : [], remarks: [] },
    [group, display, view],
  );
  const [only] = group.length === 1 ? group : [];
  if (only?.rows.length === 1 && !only.bins && only.method === "exact" && only.unresolved === 0) {
    const frequency = frequencyText(only);
    return (
      <Tile title="always" text={valueText(only.min ?? "")}>
        {frequency && `recorded ${frequency}`}
      </Tile>
    );
  }
  const label = `Graph of ${group.map((series) => series.label).join(", ")}. The table view has its figures.`;
  return (
    <>
      {display === "graph" && (
        <Chart label={label} from={[rows]} draw={(width) => distribution(rows, group, view, width)} />
      )}
      {display === "table" && <Rows rows={rows} group={group} view={view} />}
      <Statistics group={group} withStrips={display === "summary"} />
      {display === "summary" && (
        <Remark text="The box holds the middle half of the results, and the line nine in ten." />
      )}
      {remarks.map((text) => (
        <Remark text={text} />
      ))}
    </>
  );
}

function Outcomes({ group, look: { display, view } }: Props): VNode {
  const rows = useMemo(() => outcomeGrid(group, view), [group, view]);
  const remarks = group.flatMap((series) => {
    const likeliest = series.rows.reduce((best, row) => (row.p > best.p ? row : best));
    const summary = `most often ${valueText(likeliest.value)} (${percentage(chanceOf(series, likeliest.value))}), of ${counted(series.rows.length, "outcome")}`;
    const frequency = frequencyText(series);
    const parts = [display === "summary" && summary, frequency && `recorded ${frequency}`].filter(Boolean);
    return parts.length > 0 ? `${series.label}: ${parts.join("; ")}.` : [];
  });
  return (
    <>
      {display !== "summary" && <Rows rows={rows} group={group} view={view} />}
      {remarks.map((text) => (
        <Remark text={text} />
      ))}
    </>
  );
}

function Group({ group, look }: Props): VNode {
  const kind = kindOf(group[0] as Series);
  if (kind === "yes-or-no") return <Chances group={group} />;
  const labels = group.map(({ label }) => label);
  const title = labels.length > 3 ? `${labels[0]} and ${labels.length - 1} others` : labels.join(" · ");
  const asked = look.view !== "exactly" && look.display !== "summary" && (
    <span class="quiet"> — {look.view.replace("-", " ")}</span>
  );
  return (
    <Card title={[title, asked]} aside={<Methods group={group} />}>
      {kind === "number" && <Numbers group={group} look={look} />}
      {kind === "outcome" && <Outcomes group={group} look={look} />}
      <Caveats group={group} />
    </Card>
  );
}

export function Groups({ groups, look }: { groups: Series[][]; look: Look }): VNode {
  const [shown, more] = usePage(groups, 12);
  return (
    <>
      {shown.map((group) => (
        <Group group={group} look={look} />
      ))}
      {more}
    </>
  );
}

export function Outputs({ all, look }: { all: Series[]; look: Look }): VNode {
  return <Groups groups={useMemo(() => grouped(all, look.overlay), [all, look.overlay])} look={look} />;
}
