import { toast } from "./Toast";

/** Props for a field whose text is in no draft, so that what would be sent is not what is on screen. */
export const holdingBack = (reason: string | undefined) => ({ "data-holds-back": reason });

/** Reports whether such a field is on screen, and if so goes to it and says why. */
export function isHeldBack(): boolean {
  const field = document.querySelector<HTMLElement>("[data-holds-back]");
  if (!field) return false;
  field.focus();
  toast(`Not sent: ${field.dataset.holdsBack}`);
  return true;
}
