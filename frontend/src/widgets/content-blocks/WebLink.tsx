import type { ReactNode } from "react";
import { visibleChildren, visibleText } from "@/ui";
import { isWebAddress } from "./addresses";

interface LinkProps {
  url: string;
  onOpen: (url: string) => void;
  children: ReactNode;
}

/** An address from a server. Only http and https can be opened. */
export function WebLink(props: LinkProps) {
  return isWebAddress(props.url) ? <Link {...props} /> : props.children;
}

/** It has no href, so neither a middle click, a drag nor a prefetch can take the page there. */
export function Link({ url, onOpen, children }: LinkProps) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: see above.
    <span
      role="link"
      tabIndex={0}
      title={visibleText(url)}
      className="cursor-pointer text-accent underline decoration-accent/40 underline-offset-2 hover:decoration-accent"
      onClick={(event) => {
        event.stopPropagation();
        onOpen(url);
      }}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.click()}
    >
      {visibleChildren(children)}
    </span>
  );
}
