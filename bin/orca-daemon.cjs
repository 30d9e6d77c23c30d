#!/usr/bin/env node
const { run, saveCaches } = require("./load.cjs");
require("./v8-flags.cjs");

void run("daemon").then(saveCaches);
