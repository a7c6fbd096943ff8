// oidc-provider under a path, with pages of our own because its stock ones load a remote font.
import { generateKeyPairSync } from "node:crypto";
import { text } from "node:stream/consumers";
import Provider, { errors } from "oidc-provider";

const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
export const verificationKey = publicKey;

const approvalPage = `<!doctype html><title>Approve</title><form method="post">
<input name="account" aria-label="Account"><button name="approve" value="yes">Approve</button><button>Deny</button></form>`;

/** Gives a handler for requests under the issuer's path. With `clients`, no others can register. */
export function serveIssuer({ issuer, resource, lifetime, clients }) {
  const prefix = new URL(issuer).pathname;
  const provider = new Provider(issuer, {
    clients,
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["for tests only"] },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    interactions: { url: (_, { uid }) => `${prefix}/approve/${uid}` },
    renderError: (context, problem) => {
      context.body = problem;
    },
    ttl: { AccessToken: lifetime, RefreshToken: 3600, Grant: 3600, Session: 3600, Interaction: 600 },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: !clients },
      revocation: { enabled: true },
      resourceIndicators: {
        enabled: true,
        getResourceServerInfo(_, wanted) {
          if (wanted !== resource) throw new errors.InvalidTarget();
          return {
            scope: "notes:read notes:write notes:tasks",
            audience: resource,
            accessTokenFormat: "jwt",
          };
        },
      },
    },
  });
  // Tests read these lines to learn which tokens exist.
  provider.on("grant.success", ({ oidc, body }) =>
    console.log("issued", JSON.stringify({ grant: oidc.params.grant_type, ...body })),
  );

  async function approve(request, response) {
    const { params } = await provider.interactionDetails(request, response);
    if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(approvalPage);
    const form = new URLSearchParams(await text(request));
    if (!form.has("approve"))
      return provider.interactionFinished(request, response, { error: "access_denied" });
    const accountId = form.get("account");
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(resource, params.scope);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const handle = provider.callback();
  return (request, response) => {
    request.originalUrl = request.url;
    request.url = request.url.slice(prefix.length);
    return (request.url.startsWith("/approve/") ? approve : handle)(request, response);
  };
}
