import { Tooltip as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Kbd } from "./Kbd";

export const TooltipProvider = Radix.Provider;

/** For controls. Rows of a long list use the `title` attribute, which costs nothing to render. */
export function Tooltip({
  label,
  keys,
  children,
}: {
  label: ReactNode;
  keys?: string;
  children: ReactElement;
}) {
  return (
    <Radix.Root disableHoverableContent>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="z-50 flex max-w-96 items-center gap-2 rounded-md border bg-raised px-2 py-1 text-sm wrap-anywhere shadow-float"
        >
          {label}
          {keys && <Kbd keys={keys} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
