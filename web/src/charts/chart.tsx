// What every chart shares: its frame, colours and legend.

import * as Plot from "@observablehq/plot";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { MOST_OVERLAID } from "../figures/grid";
import { tidy } from "../figures/words";

/** The Okabe-Ito colours, which styles/base.css defines for light and for dark. */
export function colour(index: number): string {
  return `var(--series-${index % MOST_OVERLAID})`;
}

/** Shapes tell curves apart where colour cannot. */
const SYMBOLS = ["circle", "square", "triangle", "diamond", "star", "cross", "wye", "hexagon"] as const;
const GLYPHS = "●■▲◆★✚Y⬢";

export function symbol(index: number): Plot.SymbolName {
  return SYMBOLS[index % SYMBOLS.length] ?? "circle";
}

export function Key({ index, name }: { index: number; name: string }): VNode {
  return (
    <span class="key">
      <span aria-hidden="true" style={{ color: colour(index) }}>
        {GLYPHS[index % GLYPHS.length]}
      </span>
      {name}
    </span>
  );
}

export function percentTick(p: number): string {
  return `${tidy(100 * p)}%`;
}

export function numberTick(value: number): string {
  return tidy(value).toLocaleString("en", {
    maximumSignificantDigits: 12,
    notation: Math.abs(value) >= 1e6 ? "compact" : "standard",
  });
}

/** Round values between the two ends, about one for every `room` pixels; only whole ones if `isWhole`. */
export function ticksBetween(low: number, high: number, width: number, isWhole: boolean): number[] {
  const room =
    16 + 8 * Math.max(numberTick(Math.round(low)).length, numberTick(Math.round(high)).length, isWhole ? 0 : 5);
  const rough = Math.max((high - low) / Math.max(1, width / room), isWhole ? 1 : 0);
  if (!(rough > 0)) return [low];
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const first = Math.ceil(tidy(low / step));
  return Array.from({ length: Math.floor(tidy(high / step)) - first + 1 }, (_, at) => tidy((first + at) * step) + 0);
}

export const TIP = {
  fill: "var(--card)",
  stroke: "var(--edge-strong)",
  fontSize: 12,
  lineHeight: 1.35,
  lineWidth: 40,
  textPadding: 9,
};

export function valueAxis(tickFormat: (value: number) => string): Plot.Markish[] {
  return [
    Plot.gridY({ ticks: 5, stroke: "var(--edge)", strokeOpacity: 1 }),
    Plot.axisY({ ticks: 5, tickSize: 0, tickPadding: 8, tickFormat, label: null, fill: "var(--quiet)" }),
  ];
}

interface Props {
  /** For those who cannot see it. */
  label: string;
  draw: (width: number) => Plot.PlotOptions;
  /** What `draw` reads. */
  from: readonly unknown[];
}

export function Chart({ label, draw, from }: Props): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [resizes, setResizes] = useState(0);
  const drawnAt = useRef(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(
      () => frame.current?.clientWidth !== drawnAt.current && setResizes((n) => n + 1),
    );
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const width = (drawnAt.current = frame.current?.clientWidth ?? 0);
    if (width === 0) return;
    const style = { font: "inherit", fontSize: "11.5px", overflow: "visible" };
    frame.current?.replaceChildren(
      Plot.plot({ width, style, marginTop: 16, marginRight: 12, marginLeft: 46, ...draw(width) }),
    );
  }, [resizes, ...from]);
  return <div class="chart" role="img" aria-label={label} ref={frame} />;
}
