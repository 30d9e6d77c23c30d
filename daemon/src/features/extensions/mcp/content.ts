// What a server returns, as text and images for the model.
import type {
  BlobResourceContents,
  CallToolResult,
  ContentBlock,
  PromptMessage,
  TextResourceContents,
} from "@modelcontextprotocol/sdk/types.js";
import { MAX_IMAGES_PER_PROMPT, messageOf } from "#protocol";
import { decodeText } from "../../../base/text.ts";
import type { Turn } from "../../../turn/turn.ts";

export interface Content {
  output: string;
  images: Uint8Array[];
}

type Piece = string | Uint8Array;

function binary(base64: string, mimeType = "binary data"): Piece {
  const bytes = Buffer.from(base64, "base64");
  if (/^image\/(png|jpe?g|gif|webp)/.test(mimeType)) return bytes;
  if (/^text\/|json|xml/.test(mimeType)) return decodeText(bytes);
  return `[${bytes.length} bytes of ${mimeType}, not shown]`;
}

const pieceOfResource = (resource: TextResourceContents | BlobResourceContents): Piece =>
  "text" in resource ? resource.text : binary(resource.blob, resource.mimeType);

function piecesOf(block: ContentBlock): Piece[] {
  if (block.type === "text") return [block.text];
  if (block.type === "resource")
    return [`Resource ${block.resource.uri}:`, pieceOfResource(block.resource)];
  if (block.type === "resource_link")
    return [`Resource ${block.uri}: ${block.description ?? block.name}`];
  return [binary(block.data, block.mimeType)];
}

const joined = (pieces: Piece[]): Content => ({
  output: pieces.filter((piece) => typeof piece === "string").join("\n"),
  images: pieces.filter((piece) => typeof piece !== "string"),
});

export const contentOfPrompt = (messages: PromptMessage[]): Content =>
  joined(
    messages.flatMap(({ role, content }) => [
      ...(role === "user" ? [] : [`(${role})`]),
      ...piecesOf(content),
    ]),
  );

export const contentOfResource = (
  parts: (TextResourceContents | BlobResourceContents)[],
): Content =>
  joined(
    parts.flatMap((part) => [...(parts.length > 1 ? [`${part.uri}:`] : []), pieceOfResource(part)]),
  );

/** Servers are asked to repeat structured content as text, so it is added only where they have not. */
export function contentOfResult({ content, structuredContent }: CallToolResult): Content {
  const repeatsIt = content.some((block) => block.type === "text" && /^\s*[[{]/.test(block.text));
  const { result, ...rest } = structuredContent ?? {};
  const onlyWraps = result !== undefined && Object.keys(rest).length === 0 && content.length > 0;
  const data =
    structuredContent && !repeatsIt && !onlyWraps ? [JSON.stringify(structuredContent)] : [];
  return joined([...content.flatMap(piecesOf), ...data]);
}

/** Stores the images. One that cannot be stored is named in the text, and the rest go on. */
export async function stored({ output, images }: Content, turn: Turn) {
  const lines = [output];
  const ids: string[] = [];
  for (const [index, bytes] of images.slice(0, MAX_IMAGES_PER_PROMPT).entries()) {
    try {
      ids.push(await turn.images.add(bytes, `Image ${index + 1}`));
    } catch (error) {
      lines.push(`[${messageOf(error)}]`);
    }
  }
  if (images.length > MAX_IMAGES_PER_PROMPT)
    lines.push(`[Only the first ${MAX_IMAGES_PER_PROMPT} of ${images.length} images are shown.]`);
  return { output: lines.filter(Boolean).join("\n"), images: ids.length > 0 ? ids : undefined };
}
