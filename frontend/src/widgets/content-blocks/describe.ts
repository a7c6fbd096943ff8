import type { Block } from "@/api";

// A heading, a fence, a table's rule, a link or bold text. Lists alone read as well unrendered.
const markdownSigns =
  /^#{1,6} \S|^```|^\|? ?:?-{3,}:? ?\||\]\(https?:\/\/|(^|\s)\*\*[^\s*][^*\n]{0,200}\*\*/m;

export function isMarkdown({ text, mimeType }: Pick<Block, "text" | "mimeType">): boolean {
  return Boolean(text) && (mimeType ? mimeType.startsWith("text/markdown") : markdownSigns.test(text));
}

const isJson = ({ kind, mimeType }: Block) =>
  kind === "json" || kind === "unknown" || /[/+]json\b/.test(mimeType);

/** How a block's body is drawn. */
export function bodyOf(block: Block): "image" | "audio" | "link" | "document" | "text" | "binary" {
  if (block.kind === "link") return "link";
  if (block.kind === "image" || block.kind === "audio") return block.kind;
  if (block.mediaUrl) {
    if (block.mimeType.startsWith("image/")) return "image";
    return block.mimeType.startsWith("audio/") ? "audio" : "binary";
  }
  return block.source && (isJson(block) || (!block.text && block.size > 0)) ? "document" : "text";
}

const kindNames: Record<string, string> = {
  text: "Text",
  json: "JSON",
  image: "Image",
  audio: "Audio",
  resource: "Resource",
  link: "Resource link",
};

export function titleOf(block: Block): string {
  if (block.kind === "text" && isMarkdown(block)) return "Markdown";
  return (block.kind === "json" && block.name) || (kindNames[block.kind] ?? "Unknown content");
}
