import type { Server } from "@/api";

export type OAuth = Server["oauth"];
type Grant = OAuth["grant"];

export const grantNames: Record<Grant, string> = {
  "": "Sign in with the browser",
  client_credentials: "Client credentials",
  jwt_bearer: "JWT bearer",
  enterprise: "Enterprise-managed",
};

/** The resource that leaves the parameter out. */
export const noResource = "none";

interface Field {
  key: Exclude<keyof OAuth, "grant" | "params" | "dpop">;
  label: string;
  placeholder: string;
  /** The grants that read it; all of them if absent. */
  grants?: Grant[];
}

const discovered = "Discovered";

const fields: Field[] = [
  {
    key: "clientId",
    label: "Client id",
    placeholder: "Registered by itself, where the issuer allows",
    grants: [""],
  },
  {
    key: "clientId",
    label: "Client id",
    placeholder: "As registered with the issuer",
    grants: ["client_credentials", "jwt_bearer", "enterprise"],
  },
  { key: "clientSecret", label: "Client secret", placeholder: "If the client has one" },
  { key: "privateKeyFile", label: "Private key", placeholder: "PEM or JWK, in place of a secret" },
  {
    key: "clientMetadataUrl",
    label: "Metadata URL",
    placeholder: "A client ID metadata document, in place of an id",
    grants: [""],
  },
  { key: "assertion", label: "Assertion", placeholder: "A signed JWT", grants: ["jwt_bearer"] },
  { key: "assertion", label: "ID token", placeholder: "From the identity provider", grants: ["enterprise"] },
  {
    key: "idpTokenUrl",
    label: "IdP token URL",
    placeholder: "Where the ID token is exchanged",
    grants: ["enterprise"],
  },
  {
    key: "idpClientId",
    label: "IdP client id",
    placeholder: "As registered with the identity provider",
    grants: ["enterprise"],
  },
  {
    key: "idpClientSecret",
    label: "IdP secret",
    placeholder: "If that client has one",
    grants: ["enterprise"],
  },
  { key: "scopes", label: "Scopes", placeholder: "Those that the server names; separate with spaces" },
  { key: "resource", label: "Resource", placeholder: "The server's URL" },
  { key: "redirectUri", label: "Redirect URI", placeholder: "http://127.0.0.1:47862/callback", grants: [""] },
  { key: "issuer", label: "Issuer", placeholder: discovered },
  { key: "authorizationUrl", label: "Authorize URL", placeholder: discovered, grants: [""] },
  { key: "tokenUrl", label: "Token URL", placeholder: discovered },
  { key: "registrationUrl", label: "Register URL", placeholder: discovered, grants: [""] },
];

export const fieldsOf = (grant: Grant) => fields.filter(({ grants }) => !grants || grants.includes(grant));
