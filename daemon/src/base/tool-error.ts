import { OrcaError } from "#protocol";

/** An error that only a tool's result shows. It is written for the model, so it stays English. */
export class ToolError extends OrcaError {}
