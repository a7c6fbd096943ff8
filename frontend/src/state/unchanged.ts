const isJson = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype);

/** A value equal to `now`, in which each part that has not changed is the very one that `before` has. */
export function keepUnchanged<T>(before: unknown, now: T): T {
  if (before === now) return now;
  if (!isJson(before) || !isJson(now) || Array.isArray(before) !== Array.isArray(now)) return now;
  const [earlierKeys, keys] = [Object.keys(before), Object.keys(now)];
  let isSame = earlierKeys.length === keys.length;
  const parts = keys.map((key, at) => {
    const earlier = Object.hasOwn(before, key) ? before[key] : undefined;
    const part = keepUnchanged(earlier, now[key]);
    isSame &&= key === earlierKeys[at] && part === earlier;
    return part;
  });
  if (isSame) return before as T;
  return (Array.isArray(now) ? parts : Object.fromEntries(keys.map((key, at) => [key, parts[at]]))) as T;
}
