import type { main } from "../dist/types/node/sdk.ts";

type Exports = ReturnType<typeof main>;

/** Connects to the user's daemon, and starts it if none runs. */
export const connect: Exports["connect"];
export type { ConnectOptions, Orca, RunOptions } from "../dist/types/node/sdk.ts";
export type * from "../dist/types/wire/events/call-details.ts";
export type * from "../dist/types/wire/events/index.ts";
export type * from "../dist/types/wire/methods/index.ts";
export type * from "../dist/types/wire/shapes.ts";
export type { Client } from "../dist/types/client/client.ts";
export { followSession } from "../dist/types/client/follow.ts";
export { ErrorCode, OrcaError } from "../dist/types/wire/errors.ts";
