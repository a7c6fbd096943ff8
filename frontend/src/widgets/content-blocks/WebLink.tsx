import type { ReactNode } from "react";

interface WebLinkProps {
  url: string;
  onOpen: (url: string) => void;
  children: ReactNode;
}

/**
 * An address from a server. Only http and https can be opened. It has no href, so neither a middle
 * click, a drag nor a prefetch can take the page there.
 */
export function WebLink({ url, onOpen, children }: WebLinkProps) {
  if (!/^https?:\/\//i.test(url)) return children;
  return (
    // biome-ignore lint/a11y/useSemanticElements: see above.
    <span
      role="link"
      tabIndex={0}
      title={url}
      className="cursor-pointer text-accent underline decoration-accent/40 underline-offset-2 hover:decoration-accent"
      onClick={(event) => {
        event.stopPropagation();
        onOpen(url);
      }}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.click()}
    >
      {children}
    </span>
  );
}
