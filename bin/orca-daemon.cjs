#!/usr/bin/env node
const { run } = require("./load.cjs");
require("./v8-flags.cjs");

void run("daemon");
