import { OrcaError } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";

/** The server wants an OAuth token, and there is none that it takes. */
export class LoginNeeded extends OrcaError {
  constructor(server: string) {
    const word = /^\w[\w.-]*$/.test(server) ? server : "NAME";
    super(mcpMessages.needsLogin({ name: word }));
  }
}

/** The request may have reached the server, and no answer came. */
export class Unanswered extends OrcaError {}

/** The server no longer knows this connection, and so did nothing with the request. */
export class SessionExpired extends OrcaError {}

/** Why a sound tool is left out. */
export const taskOnly = () => mcpMessages.taskOnly();
