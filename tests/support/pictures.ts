import sharp from "sharp";

/** An image that is red on the left and blue on the right. */
export function picture(format = "png", width = 64, height = 32) {
  const half = { create: { width: width / 2, height, channels: 3, background: "#0000ff" } };
  return sharp({ create: { width, height, channels: 3, background: "#ff0000" } })
    .composite([{ input: half, left: width / 2, top: 0 }])
    .toFormat(format)
    .toBuffer();
}

/** Such as "png 64x32". */
export async function shapeOf(bytes) {
  const { format, width, height } = await sharp(bytes).metadata();
  return `${format} ${width}x${height}`;
}
