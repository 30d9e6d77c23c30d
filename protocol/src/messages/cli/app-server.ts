import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.app-server", {
  initializeFirst: "Call `initialize` first.",
  badInitialize: "`initialize` needs a whole `protocolVersion` and a `client`.",
  unsupportedVersion:
    "Protocol version {version} is not supported. Supported versions: {supported}.",
  frameTooLarge: "A frame may be at most {bytes} bytes.",
});
