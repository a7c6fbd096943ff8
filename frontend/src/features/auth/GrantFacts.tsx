import { Eye, EyeOff } from "lucide-react";
import { useEffect, useState } from "react";
import { api } from "@/api";
import type { AuthStatus } from "@/state/auth";
import { withPassphrase } from "@/state/passphrase";
import { Badge, Fact, IconButton, repeatable, toastError, Visible } from "@/ui";
import { formatMoment } from "./Claims";
import { Copyable } from "./parts";

/** Who issued the token that is held, for what, and until when. */
export function GrantFacts({ server, status }: { server: string; status: AuthStatus }) {
  const { issuer, resource, clientId, hasToken } = status;
  const names = { Issuer: issuer, Resource: resource, Client: clientId };
  return (
    <dl className="grid grid-cols-[96px_minmax(0,1fr)] gap-y-1.5 [&>dd]:flex [&>dd]:flex-wrap [&>dd]:items-center [&>dd]:gap-1">
      {Object.entries(names).map(
        ([label, value]) =>
          value && (
            <Fact key={label} label={label}>
              <Visible className="mono" text={value} />
            </Fact>
          ),
      )}
      {hasToken ? (
        <TokenFacts server={server} status={status} />
      ) : (
        <Fact label="Token">
          <span className="text-faint">None. Sign in again to get one.</span>
        </Fact>
      )}
    </dl>
  );
}

function TokenFacts({ server, status }: { server: string; status: AuthStatus }) {
  const { scopes, expiresAt, claims, dpop } = status;
  return (
    <>
      <Fact label="Scopes">
        {scopes.length === 0 && <span className="text-faint">None named</span>}
        {[...new Set(scopes)].map((scope) => (
          <Badge key={scope} title={scope} className="max-w-full">
            <Visible className="truncate" text={scope} />
          </Badge>
        ))}
      </Fact>
      <Expiry status={status} />
      <Fact label="Token">
        <Token
          key={expiresAt}
          server={server}
          kind={`${dpop ? "DPoP" : "Bearer"}, ${claims ? "a JWT" : "opaque"}`}
        />
      </Fact>
    </>
  );
}

function Expiry({ status: { expiresAt, refreshable } }: { status: AuthStatus }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const past = expiresAt > 0 && expiresAt <= now;
  const renewal = past ? "renewed on the next request" : "renews by itself";
  return (
    <Fact label={past ? "Expired" : "Expires"}>
      {expiresAt ? formatMoment(expiresAt) : "The issuer did not say"}
      <span className="text-faint">· {refreshable ? renewal : "no refresh token"}</span>
    </Fact>
  );
}

/** The token reaches the page only for the click, and leaves with this component. */
function Token({ server, kind }: { server: string; kind: string }) {
  const [token, setToken] = useState<string>();
  const reveal = () => withPassphrase(() => api.RevealToken(server)).then(setToken, toastError);
  return (
    <>
      {kind}
      <IconButton
        icon={token ? EyeOff : Eye}
        label={token ? "Hide token" : "Reveal token"}
        className="-my-0.5"
        {...repeatable}
        onClick={token ? () => setToken(undefined) : reveal}
      />
      {token && (
        <div className="w-full">
          <Copyable noun="token" text={token} />
        </div>
      )}
    </>
  );
}
