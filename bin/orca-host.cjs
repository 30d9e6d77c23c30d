// The task host. The daemon starts it.
require("./optimise-late.cjs");
require("./load.cjs").run("host");
