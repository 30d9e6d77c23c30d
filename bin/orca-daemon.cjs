#!/usr/bin/env node
const { run, saveCaches } = require("./load.cjs");

void run("daemon").then(saveCaches);
