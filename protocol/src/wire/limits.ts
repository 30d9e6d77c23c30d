export const PROTOCOL_VERSION = 1;
export const MAX_FRAME_BYTES = 32 * 1024 * 1024;
export const MAX_PROMPT_BYTES = 4 * 1024 * 1024;
export const MAX_QUEUED_PROMPTS = 100;
