import { useState } from "react";
import type { Server } from "@/api";
import { signIn } from "@/state/auth";
import { saveServer } from "@/state/serverActions";
import { Button, Input, useSubmit } from "@/ui";
import { Copyable, Notice } from "./parts";

interface ClientFormProps {
  server: Server;
  redirectUri: string;
  /** The issuer also takes the address of a client ID metadata document. */
  takesUrl: boolean;
}

/** Asks for a client that the user registers or publishes, saves it with the server, and signs in. */
export function ClientForm({ server, redirectUri, takesUrl }: ClientFormProps) {
  const [id, setId] = useState("");
  const [clientSecret, setSecret] = useState("");
  const [url, setUrl] = useState("");
  const { submit, refusal } = useSubmit(async () => {
    const clientMetadataUrl = url.trim() || server.oauth.clientMetadataUrl;
    const oauth = { ...server.oauth, clientId: id.trim(), clientSecret, clientMetadataUrl };
    if (await saveServer({ ...server, oauth }, server.name)) await signIn(server.name);
  });
  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <div className="flex flex-col gap-1">
        <p className="text-faint text-sm">
          {takesUrl
            ? "Or publish a client ID metadata document that lists this redirect URI."
            : "Or register a client with the issuer, giving this redirect URI."}
        </p>
        <Copyable noun="redirect URI" text={redirectUri} />
      </div>
      {takesUrl && (
        <div className="flex flex-col gap-1">
          <p className="text-faint text-sm">Then enter its address.</p>
          <Input
            aria-label="Client metadata URL"
            placeholder="https://example.com/client.json"
            className="mono placeholder:font-sans"
            value={url}
            onChange={setUrl}
          />
        </div>
      )}
      <div className="flex flex-col gap-1">
        <p className="text-faint text-sm">
          {takesUrl
            ? "Or enter a client that is registered with the issuer."
            : "Then enter what it gives you."}
        </p>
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
      <Button type="submit" variant="primary" className="self-start" disabled={(id + url).trim() === ""}>
        Save and sign in
      </Button>
    </form>
  );
}
