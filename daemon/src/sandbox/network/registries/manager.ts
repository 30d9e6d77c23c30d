// Where a package manager downloads from. A tool is asked if it can answer quickly and offline. Of
// the others the settings are read, and only a default, which is in no file, is named in the source.
import type { UserSettings } from "./user-settings.ts";

export interface Manager {
  /** One of them is installed. A runtime stands for the tools that projects bring, such as `gradlew`. */
  programs: string[];
  /** It may start a program, so it waits until the others have said no. */
  isAsked?: boolean;
  urls(user: UserSettings): string[] | Promise<string[]>;
}

/** A mirror takes the place of the public registry. */
export const or = (own: string[], ...usual: string[]) => (own.length > 0 ? own : usual);
