// Where the page is, kept in the fragment: `#/session/ID/review?file=a.ts`.
export interface Route {
  /** The screen's name, and then what that screen makes of the rest. */
  path: string[];
  query: Record<string, string | undefined>;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    // An address that was cut short then leads to "not found".
    return segment;
  }
}

export function routeOf(fragment: string): Route {
  const [, path = "", query] = /^#?([^?]*)\??([^]*)$/.exec(fragment) ?? [];
  return {
    path: path.split("/").filter(Boolean).map(decoded),
    query: Object.fromEntries(new URLSearchParams(query)),
  };
}

export function hrefOf(path: string[], query: Route["query"] = {}): string {
  const given = Object.entries(query).filter(
    (entry): entry is [string, string] => entry[1] !== undefined,
  );
  const search = new URLSearchParams(given).toString();
  return `#/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

export const sessionHref = (id: string, panel?: string, query?: Route["query"]): string =>
  hrefOf(panel ? ["session", id, panel] : ["session", id], query);

/** The last part of a path, on any system. */
export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;
