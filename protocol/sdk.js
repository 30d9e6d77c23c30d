import { run } from "../bin/load.cjs";

export const { connect, followSession, ErrorCode, OrcaError } = run("sdk");
