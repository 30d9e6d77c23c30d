// Choosing a model, its key, its fallback and its images.
import { defineMessages } from "../message.ts";

export const modelMessages = defineMessages("daemon.models", {
  supervisorSilent: "It gave no answer in {seconds} seconds.",
  priceUnknown:
    "A cost budget is set, and the price of {name} is unknown. Add [models.{quotedName}.pricing] to config.toml, or use --max-tokens in place of the cost budget.",
  noImage: "This session has no image {id}.",
  promptSetAside: "The prompt was set aside. Reword it, rewind, or choose another model.",
  answersInstead: "{reason} · {standIn} answers in place of {model}.",
  notDescribed: "An image was not described. {reason}",
  cannotSee:
    "{model} is not known to see images, so they were left out. Name a model that does as vision under [roles], or set supports_images under [models.{quotedName}].",
  deepSeekListFailed: "DeepSeek gave no list: {cause}",
  notDeepSeeks:
    '"{name}" is not known as a model of DeepSeek\'s. Put its provider first, as in PROVIDER/{name}, or deepseek/{name} if it is one.',
  firstWithKey:
    "Using {name}, because {provider} is the first provider with a key. Choose with --model, or set model in config.toml.",
  goesToDeepSeek:
    "{name} names no provider, so it goes to DeepSeek. For another, write PROVIDER/{name}; `orca models` lists them.",
  ollamaWindow:
    "Ollama silently drops what does not fit its context length. Set that length as context_window under [models.{quotedName}], so that Orca compacts in time.",
  unknownSupervisor:
    'The supervisor "{name}" is no model that Orca knows. Write PROVIDER/MODEL for any other; `orca models` lists them.',
  supervisorLacksKey: "There is no API key for the supervisor {name}. {advice}",
  noProvider:
    'There is no provider "{name}". Use one of {known}, or add [providers.{name}] to config.toml.',
  noModelNamed: '"{written}" names no model. Write PROVIDER/MODEL; `orca models` lists them.',
  nameKeyVariable: "Name the variable that holds a key in api_key_env of [providers.{name}].",
  logIn: "Run `{command}`, or set {variable}.",
  noKey: "There is no API key for {provider}",
  malformedKey:
    "The API key for {provider} in {source} holds a space, a line break or a character outside ASCII",
  copyKeyAgain: "Copy it again.",
  badBaseUrl: "The base URL of {provider} is not a URL that starts with http:// or https://.",
  unnamedImage: "The image",
  notAnImage: "{name} is not a JPEG, PNG, GIF or WebP image.",
  imageTooLarge: "{name} is over the limit of {limit} MiB.",
  imageUndecodable: "{name} cannot be decoded: {cause}",
  tooManyImages: "A prompt may hold at most {limit} images.",
  fallbackLacksKey: "The fallback, {name}, has no API key.",
  takesOver: "{reason} · {model} takes over.",
  takesOverAgain: "{reason} · {model} takes over again.",
});
