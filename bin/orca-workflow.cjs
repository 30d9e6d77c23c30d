// The entry of the worker thread that runs a workflow script.
void require("./load.cjs").run("workflow");
