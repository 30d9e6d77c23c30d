// Switching and editing skills.
import { defineMessages } from "../message.ts";

export const skillMessages = defineMessages("daemon.skills", {
  notFound: 'There is no skill "{id}" here. `orca skills` lists them.',
  notUsers: '"{id}" is not a skill of your own. Make a copy of it, or switch it off.',
  badId: "A skill's name may have up to 64 letters, digits, dashes and underscores.",
  taken: 'You already have a skill "{id}". Edit that one, or choose another name.',
  changed: "{path} has changed since you opened it. Copy your text, and open the skill again.",
  tooLarge: "A skill may have {limit} KiB.",
  invalid: "The skill was not saved: {cause}.",
});
