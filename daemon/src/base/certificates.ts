// Which certificate authorities a session trusts: Node's, the system's, and those its variables name.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import tls from "node:tls";
import { namesIn } from "./files.ts";
import { orUndefined } from "./or-undefined.ts";
import { decodeText } from "./text.ts";

/** Debian and Arch, Red Hat, SUSE, then Alpine, the BSDs and macOS. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** A path that cannot be read adds nothing. A certificate error then names it. */
const certificatesAt = (path: string): string[] =>
  orUndefined(() => decodeText(readFileSync(path)).match(CERTIFICATE)) ?? [];

const filesIn = (folder: string) => namesIn(folder).map((name) => join(folder, name));

export function trustContext(files: string[], folders: string[]): tls.SecureContext {
  // From Node 22.15 this reads the macOS keychain and the Windows store.
  const { getCACertificates } = tls as { getCACertificates?: (type: "system") => string[] };
  const system = SYSTEM_BUNDLES.filter((path) => existsSync(path)).slice(0, 1);
  const all = [
    ...tls.rootCertificates,
    ...(getCACertificates?.("system") ?? []),
    ...[...system, ...files, ...folders.flatMap(filesIn)].flatMap(certificatesAt),
  ];
  // The sources mostly repeat each other, and parsing a certificate is the slow part.
  const distinct = new Map(all.map((pem) => [pem.replaceAll(/\s/g, ""), pem]));
  return tls.createSecureContext({ ca: [...distinct.values()] });
}
