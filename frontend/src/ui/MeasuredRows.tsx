import type { Virtualizer } from "@tanstack/react-virtual";
import { clsx } from "clsx";
import type { ReactNode } from "react";

interface MeasuredRowsProps<Row> {
  /** From `useRows`. */
  list: Virtualizer<HTMLDivElement, Element>;
  rows: Row[];
  rowClassName?: string;
  children: (row: Row, index: number) => ReactNode;
}

/** The rows of a virtual list that are in view, each as tall as it turns out to be. */
export function MeasuredRows<Row>({ list, rows, rowClassName, children }: MeasuredRowsProps<Row>) {
  return (
    <div className="relative" style={{ height: list.getTotalSize() }}>
      {list.getVirtualItems().map(({ key, index, start }) => (
        <div
          key={key}
          ref={list.measureElement}
          data-index={index}
          className={clsx("absolute w-full", rowClassName)}
          style={{ top: start }}
        >
          {rows[index] && children(rows[index], index)}
        </div>
      ))}
    </div>
  );
}
