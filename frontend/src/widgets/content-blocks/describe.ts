import type { Block } from "@/api";

// A heading, a fence, a table's rule, a link or bold text. Lists alone read as well unrendered.
const markdownSigns =
  /^#{1,6} \S|^```|^\|? ?:?-{3,}:? ?\||\]\(https?:\/\/|(^|\s)\*\*[^\s*][^*\n]{0,200}\*\*/m;

export function isDeclaredMarkdown({ mimeType = "" }: Pick<Block, "mimeType">): boolean {
  return /^text\/(x-)?markdown\b/i.test(mimeType);
}

/** Its looks only earn a text the offer: code has the same signs, and Markdown drops its `*` and `_`. */
export function offersMarkdown({ text = "", mimeType }: Pick<Block, "text" | "mimeType">): boolean {
  return Boolean(text) && (isDeclaredMarkdown({ mimeType }) || markdownSigns.test(text));
}

/** How a block's body is drawn. */
export function bodyOf(block: Block): "image" | "audio" | "link" | "document" | "text" | "binary" {
  const { kind } = block;
  if (kind === "link" || kind === "image" || kind === "audio") return kind;
  if (block.source.base64 && !block.source.isText) {
    if (!block.mediaUrl) return "binary";
    return /^image/i.test(block.mimeType ?? "") ? "image" : "audio";
  }
  const tooLargeToCross = !block.text && block.size > 0;
  return kind === "json" || kind === "unknown" || block.json || tooLargeToCross ? "document" : "text";
}

const kindNames: Record<string, string> = {
  text: "Text",
  json: "JSON",
  image: "Image",
  audio: "Audio",
  resource: "Resource",
  link: "Resource link",
};

/** Indents and columns need a fixed width, as does a file. Sentences read better without. */
export function isProse({ kind, text = "" }: Block): boolean {
  return kind === "text" && !/\t| {2}/.test(text);
}

export function titleOf(block: Block): string {
  if (block.mirror) return "structuredContent";
  return (block.kind === "json" && block.name) || (kindNames[block.kind] ?? "Unknown content");
}
