import type { Row } from "./scenario";

const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
const columns = ["What", "Patchbay", "Longest stall", "Against", "Ratio", "Goal", "Result", "Floor"];
export const heading = `${line(columns)}\n|${"---|".repeat(columns.length)}`;

function amount(value: number, unit: Row["unit"]): string {
  const precision = Math.abs(value) < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 };
  const digits = value.toLocaleString("en", precision);
  return unit === "%" ? `${digits}%` : `${digits} ${unit}`;
}

const share = (ratio?: number) => ratio?.toLocaleString("en", { maximumSignificantDigits: 3 }) ?? "";

function ratioOf({ ours, against }: Row): number | undefined {
  return typeof against?.value === "number" ? ours / against.value : undefined;
}

/** Says nothing if there is no goal, or no figure to hold it against. */
export function verdict(row: Row): "met" | "MISSED" | undefined {
  if (!row.goal) return undefined;
  const [figure, bound] = "limit" in row.goal ? [row.ours, row.goal.limit] : [ratioOf(row), row.goal.ratio];
  if (figure === undefined) return undefined;
  return (row.goal.atLeast ? figure >= bound : figure <= bound) ? "met" : "MISSED";
}

function floorOf(row: Row): string {
  if (!row.floor) return "";
  const { name, value } = row.floor;
  if (typeof value === "string") return `${name}: ${value}`;
  const ratio = ratioOf({ ...row, ours: value });
  return `${name}: ${amount(value, row.unit)}${ratio === undefined ? "" : `, a ratio of ${share(ratio)}`}`;
}

/** A row as a line of a Markdown table. */
export function format(row: Row): string {
  const { what, ours, unit, stallMs, against, goal } = row;
  const theirs = typeof against?.value === "number" ? amount(against.value, unit) : against?.value;
  return line([
    what,
    amount(ours, unit),
    stallMs === undefined ? "" : amount(stallMs, "ms"),
    against ? `${against.name}: ${theirs}` : "",
    share(ratioOf(row)),
    goal ? `${goal.atLeast ? "≥" : "≤"} ${"limit" in goal ? amount(goal.limit, unit) : goal.ratio}` : "",
    verdict(row)?.replace("MISSED", "**MISSED**") ?? (goal ? "not compared" : ""),
    floorOf(row),
  ]);
}
