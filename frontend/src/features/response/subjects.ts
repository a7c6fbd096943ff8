import type { Block, CallResult, Source } from "@/api";
import { bodyOf } from "@/widgets/content-blocks/describe";

/** The one block that is the whole of a result, if it is text or JSON and nobody's turn. */
export function soleText({ blocks, structured }: CallResult): Block | undefined {
  const block = blocks.length === 1 && !structured ? blocks[0] : undefined;
  return block && !block.role && ["text", "document"].includes(bodyOf(block)) ? block : undefined;
}

/** What search, copy and save work on in the Result tab: the least that holds all of it. */
export function wholeOf(result: CallResult): Source {
  return soleText(result)?.source ?? result.raw;
}

/** What jq reads in the Result tab: the result's own data where it has any. */
export function dataOf(result: CallResult): { source: Source; name: string } {
  if (result.structured) return { source: result.structured, name: "structuredContent" };
  const block = soleText(result);
  if (block?.kind === "json" || block?.json) return { source: block.source, name: "the result" };
  return { source: result.raw, name: "the raw frame" };
}
