// The entry of the worker thread that turns a web page into text.
void require("./load.cjs").run("reader");
