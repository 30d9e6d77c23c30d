// A terminal hands over text only, so an image on the clipboard is read with the system's own program.
import { type Environment, MAX_IMAGE_BYTES, OrcaError, codeOf, imageTypeOf } from "#protocol";
import { texts } from "#protocol/messages/tui/images";

const TIMEOUT_MS = 10_000;

interface Reader {
  program: string;
  args: string[];
  /** How the program prints the image. */
  decode?: (output: string) => Buffer;
}

const appleScript: Reader = {
  program: "osascript",
  // untranslated: AppleScript.
  args: ["-e", "the clipboard as «class PNGf»"],
  decode: (output) => Buffer.from(output.slice(output.indexOf("PNGf") + 4), "hex"),
};

// untranslated: a PowerShell script.
const powerShell: Reader = {
  program: "powershell.exe",
  args: [
    "-NoProfile",
    "-STA",
    "-Command",
    "$image = Get-Clipboard -Format Image; if ($image) { $bytes = New-Object IO.MemoryStream; " +
      "$image.Save($bytes, [Drawing.Imaging.ImageFormat]::Png); [Convert]::ToBase64String($bytes.ToArray()) }",
  ],
  decode: (output) => Buffer.from(output, "base64"),
};

function readerFor(env: Environment): Reader {
  if (process.platform === "darwin") return appleScript;
  if (process.platform === "win32" || env.WSL_DISTRO_NAME) return powerShell;
  if (env.WAYLAND_DISPLAY) return { program: "wl-paste", args: ["--type", "image"] };
  if (env.DISPLAY)
    return { program: "xclip", args: ["-selection", "clipboard", "-t", "image/png", "-o"] };
  throw new OrcaError(texts.noClipboard());
}

export async function readClipboardImage(env: Environment): Promise<Buffer> {
  const { program, args, decode } = readerFor(env);
  const { execFile } = await import("node:child_process");
  const options = { env, timeout: TIMEOUT_MS, maxBuffer: 2 * MAX_IMAGE_BYTES };
  const [error, output] = await new Promise<[Error | null, Buffer]>((resolve) =>
    execFile(program, args, { ...options, encoding: "buffer" }, (failure, stdout) =>
      resolve([failure, stdout]),
    ),
  );
  if (codeOf(error) === "ENOENT") throw new OrcaError(texts.install({ program }));
  const bytes = decode ? decode(output.toString()) : output;
  if (codeOf(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER" || bytes.length > MAX_IMAGE_BYTES)
    throw new OrcaError(texts.tooLarge({ mebibytes: MAX_IMAGE_BYTES / 2 ** 20 }));
  if (error || !imageTypeOf(bytes)) throw new OrcaError(texts.notInClipboard());
  return bytes;
}
