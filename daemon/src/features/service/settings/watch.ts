import { type FSWatcher, watch } from "node:fs";
import type { Peer } from "../../../session/feature.ts";
import { ListWatchers } from "../../../session/list-watchers.ts";

const SETTINGS_FILE = /\.(toml|json)$/;
/** An editor saves in several steps. */
const SETTLE_MS = 50;

/** It watches the files, so that it also hears of a change made by hand. */
export class SettingsWatchers extends ListWatchers {
  private files: FSWatcher | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly home: string) {
    super("config");
  }

  override add(peer: Peer): void {
    super.add(peer);
    this.files ??= watch(this.home, { persistent: false }, (_, name) => {
      if (this.isEmpty) return this.stop();
      if (!SETTINGS_FILE.test(name ?? "")) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.tell(), SETTLE_MS);
    }).on("error", () => this.stop());
  }

  private stop(): void {
    this.files?.close();
    this.files = undefined;
  }
}
