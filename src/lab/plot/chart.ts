import type { PlotOptions } from '@observablehq/plot';

/** A chart as Observable Plot specifications, for a file or a browser to lay out. Every plot states its size. */
export interface Chart {
  title: string;
  /** Lines of small print below the title. */
  notes: string[];
  legend?: SizedPlot;
  panels: Panel[];
  /** The numbers behind the picture, the header first. */
  table: string[][];
}

export interface Panel {
  title: string;
  /** Drawn one below the other. */
  plots: SizedPlot[];
}

export type SizedPlot = PlotOptions & { width: number; height: number };

/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
export const SERIES_COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#555555'];

const CHARACTER_PX = 6.8;

/** About the room that the longest of these takes, since nothing can measure text outside a browser. */
export function textWidth(texts: readonly string[]): number {
  return Math.ceil(CHARACTER_PX * texts.reduce((most, text) => Math.max(most, text.length), 0));
}
