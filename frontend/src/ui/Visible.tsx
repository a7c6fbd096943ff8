import { Children, type HTMLAttributes, type ReactNode } from "react";
import { nameOfHidden, stretches } from "./invisible";

interface VisibleProps extends HTMLAttributes<HTMLElement> {
  text: string | undefined;
  as?: "span" | "p" | "pre" | "code" | "dt" | "h1" | "h2";
}

/**
 * A server's text, with a mark in place of each character that would hide or reorder.
 * With a className it is an element of its own, a span unless `as` says otherwise.
 */
export function Visible({ text = "", as: Tag = "span", ...attributes }: VisibleProps) {
  return "className" in attributes ? <Tag {...attributes}>{marked(text)}</Tag> : marked(text);
}

function marked(text: string) {
  return stretches(text).map(({ text, hidden, at }) =>
    hidden ? (
      <span
        key={at}
        title="Invisible or direction-changing characters"
        className="mx-px rounded-sm bg-warn-soft box-decoration-clone px-0.5 font-mono font-normal text-warn text-xs ring-1 ring-warn/30 ring-inset"
      >
        {nameOfHidden(text)}
      </span>
    ) : (
      text
    ),
  );
}

/** For a primitive, whose children may be a server's text or a message that quotes it. */
export const visibleChildren = (children: ReactNode) =>
  Children.map(children, (child) => (typeof child === "string" ? <Visible text={child} /> : child));
