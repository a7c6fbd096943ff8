/** The count in a box, or else zero and why it is none. */
export function readCount(text: string): { count: number; problem?: string } {
  const trimmed = text.trim();
  // Only groups of three are thousands: "1,5" is not fifteen.
  const digits = /^\d{1,3}([,\s]\d{3})+$/.test(trimmed) ? trimmed.replace(/\D/g, "") : trimmed;
  if (!/^\d+$/.test(digits) || Number(digits) === 0)
    return { count: 0, problem: "Enter a whole number, 1 or more." };
  if (digits.length > 15) return { count: 0, problem: "That is too many." };
  return { count: Number(digits) };
}
