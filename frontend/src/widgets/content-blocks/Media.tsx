import { useEffect, useState } from "react";
import type { Block } from "@/api";
import { visibleText } from "@/ui";

function Unreadable({ children }: { children: string }) {
  return <p className="text-muted">{children} Save it to open it elsewhere.</p>;
}

export function ImageBody({ block }: { block: Block }) {
  const [size, setSize] = useState<string>();
  const [failed, setFailed] = useState(!block.mediaUrl);
  if (failed) return <Unreadable>This image cannot be decoded.</Unreadable>;
  return (
    <img
      src={block.mediaUrl}
      alt={visibleText(block.name || `Content of type ${block.mimeType}`)}
      title={size}
      className="max-h-[480px] max-w-full rounded border bg-[repeating-conic-gradient(var(--color-hover)_0_25%,var(--color-canvas)_0_50%)] bg-size-[16px_16px] object-contain"
      onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
      onError={() => setFailed(true)}
    />
  );
}

export function AudioBody({ block: { mediaUrl = "" } }: { block: Block }) {
  const [failed, setFailed] = useState(false);
  const [playable, setPlayable] = useState<string>();

  // WebKitGTK plays nothing from the window's own URL scheme, but it does from a blob.
  useEffect(() => {
    const mounted = new AbortController();
    let url = "";
    fetch(mediaUrl, { signal: mounted.signal })
      .then((response) => response.blob())
      .then((blob) => {
        url = URL.createObjectURL(blob);
        setPlayable(url);
      })
      .catch(() => setFailed(!mounted.signal.aborted));
    return () => {
      mounted.abort();
      URL.revokeObjectURL(url);
    };
  }, [mediaUrl]);

  if (failed) return <Unreadable>This audio cannot be played here.</Unreadable>;
  return (
    // biome-ignore lint/a11y/useMediaCaption: the protocol carries no captions.
    <audio
      controls
      preload="metadata"
      src={playable}
      className="h-8 w-full max-w-md"
      onError={() => setFailed(true)}
    />
  );
}
