export const dataFrame = (value) =>
  `data: ${typeof value === "string" ? value : JSON.stringify(value)}\n\n`;
export const namedFrame = (type, fields = {}) =>
  `event: ${type}\n${dataFrame({ type, ...fields })}`;

/** A scripted reply that sends exactly these events. */
export const streamOf = (...events) => ({
  raw: (response) =>
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(events.map(dataFrame).join("")),
});

export const textIn = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");

/** A text in two pieces, as a stream would deliver it. */
export function halves(text) {
  const characters = Array.from(text);
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")];
}

export const bytesOfDataUrl = (url) => Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
