import { FileUp, X } from "lucide-react";
import { useRef } from "react";
import { errorMessage, formatSize, IconButton, toast } from "@/ui";
import type { ShapeNode } from "./nodes";

// The draft holds the content, and is checked and saved after each edit.
const largestFile = 8 << 20;

/** Beyond this many characters, encoded content is slow to lay out and of no use to read. */
export const longestShownContent = 4096;

async function encode(file: File, encoding: ShapeNode["encoding"]): Promise<string> {
  if (file.size > largestFile) throw new Error("it is larger than 8 MiB");
  const bytes = new Uint8Array(await file.arrayBuffer());
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192)
    binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return encoding === "base64url" ? btoa(binary).replaceAll("+", "-").replaceAll("/", "_") : btoa(binary);
}

interface FilePickerProps {
  node: ShapeNode;
  name: string;
  onPick: (encoded: string) => void;
}

export function FilePicker({ node, name, onPick }: FilePickerProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={FileUp} label={`Choose a file for ${name}`} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        accept={node.mediaType === "application/octet-stream" ? undefined : node.mediaType}
        onChange={({ target }) => {
          const file = target.files?.[0];
          // Otherwise choosing the same file again would be no change.
          target.value = "";
          if (file)
            encode(file, node.encoding).then(onPick, (error) =>
              toast(`${file.name} was not read: ${errorMessage(error)}`),
            );
        }}
      />
    </>
  );
}

export function ContentSummary({ name, text, onClear }: { name: string; text: string; onClear: () => void }) {
  const padding = text.endsWith("==") ? 2 : Number(text.endsWith("="));
  return (
    <div className="flex h-7 items-center gap-2 rounded-md border border-line-strong bg-field pl-2">
      <span className="mono min-w-0 flex-1 truncate text-faint">{text.slice(0, 120)}</span>
      <span className="shrink-0 text-muted text-sm">
        {formatSize(Math.floor(((text.length - padding) * 3) / 4))}
      </span>
      <IconButton icon={X} label={`Clear ${name}`} onClick={onClear} />
    </div>
  );
}
