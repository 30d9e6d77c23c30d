// The design system. It knows nothing of the daemon or of the app.
import "./tokens.css";
import "./base.css";

export * from "./button.tsx";
export * from "./dialog.tsx";
export * from "./display.tsx";
export * from "./fields.tsx";
export * from "./icon.tsx";
export * from "./keys.ts";
export * from "./listbox.tsx";
export * from "./menu.tsx";
export * from "./picker.tsx";
export * from "./prompts.tsx";
export * from "./states.tsx";
export * from "./store.ts";
export * from "./tabs.tsx";
export * from "./toast.tsx";
