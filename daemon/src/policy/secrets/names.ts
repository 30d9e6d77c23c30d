// Which names say that their value is a secret.

const oneOf = (words: string) => new RegExp(`^(${words.trim().replaceAll(/\s+/g, "|")})$`);

/** These also end a word that is run together, as in `PGPASSWORD` and `authtoken`. */
const secretWord =
  /(password|passwd|passphrase|secret|token|credential|(api|access|secret|private|master|license)key)s?\d*$|^(pass|sshpass|dbpass|pwd|pw|creds|authorization)\d*$/;
const kindOfKey = oneOf(`
  api access secret private signing encryption master license licence app client service account
  auth session admin deploy shared subscription hmac jwt ssh
`);
const doubtfulWord = oneOf("keys?\\d* auth pat dsn salt pepper signature webhook cookie");
/** After the secret's word, these make it a fact about a secret: `TOKEN_EXPIRY`, `secretName`. */
const aspect = oneOf(`
  algorithm alg arn audience backend cmd command count dir domain driver enabled endpoint env error expir\\w+ field
  file filename format hasher helper hint host id ids issuer label length lifetime limit location message method
  mode model name names path pattern placeholder policy port prefix prompt provider ref regex region
  rounds samesite scopes? size sock store strategy timeout ttl type types uri user username var version
`);
/** Anywhere in a name, these make it no secret's: `MAX_TOKENS`, `PUBLIC_KEY`, `nextPageToken`. */
const harmless = oneOf(`
  max min num public publishable pub cache sort partition primary foreign idempotency integrity page
  next continuation cancel cancellation
`);

/** A quick test, before the exact one. */
export const mayNameSecret = (text: string): boolean =>
  /pa[st]|pw|secret|token|cred|key|auth|dsn|salt|pepper|signature|webhook|cookie/i.test(text);

const wordsOf = (name: string) =>
  name
    .replaceAll(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/** `doubtful` is for a name such as `key`, which secrets share with much else. */
export function secrecyOf(name: string): "certain" | "doubtful" | undefined {
  // `PWD` is the shell's working folder.
  if (name === "PWD" || !mayNameSecret(name)) return undefined;
  const words = wordsOf(name);
  const certain = words.findLastIndex(
    (word, at) =>
      secretWord.test(word) ||
      (word === "key" && kindOfKey.test(words[at - 1] ?? "")) ||
      (word === "auth" && at === words.length - 1),
  );
  const at = certain >= 0 ? certain : words.findLastIndex((word) => doubtfulWord.test(word));
  if (at < 0 || words.slice(at + 1).some((word) => aspect.test(word))) return undefined;
  // A cache has a password, and a key that is none.
  const isPassword = /pass|secret/.test(words[at] ?? "");
  if (!isPassword && words.some((word) => harmless.test(word))) return undefined;
  return certain >= 0 ? "certain" : "doubtful";
}

/** Whether a random value under this name identifies something, or is meant to be seen. */
export const namesPublicValue = (name: string): boolean =>
  wordsOf(name).some((word) =>
    /^(id|uuid|sha\d*|commit|rev|revision|hash|digest|checksum|fingerprint|version|public|publishable|branch|ref|tag|name|host(name)?|path|dir|file)$/.test(
      word,
    ),
  );
