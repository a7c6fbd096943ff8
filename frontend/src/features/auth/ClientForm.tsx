import { useState } from "react";
import type { Server } from "@/api";
import { signIn } from "@/state/auth";
import { saveServer } from "@/state/serverActions";
import { Button, Input, useSubmit } from "@/ui";
import { Copyable, Notice } from "./parts";

/** Asks for a client that the user registers, saves it with the server, and signs in. */
export function ClientForm({ server, redirectUri }: { server: Server; redirectUri: string }) {
  const [id, setId] = useState("");
  const [clientSecret, setSecret] = useState("");
  const { submit, refusal } = useSubmit(async () => {
    const oauth = { ...server.oauth, clientId: id.trim(), clientSecret };
    if (await saveServer({ ...server, oauth }, server.name)) await signIn(server.name);
  });
  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <div className="flex flex-col gap-1">
        <p className="text-faint text-sm">Or register a client with the issuer, giving this redirect URI.</p>
        <Copyable noun="redirect URI" text={redirectUri} />
      </div>
      <div className="flex flex-col gap-1">
        <p className="text-faint text-sm">Then enter what it gives you.</p>
        <div className="flex gap-2">
          <Input
            aria-label="Client id"
            placeholder="Client id"
            className="mono placeholder:font-sans"
            value={id}
            onChange={setId}
          />
          <Input
            type="password"
            aria-label="Client secret"
            placeholder="Secret, if it has one"
            className="mono placeholder:font-sans"
            value={clientSecret}
            onChange={setSecret}
          />
        </div>
      </div>
      {refusal && <Notice message={refusal} />}
      <Button type="submit" variant="primary" className="self-start" disabled={id.trim() === ""}>
        Save and sign in
      </Button>
    </form>
  );
}
