import load from "../bin/load.cjs";

export const { connect, followSession, ErrorCode, OrcaError } = load("sdk");
