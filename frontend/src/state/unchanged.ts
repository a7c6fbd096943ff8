const isJson = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype);

/** A value equal to `now`, in which each part that has not changed is the very one that `before` has. */
export function keepUnchanged<T>(before: unknown, now: T): T {
  if (!isJson(before) || !isJson(now) || Array.isArray(before) !== Array.isArray(now)) return now;
  const keys = Object.keys(before);
  const parts = Object.entries(now).map(
    ([key, part]) =>
      [key, keepUnchanged(Object.hasOwn(before, key) ? before[key] : undefined, part)] as const,
  );
  const isSame =
    parts.length === keys.length &&
    parts.every(([key, part], at) => key === keys[at] && part === before[key]);
  if (isSame) return before as T;
  return (Array.isArray(now) ? parts.map(([, part]) => part) : Object.fromEntries(parts)) as T;
}
