// An editor's prompt as Orca's input.
import { fileURLToPath } from "node:url";
import type { ContentBlock, PromptCapabilities } from "@agentclientprotocol/sdk";
import { ErrorCode, type InputPart, OrcaError } from "#protocol";
import { texts } from "#protocol/messages/cli/acp";

export const promptCapabilities: PromptCapabilities = { embeddedContext: true, image: true };

/** A file is named by its path, which the model's tools take; a fragment such as #L3:9 stays. */
function placeOf(uri: string): string {
  if (!uri.startsWith("file:///")) return uri;
  return fileURLToPath(uri) + new URL(uri).hash;
}

function partOf(block: ContentBlock): InputPart {
  if (block.type === "text") return { type: "text", text: block.text };
  if (block.type === "image") return { type: "image", data: block.data };
  if (block.type === "resource_link") return { type: "text", text: placeOf(block.uri) };
  if (block.type === "resource" && "blob" in block.resource) {
    const { uri, blob, mimeType } = block.resource;
    // Of any other binary file, the model can use only the name.
    return mimeType?.startsWith("image/")
      ? { type: "image", data: blob, name: placeOf(uri) }
      : { type: "text", text: placeOf(uri) };
  }
  if (block.type === "resource" && "text" in block.resource) {
    const { uri, text } = block.resource;
    return { type: "context", source: placeOf(uri), text };
  }
  throw new OrcaError(texts.unsupportedContent({ type: block.type }), ErrorCode.invalidParams);
}

export const inputOf = (blocks: ContentBlock[]): InputPart[] => blocks.map(partOf);
