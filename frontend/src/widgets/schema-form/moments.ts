/** The strings that a picker can help with, by format. */
export type Moment = "date" | "time" | "date-time";

export const isMoment = (format?: string): format is Moment =>
  format === "date" || format === "time" || format === "date-time";

const two = (value: number) => String(value).padStart(2, "0");

export const dayText = (date: Date) =>
  `${String(date.getFullYear()).padStart(4, "0")}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;

/** The local time with its offset, as RFC 3339 has it. */
function timeText(date: Date): string {
  const east = -Math.round(date.getTimezoneOffset());
  const minutes = Math.abs(east);
  const offset = east ? `${east > 0 ? "+" : "-"}${two(Math.floor(minutes / 60))}:${two(minutes % 60)}` : "Z";
  return `${two(date.getHours())}:${two(date.getMinutes())}:${two(date.getSeconds())}${offset}`;
}

export function momentText(format: Moment, date: Date): string {
  if (format === "date-time") return `${dayText(date)}T${timeText(date)}`;
  return format === "date" ? dayText(date) : timeText(date);
}

/** Moves typed text to another day, and keeps its time of day as it is spelled. */
export function withDay(format: Moment, text: string, day: Date): string {
  const time = format === "date-time" && /^\d{4}-\d\d-\d\d([Tt ].+)$/.exec(text)?.[1];
  return time ? dayText(day) + time : momentText(format, day);
}

/** The first of the month that the text names, or else of this one. */
export function monthOf(text: string): Date {
  const [, year, month] = /^([1-9]\d{3})-(0[1-9]|1[0-2])/.exec(text) ?? [];
  const now = new Date();
  return year ? new Date(Number(year), Number(month) - 1) : new Date(now.getFullYear(), now.getMonth());
}

export const addMonths = (month: Date, count: number) =>
  new Date(month.getFullYear(), month.getMonth() + count);

/** Six weeks from the Monday on or before the first of the month. */
export const weeksOf = (month: Date) =>
  Array.from(
    { length: 42 },
    (_, at) => new Date(month.getFullYear(), month.getMonth(), 1 + at - ((month.getDay() + 6) % 7)),
  );
