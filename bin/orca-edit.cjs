// The entry of the worker thread that edits a large file.
void require("./load.cjs").run("edit");
