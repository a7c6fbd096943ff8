import type { Matches, Page, Source } from "@/api";

/** How a widget reaches a body that stays in Go. `copy`, `save` and `openLink` report their own outcome. */
export interface DocumentReader {
  page(source: Source, folded: number[], from: number, count: number): Promise<Page>;
  find(source: Source, query: string): Promise<Matches>;
  copy(content: Source | string): void;
  save(source: Source): void;
  openLink(url: string): void;
}

export type Row = Page["rows"][number];

/** Every reply from Go makes new objects, so sources are compared by this. */
export const sourceKey = (source: Source | undefined) => JSON.stringify(source);
