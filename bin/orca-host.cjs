// The task host. The daemon starts it.
require("./load.cjs").run("host");
