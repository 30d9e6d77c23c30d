// Proxies and certificates.
import { defineMessages } from "../message.ts";

export const networkMessages = defineMessages("daemon.network", {
  badProxy: "{name} is not a proxy's URL. Write it as http://HOST:PORT.",
  certificateMissing: "{path} does not exist",
  trustPrivateCa: "to trust a private CA, name its PEM file in SSL_CERT_FILE",
  causeWithAdvice: "{cause} ({advice})",
  behindProxy: "{cause} (the proxy {proxy} is set; NO_PROXY exempts a host)",
});
