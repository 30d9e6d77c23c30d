// The entry of the worker thread that takes the text out of a PDF.
void require("./load.cjs").run("pdf");
