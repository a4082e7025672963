// The graph of one output, as bars, or of several, as curves.

import * as Plot from "@observablehq/plot";
import type { GridRow, View } from "../figures/grid";
import type { Series } from "../figures/outputs";
import { INTERVAL, percentage } from "../figures/words";
import { colour, numberTick, percentTick, symbol, ticksBetween, TIP, valueAxis } from "./chart";

const middle = (row: GridRow): number => row.low / 2 + row.high / 2;
const chance =
  (index: number) =>
  (row: GridRow): number =>
    row.chances[index]?.p ?? 0;

/** An end of the 95% interval: `side` is -1 or 1. */
const bound =
  (index: number, side: number) =>
  (row: GridRow): number =>
    Math.min(1, Math.max(0, chance(index)(row) + side * INTERVAL * (row.chances[index]?.error ?? 0)));

function bars(rows: GridRow[], series: Series, gap: number, scale: number): Plot.Markish[] {
  // A bar for a single value is as wide as its neighbours allow, and never too thin to see.
  const half = (row: GridRow): number =>
    Math.max(1 / scale, series.bins ? (row.high - row.low) / 2 || 3 / scale : Math.min(gap / 2, 40 / scale));
  const pixels = gap * scale;
  const inset = pixels > 5 ? Math.min(4, pixels * 0.07) : 0;
  const ends = { x1: (row: GridRow) => middle(row) - half(row), x2: (row: GridRow) => middle(row) + half(row) };
  const shape = { ...ends, y1: 0, y2: chance(0), insetLeft: inset, insetRight: inset, ry2: pixels > 10 ? 2.5 : 0 };
  const isSampled = series.method === "simulate";
  const short = (row: GridRow): string => {
    const p = chance(0)(row);
    return p < 0.001 || (p > 0.999 && !row.chances[0]?.always) ? "" : `${(100 * p).toFixed(p > 0.999 ? 0 : 1)}%`;
  };
  return [
    Plot.rect(rows, { ...shape, fill: colour(0), clip: "frame" }),
    isSampled
      ? Plot.ruleX(rows, { x: middle, y1: bound(0, -1), y2: bound(0, 1), stroke: "var(--ink)", strokeOpacity: 0.7 })
      : null,
    !isSampled && pixels >= 38
      ? Plot.text(rows, {
          x: middle,
          y: chance(0),
          text: short,
          dy: -8,
          stroke: "var(--card)",
          strokeWidth: 4,
          fill: "var(--quiet)",
          fontSize: 11,
        })
      : null,
  ];
}

function curves(all: GridRow[], group: readonly Series[], view: View, width: number): Plot.Markish[] {
  return group.map((series, index) => {
    const isOwn = (row: GridRow): boolean => row.high >= Number(series.min) && row.low <= Number(series.max);
    const rows = view === "exactly" ? all.filter(isOwn) : all;
    const [line, fill] = [{ x: middle, y: chance(index) }, colour(index)];
    const dots = rows.filter((row) => isOwn(row) && row.chances[index]?.found);
    return [
      series.method === "simulate"
        ? Plot.areaY(rows, { x: middle, y1: bound(index, -1), y2: bound(index, 1), fill, fillOpacity: 0.22 })
        : view === "exactly" && group.length <= 4
          ? Plot.areaY(rows, { ...line, fill, fillOpacity: 0.09 })
          : null,
      Plot.line(rows, { ...line, stroke: fill, strokeWidth: 2.25 }),
      all.length < width / 12 || dots.length === 1
        ? Plot.dot(dots, { ...line, fill, r: 3.4, symbol: symbol(index) })
        : null,
    ];
  });
}

export function distribution(rows: GridRow[], group: readonly Series[], view: View, width: number): Plot.PlotOptions {
  const places = rows.map(middle);
  const gaps = places.slice(1).map((place, at) => place - (places[at] ?? 0));
  const gap = gaps.reduce((least, each) => (each > 0 ? Math.min(least, each) : least), gaps[0] || 1);
  const [low, high] = [rows[0]?.low ?? 0, rows.at(-1)?.high ?? 0];
  const margin = Math.max(gap * 0.6, (high - low) / 100);
  const [only] = group.length === 1 ? group : [];
  const scale = (width - 58) / (high - low + 2 * margin);
  const top = (row: GridRow): number => Math.max(...group.map((_, index) => bound(index, 1)(row)));
  const isWhole = rows.every((row) => Number.isInteger(row.low)) && !only?.bins;
  const ticks =
    !isWhole && !only?.bins && gap * scale > 44 ? places : ticksBetween(low, high, (high - low) * scale, isWhole);
  const tip = (row: GridRow): string => {
    const lines = row.chances.map((each, index) => percentage(each) + (only ? "" : `  ${group[index]?.label}`));
    return [view === "exactly" ? row.label : `${view.replace("-", " ")} ${row.label}`, ...lines].join("\n");
  };
  return {
    height: width < 480 ? 210 : only ? 240 : 290,
    marginBottom: 26,
    x: { domain: [low - margin, high + margin] },
    y: {
      domain: [
        0,
        view === "exactly" ? Math.min(1, 1.05 * rows.reduce((most, row) => Math.max(most, top(row)), 1e-9)) : 1,
      ],
    },
    marks: [
      valueAxis(percentTick),
      Plot.axisX(ticks, { tickSize: 0, tickPadding: 9, tickFormat: numberTick, label: null, fill: "var(--quiet)" }),
      only ? bars(rows, only, gap, scale) : curves(rows, group, view, width),
      Plot.ruleY([0], { stroke: "var(--edge-strong)" }),
      Plot.ruleX(rows, Plot.pointerX({ x: middle, stroke: "var(--ink)", strokeOpacity: 0.25 })),
      Plot.tip(rows, Plot.pointerX({ x: middle, y: top, title: tip, ...TIP })),
    ],
  };
}
