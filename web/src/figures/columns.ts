// The figures of a sweep: a column for each number worth following, with a cell for each setting.

import type { Method, Result } from "../engine/protocol";
import { merged } from "./lists";
import { measureTitle, parseMeasure } from "./measures";
import { chanceOf, kindOf, meanText, noChance, type Series, seriesOf } from "./outputs";
import { type Chance, estimateText, figure, percentage, plainChance, valueText } from "./words";

/** An output with more outcomes than this is followed by picking a measure. */
const MOST_OUTCOMES = 24;

export interface Cell {
  value: number;
  error: number;
  text: string;
  method: Method;
}

export interface Column {
  title: string;
  /** Columns of one family can share a chart, in which each goes by its `name`. */
  family: string;
  name: string;
  isChance: boolean;
  cells: (Cell | undefined)[];
}

function chanceCell(chance: Chance): Cell {
  return {
    value: chance.p,
    error: chance.error,
    text: percentage(chance),
    method: chance.records > 0 ? "simulate" : "exact",
  };
}

function alone(title: string, isChance: boolean, cells: Column["cells"]): Column {
  return { title, family: title, name: title, isChance, cells };
}

function outputColumns(label: string, all: readonly (Series | undefined)[]): Column[] {
  const recorded = all.map((series) => (series && kindOf(series) !== "unrecorded" ? series : undefined));
  const first = recorded.find((series) => series !== undefined);
  const cells = (read: (series: Series) => Cell | undefined): Column["cells"] =>
    recorded.map((series) => series && read(series));
  if (!first) return [];
  if (kindOf(first) === "yes-or-no") {
    return [
      {
        ...alone(
          label,
          true,
          cells((series) => chanceCell(chanceOf(series, true))),
        ),
        family: "Chances",
      },
    ];
  }
  if (kindOf(first) === "number") {
    const mean = (series: Series): Cell | undefined =>
      series.bounded === false
        ? undefined
        : { value: series.mean ?? 0, error: series.mean_error ?? 0, text: meanText(series), method: series.method };
    return [alone(`${label}, on average`, false, cells(mean))];
  }
  const lists = recorded.map(
    (series) => series?.rows.slice(0, MOST_OUTCOMES).map((row) => JSON.stringify(row.value)) ?? [],
  );
  return merged(lists)
    .slice(0, MOST_OUTCOMES)
    .map((key) => {
      const name = valueText(JSON.parse(key));
      const column = alone(
        `${label} is ${name}`,
        true,
        cells((series) => chanceCell(chanceOf(series, JSON.parse(key)))),
      );
      return { ...column, family: label, name };
    });
}

function goalCell({ goal }: Result, isChance: boolean): Cell | undefined {
  if (!goal || goal.value === null) return undefined;
  return {
    value: goal.value,
    error: goal.error ?? 0,
    method: goal.method,
    text: estimateText({ ...goal, is_chance: isChance || undefined }),
  };
}

function measureCell(result: Result, text: string, isChance: boolean): Cell | undefined {
  const { value = null, error = 0 } = result.measures?.find(({ measure }) => measure === text) ?? {};
  const series = seriesOf(result).find(({ label }) => label === parseMeasure(text)?.label);
  if (text === "goal") return goalCell(result, isChance);
  if (value === null || !series) return undefined;
  if (!isChance) return { value, error, text: figure(value, error), method: series.method };
  // A sum of chances can fall short of 1 by rounding alone.
  const p = value > 1 - 1e-14 ? 1 : value;
  return chanceCell({ ...plainChance(p, error, noChance(series).records), unresolved: series.unresolved });
}

export function columnsOf(results: readonly Result[], isChance: (measure: string) => boolean): Column[] {
  const measures = results[0]?.measures?.map(({ measure }) => measure) ?? [];
  const measured = (measures.length > 0 ? measures : results.some(({ goal }) => goal) ? ["goal"] : []).map((text) =>
    alone(
      measureTitle(text),
      isChance(text),
      results.map((result) => measureCell(result, text, isChance(text))),
    ),
  );
  if (measures.length > 0) return measured;
  const byLabel = results.map((result) => new Map(seriesOf(result).map((series) => [series.label, series])));
  const labels = new Set(byLabel.flatMap((outputs) => [...outputs.keys()]));
  return [
    ...measured,
    ...[...labels].flatMap((label) =>
      outputColumns(
        label,
        byLabel.map((outputs) => outputs.get(label)),
      ),
    ),
  ];
}
