import type { Environment } from "#protocol";

/** A shade as 24-bit colour, and as its stand-in among the 256 colours. */
type Shade = readonly [rgb: number, indexed: number];
type Shades = Record<ThemeName, Shade>;
export type ThemeName = "dark" | "light";

const colors = {
  accent: { dark: [0x5cc8e8, 81], light: [0x00709a, 25] },
  muted: { dark: [0x9aa1ab, 247], light: [0x5d6570, 241] },
  faint: { dark: [0x69717d, 243], light: [0x8a929d, 245] },
  success: { dark: [0x7dcf8a, 114], light: [0x1a7f37, 28] },
  warning: { dark: [0xe8bd6d, 179], light: [0x946200, 130] },
  danger: { dark: [0xf27d85, 210], light: [0xc4262e, 160] },
  violet: { dark: [0xc4a0f5, 183], light: [0x7a45cf, 91] },
  blue: { dark: [0x86b4fa, 111], light: [0x0a55b5, 26] },
} satisfies Record<string, Shades>;

const fills = {
  raised: { dark: [0x2b3038, 236], light: [0xeceff3, 255] },
  added: { dark: [0x16351f, 22], light: [0xdcf7e3, 194] },
  removed: { dark: [0x431c21, 52], light: [0xffe4e3, 224] },
} satisfies Record<string, Shades>;

export type Color = keyof typeof colors;
export type Fill = keyof typeof fills;

/** Turns colour roles into SGR parameters for one terminal. */
export class Theme {
  /** The user's setting. */
  choice: ThemeName | "auto" = "auto";
  /** What the terminal says of its background. */
  detected: ThemeName;
  private readonly depth: "none" | "indexed" | "rgb";

  constructor(env: Environment) {
    this.detected = /;(7|15)$/.test(env.COLORFGBG ?? "") ? "light" : "dark";
    if (env.NO_COLOR) this.depth = "none";
    else this.depth = /^(truecolor|24bit)$/.test(env.COLORTERM ?? "") ? "rgb" : "indexed";
  }

  parameters(color: Color | undefined, fill: Fill | undefined): string[] {
    if (this.depth === "none") return [];
    return [
      ...(color ? [`38;${this.code(colors[color])}`] : []),
      ...(fill ? [`48;${this.code(fills[fill])}`] : []),
    ];
  }

  /** For colours that are a picture's own, and belong to no theme. */
  pixelParameters(pixels: readonly [number, number]): string[] {
    const step = (rgb: number, shift: number) => Math.round(((rgb >> shift) & 255) / 51);
    return pixels.map((rgb, index) => {
      const shade: Shade = [rgb, 16 + 36 * step(rgb, 16) + 6 * step(rgb, 8) + step(rgb, 0)];
      return `${index === 0 ? 38 : 48};${this.code({ dark: shade, light: shade })}`;
    });
  }

  private code(shades: Shades): string {
    const [rgb, indexed] = shades[this.choice === "auto" ? this.detected : this.choice];
    return this.depth === "rgb"
      ? `2;${rgb >> 16};${(rgb >> 8) & 255};${rgb & 255}`
      : `5;${indexed}`;
  }
}
