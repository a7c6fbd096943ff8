export const text = (more) => ({ type: "string", maxLength: 200, ...more });
export const int = (minimum, maximum, more) => ({ type: "integer", minimum, maximum, ...more });
export const num = (minimum, maximum) => ({ type: "number", minimum, maximum });
export const choice = (...values) => ({ type: "string", enum: values });
export const list = (items, more) => ({ type: "array", items, maxItems: 10, ...more });
export const flag = { type: "boolean", default: false };
export const date = { type: "string", format: "date" };

// A name that ends in "?" is optional.
export function object(members) {
  const names = Object.keys(members);
  const properties = Object.fromEntries(names.map((name) => [name.replace("?", ""), members[name]]));
  const required = names.filter((name) => !name.endsWith("?"));
  return { type: "object", properties, required, additionalProperties: false };
}

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const types = { object: isObject, array: Array.isArray, integer: Number.isInteger, number: Number.isFinite };
const hasType = (value, type) => types[type]?.(value) ?? typeof value === type;
const isDate = (value) => /^\d{4}-\d\d-\d\d$/.test(value) && new Date(value).toJSON()?.startsWith(value);

// Returns the first way in which the value breaks the schema, if any.
export function fault(schema, value, at) {
  if (schema.anyOf) {
    const faults = schema.anyOf.map((branch) => fault(branch, value, at));
    return faults.every(Boolean) ? faults.join(", or ") : undefined;
  }
  if (!hasType(value, schema.type)) return `${at} must be of type ${schema.type}`;
  if (schema.enum && !schema.enum.includes(value)) return `${at} must be one of ${schema.enum.join(", ")}`;
  if (schema.type === "string") return textFault(schema, value, at);
  if (schema.type === "array") return listFault(schema, value, at);
  if (schema.type === "object") return objectFault(schema, value, at);
  if (value < schema.minimum) return `${at} must be at least ${schema.minimum}`;
  if (value > schema.maximum) return `${at} must be at most ${schema.maximum}`;
}

function textFault({ maxLength, pattern, format }, value, at) {
  if ([...value].length > maxLength) return `${at} must have at most ${maxLength} characters`;
  if (pattern && !new RegExp(pattern).test(value)) return `${at} must match ${pattern}`;
  if (format === "date" && !isDate(value)) return `${at} must be a date such as 2025-03-31`;
}

function listFault({ minItems, maxItems, items }, value, at) {
  if (value.length < minItems) return `${at} must have at least ${minItems} items`;
  if (value.length > maxItems) return `${at} must have at most ${maxItems} items`;
  return value.map((item, index) => fault(items, item, `${at}[${index}]`)).find(Boolean);
}

function objectFault({ properties, required }, value, at) {
  const missing = required.find((name) => !Object.hasOwn(value, name));
  if (missing) return `${at}.${missing} is required`;
  const names = Object.keys(value);
  const stranger = names.find((name) => !Object.hasOwn(properties, name));
  if (stranger !== undefined) return `${at} has no member "${stranger.slice(0, 40)}"`;
  return names.map((name) => fault(properties[name], value[name], `${at}.${name}`)).find(Boolean);
}
