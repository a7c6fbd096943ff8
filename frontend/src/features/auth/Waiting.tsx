import { LoaderCircle } from "lucide-react";
import { useState } from "react";
import { api } from "@/api";
import { type AuthStatus, cancelSignIn } from "@/state/auth";
import { Button, Input, useSubmit } from "@/ui";
import { Copyable, Notice } from "./parts";

/** A sign-in under way, with the ways round a browser that did not open or cannot reach this machine. */
export function Waiting({ server, status }: { server: string; status?: AuthStatus }) {
  return (
    <div className="flex flex-col gap-3">
      <div className="flex items-center gap-2">
        <LoaderCircle size={14} aria-hidden className="shrink-0 text-accent motion-safe:animate-spin" />
        <p aria-live="polite" className="flex-1">
          {status?.url ? "Waiting for you to approve in the browser" : "Signing in"}
        </p>
        <Button aria-label="Cancel sign-in" onClick={() => cancelSignIn(server, status)}>
          Cancel
        </Button>
      </div>
      {status?.url && <ByHand key={status.url} server={server} status={status} />}
    </div>
  );
}

function ByHand({ server, status: { url, steps } }: { server: string; status: AuthStatus }) {
  const [address, setAddress] = useState("");
  const { submit, refusal, setRefusal } = useSubmit(async () => {
    setRefusal("");
    await api.PasteRedirect(server, address);
    setAddress("");
  });
  // Earlier steps that failed are discovery trying its candidates, which is no news.
  const sinceOpened = steps.slice(steps.findLastIndex((step) => step.exchange.includes(url)) + 1);
  const notices = new Set([...sinceOpened.filter((step) => !step.ok).map((step) => step.detail), refusal]);
  return (
    <>
      {[...notices].map((message) => message && <Notice key={message} message={message} />)}
      <div className="flex flex-col gap-1">
        <p className="text-faint text-sm">No browser, or the wrong one? Open this address yourself.</p>
        <Copyable noun="sign-in address" text={url} />
      </div>
      <form onSubmit={submit} className="flex flex-col gap-1">
        <p className="text-faint text-sm">
          If the browser is on another machine, paste the address it ends at.
        </p>
        <div className="flex gap-2">
          <Input
            aria-label="Redirect address"
            placeholder="http://127.0.0.1:…?code=…"
            className="mono truncate"
            aria-invalid={refusal !== ""}
            value={address}
            onChange={setAddress}
          />
          <Button type="submit" disabled={address.trim() === ""}>
            Continue
          </Button>
        </div>
      </form>
    </>
  );
}
