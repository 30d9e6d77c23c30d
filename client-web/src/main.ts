// The page in a browser. Another host has an entry of its own, as short as this.
import "./ui/index.ts";
import * as features from "./features.ts";
import { browserHost } from "./host/browser.ts";
import { mount } from "./shell/mount.tsx";

void mount(browserHost(), Object.values(features));
