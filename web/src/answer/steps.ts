// A reason as steps to walk through, each with the figure that it is about.

import type { Figure, Reason } from "../engine/json";

export interface Step {
  text: string;
  /** A table, whose spaces matter. */
  isTable: boolean;
  figure: Figure | undefined;
}

/** The program writes a line for each step, and may set a table under one. A line about several figures is split by sentence. */
export function stepsOf({ text, figures = [] }: Reason): Step[] {
  const mentions = (part: string): number[] => [...part.matchAll(/figure (\d+)/g)].map((found) => Number(found[1]) - 1);
  const steps: Step[] = [];
  let figure = 0;
  for (const line of text.split("\n").filter((each) => each.trim() !== "")) {
    const last = steps.at(-1);
    const isTable = /\S {2,}\S/.test(line);
    if (isTable && last?.isTable) {
      last.text += `\n${line}`;
      continue;
    }
    for (const part of new Set(mentions(line)).size > 1 ? line.split(/(?<=\.) (?=[A-Z])/) : [line]) {
      figure = mentions(part)[0] ?? figure;
      steps.push({ text: part, isTable, figure: figures[figure] });
    }
  }
  const unmentioned = figures.filter((each) => steps.every((step) => step.figure !== each));
  return [...steps, ...unmentioned.map((each) => ({ text: each.caption, isTable: false, figure: each }))];
}
