import type { Mark, Pair, Server } from "@/api";
import { fieldsOf } from "./oauthFields";

const noTls: Server["tls"] = { caFile: "", certFile: "", keyFile: "", skipVerify: false };

const noOverrides: Server["oauth"] = {
  grant: "",
  clientId: "",
  clientSecret: "",
  clientMetadataUrl: "",
  privateKeyFile: "",
  assertion: "",
  idpTokenUrl: "",
  idpClientId: "",
  idpClientSecret: "",
  scopes: "",
  resource: "",
  params: [],
  redirectUri: "",
  issuer: "",
  authorizationUrl: "",
  tokenUrl: "",
  registrationUrl: "",
  dpop: false,
};

export const revisions = ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

export const transportNames: Record<string, string> = {
  stdio: "stdio",
  http: "Streamable HTTP",
  sse: "HTTP+SSE",
};

export const blankServer: Server = {
  name: "",
  transport: "stdio",
  command: "",
  args: [],
  env: [],
  envFile: "",
  cwd: "",
  url: "",
  headers: [],
  protocol: "",
  logLevel: "",
  roots: [],
  tls: noTls,
  oauth: noOverrides,
  inputs: [],
  folder: "",
  bareVariables: false,
  connectTimeoutMs: 0,
  callTimeoutMs: 0,
  allowCleartext: false,
  noHistory: false,
  secret: [],
  plain: [],
};

const trimIfEdited = (text: string, ...saved: string[]) => (saved.includes(text) ? text : text.trim());

/**
 * The form as it is saved: without blank rows, and without the settings of a transport or a grant
 * that the user has left. Whatever else the form does not show stays as it was.
 */
export function tidy(server: Server, before: Server): Server {
  const filled = (pairs: Pair[]) =>
    pairs.filter((pair) => pair.name || pair.value).map((pair) => ({ ...pair, name: pair.name.trim() }));
  const roots = server.roots.map((root) => trimIfEdited(root, ...before.roots)).filter(Boolean);
  // A copied token often ends in a line break, which no header can carry.
  const headers = server.headers.map((pair) => ({ ...pair, value: pair.value.replace(/[\r\n]+$/, "") }));
  const { grant, params, dpop } = server.oauth;
  const oauth = {
    ...(grant === before.oauth.grant ? before.oauth : noOverrides),
    grant,
    dpop,
    params: filled(params),
  };
  for (const { key } of fieldsOf(grant)) oauth[key] = trimIfEdited(server.oauth[key], before.oauth[key]);
  const local = server.transport === "stdio";
  const unshown = local === (before.transport === "stdio") ? before : blankServer;
  const common = { ...server, name: server.name.trim(), roots };
  return local
    ? {
        ...common,
        command: trimIfEdited(server.command, before.command),
        env: filled(server.env),
        url: unshown.url,
        headers: unshown.headers,
        tls: unshown.tls,
        oauth: unshown.oauth,
        allowCleartext: unshown.allowCleartext,
      }
    : {
        ...common,
        url: trimIfEdited(server.url, before.url),
        headers: filled(headers),
        oauth,
        command: unshown.command,
        args: unshown.args,
        env: unshown.env,
        envFile: unshown.envFile,
        cwd: unshown.cwd,
      };
}

const sameName = (a: string, b: string) => a.trim().toLowerCase() === b.trim().toLowerCase();

export function markOf(server: Server, name: string): Mark {
  return (
    (["plain", "secret"] as const).find((mark) => server[mark].some((marked) => sameName(marked, name))) ??
    "auto"
  );
}

export function withMark(server: Server, name: string, mark: Mark): Server {
  const names = (list: "secret" | "plain") => [
    ...server[list].filter((marked) => !sameName(marked, name)),
    ...(list === mark ? [name.trim()] : []),
  ];
  return { ...server, secret: names("secret"), plain: names("plain") };
}
