#!/usr/bin/env node
require("./optimise-late.cjs");
const { run, saveCaches } = require("./load.cjs");

void run("daemon").then(saveCaches);
