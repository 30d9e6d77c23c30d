// One feature may have to be outermost round a call and innermost round a request, so each kind of
// hook has an order of its own.
import type { TurnHooks } from "./hooks.ts";

const hooksOfList = {
  prompt: ["systemPrompt", "tools", "allowsTool"],
  request: ["aroundRequest"],
  call: ["beforeTool", "authorise", "aroundTool"],
  finish: ["beforeFinish"],
} as const satisfies Record<string, (keyof TurnHooks)[]>;

type List = keyof typeof hooksOfList;
type HookOf<Of extends List> = (typeof hooksOfList)[Of][number];

/** The names of features, in the order in which their hooks run. An earlier one wraps the later ones. */
export type HookOrder<Name> = Record<List, Name[]>;

/** A list offers only its own hooks. `turn` has the rest, in the order in which features start. */
export type OrderedHooks = { [Of in List]: Pick<TurnHooks, HookOf<Of>>[] } & {
  turn: Omit<TurnHooks, HookOf<List>>[];
};

/** Throws unless each list names exactly the features that have its hooks, so that none is lost. */
export function orderHooks<Name extends string>(
  features: Record<Name, TurnHooks>,
  order: HookOrder<NoInfer<Name>>,
): OrderedHooks {
  function listed(list: List): TurnHooks[] {
    for (const [name, feature] of Object.entries<TurnHooks>(features)) {
      const hook = hooksOfList[list].find((each) => feature[each]);
      const times = order[list].filter((each) => each === name).length;
      if (hook && times !== 1)
        throw new Error(`${name} has the hook ${hook}, so the list "${list}" must name it once.`);
      if (!hook && times > 0) throw new Error(`${name} has no hook of the list "${list}".`);
    }
    return order[list].map((name) => features[name]);
  }
  return {
    turn: Object.values(features),
    prompt: listed("prompt"),
    request: listed("request"),
    call: listed("call"),
    finish: listed("finish"),
  };
}
