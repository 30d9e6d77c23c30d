// A part of an image, drawn in the best way that the terminal knows.
import type { Sharp } from "sharp";
import type { Environment } from "#protocol";
import type { Size } from "../terminal/display.ts";
import type { Graphic, Line } from "../text/styled.ts";

/** The pixels of a cell on a usual screen. Terminals scale a graphic to the cells that it is given. */
const CELL = { width: 10, height: 20 };
const KITTY_CHUNK = 4096;
const KITTY_ID = 7623;

/** `x` and `y` are the middle of what is shown, as shares of the image. At zoom 1 all of it fits. */
export interface View {
  zoom: number;
  x: number;
  y: number;
}

type Protocol = (png: string, cells: Size) => Graphic;

const kitty: Protocol = (png, { width, height }) => {
  let show = "";
  for (let at = 0; at < png.length; at += KITTY_CHUNK) {
    const first = at === 0 ? `a=T,f=100,i=${KITTY_ID},c=${width},r=${height},C=1,` : "";
    const more = Number(at + KITTY_CHUNK < png.length);
    show += `\u001b_G${first}q=2,m=${more};${png.slice(at, at + KITTY_CHUNK)}\u001b\\`;
  }
  return { show, hide: `\u001b_Ga=d,d=I,i=${KITTY_ID},q=2\u001b\\` };
};

const iTerm: Protocol = (png, { width, height }) => ({
  show: `\u001b]1337;File=inline=1;size=${Buffer.byteLength(png, "base64")};width=${width};height=${height}:${png}\u0007`,
  hide: "",
});

/** A multiplexer inherits its terminal's variables, and passes no graphics on. */
export function protocolOf(env: Environment): Protocol | undefined {
  if (env.TMUX || env.STY || env.ZELLIJ) return undefined;
  if (/kitty|ghostty/.test(`${env.TERM} ${env.TERM_PROGRAM}`)) return kitty;
  return /iTerm|WezTerm/.test(`${env.TERM_PROGRAM} ${env.LC_TERMINAL}`) ? iTerm : undefined;
}

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** The pixels that a view shows, the cells that they take, and the view as the edges limit it. */
export function frameOf(image: Size, room: Size, { zoom, x, y }: View) {
  const fitted = Math.min(
    (room.width * CELL.width) / image.width,
    (room.height * CELL.height) / image.height,
  );
  const along = (side: keyof Size, middle: number) => {
    const cellsPerPixel = (zoom * fitted) / CELL[side];
    const length = clamp(Math.round(room[side] / cellsPerPixel), 1, image[side]);
    const start = clamp(Math.round(middle * image[side] - length / 2), 0, image[side] - length);
    const cells = clamp(Math.round(length * cellsPerPixel), 1, room[side]);
    return { start, length, cells, middle: (start + length / 2) / image[side] };
  };
  const [across, down] = [along("width", x), along("height", y)];
  return {
    region: { left: across.start, top: down.start, width: across.length, height: down.length },
    cells: { width: across.cells, height: down.cells },
    view: { zoom, x: across.middle, y: down.middle },
  };
}

export async function pictureRows(part: Sharp, cells: Size, protocol?: Protocol): Promise<Line[]> {
  const { width, height } = cells;
  if (protocol) {
    part.resize(width * CELL.width, height * CELL.height, { fit: "fill" });
    const png = await part.png().toBuffer();
    return [[{ text: "", graphic: protocol(png.toString("base64"), cells) }]];
  }
  part.resize(width, 2 * height, { fit: "fill" }).flatten({ background: "white" });
  const data = await part.toColourspace("srgb").raw().toBuffer();
  const rgbAt = (column: number, row: number) => data.readUIntBE(3 * (row * width + column), 3);
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => ({
      text: "▀",
      pixels: [rgbAt(column, 2 * row), rgbAt(column, 2 * row + 1)] as const,
    })),
  );
}
