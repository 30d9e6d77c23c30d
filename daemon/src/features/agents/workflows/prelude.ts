/**
 * The globals of a workflow, as source that runs inside QuickJS. Its only way out is `host`,
 * which takes and gives JSON. The clock stands still and the dice are seeded, so that a run which
 * is replayed after a crash makes the same calls and finds their results.
 */
export const prelude = String.raw`(host, setup) => {
  const { given, startedAt, seed } = JSON.parse(setup);
  const copy = (value) => (value === undefined ? value : JSON.parse(JSON.stringify(value)));
  const settle = (item, ...input) => (typeof item === "function" ? item(...input) : item);

  const RealDate = Date;
  globalThis.Date = class extends RealDate {
    constructor(...parts) { super(...(parts.length ? parts : [startedAt])); }
    static now() { return startedAt; }
  };
  let dice = seed;
  Math.random = () => (dice = (Math.imul(dice, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  globalThis.console = { log() {}, warn() {}, error() {} };

  globalThis.args = given;
  Object.defineProperty(globalThis, "declaredArgs", {
    set(declared) {
      if (typeof given !== "object" || Array.isArray(given)) throw new Error("The arguments must be a JSON object.");
      const unknown = Object.keys(given).find((name) => !Object.hasOwn(declared, name));
      if (unknown !== undefined) {
        throw new Error('There is no argument "' + unknown + '". The arguments: ' + (Object.keys(declared).join(", ") || "none") + ".");
      }
      for (const [name, entry] of Object.entries(declared)) {
        const isSpec = ["type", "required", "default", "description"].some((key) => key in Object(entry));
        const { type, required, default: fallback } = isSpec ? entry : { default: entry };
        const value = (given[name] ??= fallback);
        const actual = Array.isArray(value) ? "array" : typeof value;
        if (value === undefined && required) throw new Error('The argument "' + name + '" is required.');
        if (value !== undefined && type && type !== "json" && type.replace("integer", "number") !== actual) {
          throw new Error('The argument "' + name + '" must be of type ' + type + ".");
        }
      }
    },
  });

  let currentPhase;
  globalThis.phase = async (name, work) => {
    const outer = currentPhase;
    currentPhase = String(name);
    if (!work) return;
    try { return await work(); } finally { currentPhase = outer; }
  };
  globalThis.agent = async (prompt, options = {}) =>
    JSON.parse(await host(JSON.stringify({ phase: currentPhase, ...options, prompt })));
  globalThis.parallel = (items) => Promise.all(items.map((item) => settle(item)));
  globalThis.pipeline = async (steps) => {
    let value;
    for (const step of steps) value = await settle(step, value);
    return value;
  };

  const channels = new Map();
  globalThis.sendMessage = (channel, message, { from } = {}) => {
    if (!channels.has(channel)) channels.set(channel, []);
    channels.get(channel).push(copy({ from, message }));
  };
  globalThis.readMessages = (channel) => copy(channels.get(channel) ?? []);

  const lists = new Map();
  const listNamed = (name) => {
    if (!lists.has(name)) throw new Error('There is no task list "' + name + '".');
    return lists.get(name);
  };
  globalThis.listTasks = (name) => copy(listNamed(name));
  globalThis.createTaskList = (name, items) => {
    lists.set(name, items.map((value, index) => ({ id: index + 1, value: copy(value), status: "pending" })));
    return listTasks(name);
  };
  globalThis.claimTask = (name, { by } = {}) => {
    const task = listNamed(name).find(({ status }) => status === "pending");
    return task ? copy(Object.assign(task, { status: "running", claimedBy: by })) : null;
  };
  globalThis.completeTask = (name, id, result) => {
    const task = listNamed(name).find((each) => each.id === id);
    if (task?.status !== "running") throw new Error("Task " + id + ' of "' + name + '" is not claimed.');
    return copy(Object.assign(task, { status: "completed", result }));
  };

  return async (evaluated) => {
    const { default: exported } = await evaluated;
    return JSON.stringify((await settle(exported, given)) ?? null);
  };
}`;
