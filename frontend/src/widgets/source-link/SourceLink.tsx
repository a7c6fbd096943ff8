import type { HostSource } from "@/api";

function shortAddress(url: string): string {
  const { hostname, pathname } = new URL(url);
  const [owner, repository, kind, ...rest] = pathname.slice(1).split("/");
  if (hostname !== "github.com") return hostname;
  return `${owner}/${repository}${kind === "blob" ? ` · ${rest.at(-1)}` : `#${rest[0]}`}`;
}

/** Where a fact about a host was read, when, and how far it can be trusted. */
export function SourceLink({ source: { url, date, note } }: { source: HostSource }) {
  return (
    <span className="text-faint text-sm">
      <a href={url} title={url} className="text-accent underline underline-offset-2">
        {shortAddress(url)}
      </a>
      , {date}. {note}
    </span>
  );
}
