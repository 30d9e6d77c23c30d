import sdk from "./sdk-loader.cjs";

export const { connect, followSession, ErrorCode, OrcaError } = sdk;
