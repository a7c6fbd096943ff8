type Leaf = [pointer: string, value: unknown];

function leavesOf(value: unknown, pointer: string): Leaf[] {
  if (typeof value !== "object" || value === null) return [[pointer, value]];
  return Object.entries(value).flatMap(([key, member]) =>
    leavesOf(member, `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`),
  );
}

function valuesByPointer(json = ""): Map<string, unknown> {
  try {
    return new Map(leavesOf(JSON.parse(json), ""));
  } catch {
    return new Map();
  }
}

/**
 * Where the secrets at some pointers are after an edit, which may have removed an earlier item or
 * renamed a key. The list keeps its identity if none has moved.
 */
export function followSecrets(pointers: string[], jsonBefore?: string, jsonAfter?: string): string[] {
  const before = valuesByPointer(jsonBefore);
  const after = valuesByPointer(jsonAfter);
  const changed = [...after.keys()].filter((pointer) => after.get(pointer) !== before.get(pointer));
  const followed = pointers.flatMap((pointer) => {
    const secret = before.get(pointer);
    if (!secret) return [pointer];
    const arrivals = changed.filter((other) => after.get(other) === secret);
    const moved = arrivals.length > 0 && after.get(pointer) !== secret;
    return moved ? arrivals : [pointer, ...arrivals];
  });
  return String(followed) === String(pointers) ? pointers : [...new Set(followed)];
}
