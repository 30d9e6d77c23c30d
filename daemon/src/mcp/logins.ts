// mcp-auth.json: OAuth tokens by the server's URL, so that a token never goes to another address.
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/sdk/shared/auth.js";
import { join } from "node:path";
import { oneAtATime } from "../base/async.ts";
import { replaceFile } from "../base/replace-file.ts";
import { readJsonObject } from "./json-config.ts";

/** Who issued the tokens, and to whom: all that a refresh needs. */
export interface Issuer {
  authorizationServerUrl: string;
  metadata?: AuthorizationServerMetadata;
  clientInformation: OAuthClientInformationMixed;
  resource?: string;
}

export interface Login extends Issuer {
  tokens: OAuthTokens;
}

export class Logins {
  private readonly path: string;

  constructor(home: string) {
    this.path = join(home, "mcp-auth.json");
  }

  get(url: string): Login | undefined {
    return readJsonObject(this.path)?.[url] as Login | undefined;
  }

  /** Changes to one URL's login run one at a time, each on the result of the last. */
  change(
    url: string,
    next: (present: Login | undefined) => Promise<Login | undefined> | Login | undefined,
  ): Promise<Login | undefined> {
    return oneAtATime(`${this.path} ${url}`, async () => {
      const present = this.get(url);
      const login = await next(present);
      if (login !== present) await oneAtATime(this.path, () => this.write(url, login));
      return login;
    });
  }

  private write(url: string, login: Login | undefined): Promise<void> {
    const file = { ...readJsonObject(this.path), [url]: login };
    return replaceFile(this.path, Buffer.from(`${JSON.stringify(file, null, 2)}\n`), 0o600);
  }
}
