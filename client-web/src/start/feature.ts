import type { Feature } from "../app/index.ts";
import { NewSession } from "./new-session.tsx";

export const start: Feature = { screens: { new: NewSession } };
