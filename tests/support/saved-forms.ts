/** A text in the forms that editors and shells save it, as `[name, bytes]`. */
export function savedForms(text) {
  const windows = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  return [
    ["UTF-8", Buffer.from(text)],
    ["UTF-8 with a BOM and CRLF", Buffer.from(windows)],
    ["UTF-16LE", Buffer.from(windows, "utf16le")],
    ["UTF-16BE", Buffer.from(windows, "utf16le").swap16()],
  ];
}
