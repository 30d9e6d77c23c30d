// Draws the screen of an @xterm/headless terminal, cell for cell. It knows 24-bit colours only.
const [CELL_WIDTH, CELL_HEIGHT, MARGIN] = [8.4, 18, 16];
const FONTS = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

const hex = (rgb) => `#${rgb.toString(16).padStart(6, "0")}`;
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const across = (columns) => Number((columns * CELL_WIDTH).toFixed(1));

function lookOf(cell, { foreground, background }) {
  const color = cell.isFgRGB() ? hex(cell.getFgColor()) : foreground;
  const fill = cell.isBgRGB() ? hex(cell.getBgColor()) : background;
  const font = [
    cell.isBold() ? ' font-weight="bold"' : "",
    cell.isItalic() ? ' font-style="italic"' : "",
    cell.isUnderline() ? ' text-decoration="underline"' : "",
  ].join("");
  return cell.isInverse() ? { color: fill, fill: color, font } : { color, fill, font };
}

/** Runs of cells that look alike. A font may draw a symbol wider than a cell, so each is a run of its own. */
function runsOf(line, columns, palette) {
  const runs = [];
  for (let column = 0; column < columns; column++) {
    const cell = line.getCell(column);
    if (cell.getWidth() === 0) continue;
    const [text, look] = [cell.getChars() || " ", lookOf(cell, palette)];
    const key = JSON.stringify([look, /^[ -~]$/.test(text) || (text === "─" ? text : column)]);
    if (runs.at(-1)?.key !== key) runs.push({ key, column, cells: 0, text: "", ...look });
    runs.at(-1).text += text;
    runs.at(-1).cells += cell.getWidth();
  }
  return runs;
}

export function svgOf(terminal, palette = { foreground: "#e3e6eb", background: "#16191f" }) {
  const { cols, rows, buffer } = terminal;
  const shapes = Array.from({ length: rows }, (_, row) =>
    runsOf(buffer.active.getLine(buffer.active.baseY + row), cols, palette).flatMap((run) => {
      const [x, y, text] = [across(run.column), row * CELL_HEIGHT, run.text.trimEnd()];
      const length = text.length > 1 && run.cells > 2 ? ` textLength="${across(text.length)}"` : "";
      return [
        run.fill !== palette.background &&
          `<rect x="${x}" y="${y}" width="${across(run.cells)}" height="${CELL_HEIGHT}" fill="${run.fill}"/>`,
        text &&
          `<text x="${x}" y="${y + 14}" fill="${run.color}"${run.font}${length} xml:space="preserve">${escaped(text)}</text>`,
      ].filter(Boolean);
    }),
  );
  const [width, height] = [across(cols) + 2 * MARGIN, rows * CELL_HEIGHT + 2 * MARGIN];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<rect width="100%" height="100%" rx="8" fill="${palette.background}"/>
<g transform="translate(${MARGIN} ${MARGIN})" font-family="${FONTS}" font-size="14" shape-rendering="crispEdges">
${shapes.flat().join("\n")}
</g>
</svg>
`;
}
