import type { wire } from "../../wailsjs/go/models";

export class ApiError extends Error {
  constructor(
    readonly code: wire.Code | undefined,
    message: string,
  ) {
    super(message);
  }
}

/** Wails flattens a Go error to a string, so the bridge puts JSON in that string. */
export function decodeError(reason: unknown): ApiError {
  const text = reason instanceof Error ? reason.message : String(reason);
  try {
    const { code, message } = JSON.parse(text);
    return new ApiError(code, message ?? text);
  } catch {
    // Wails' own errors are plain text.
    return new ApiError(undefined, text);
  }
}

export function needsPassphrase(error: unknown): error is ApiError {
  return error instanceof ApiError && error.code === "needsPassphrase";
}

export const isNotFound = (error: unknown) => error instanceof ApiError && error.code === "notFound";
