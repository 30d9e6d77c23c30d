// Plays random sequences on one daemon, and checks each undo and redo against what was there.
import { appendFileSync, chmodSync, existsSync, rmSync, watch } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { followSession } from "#protocol";
import { damageIn, differences, shell, stateOf } from "./git-state.ts";
import { kill } from "./processes.ts";
import { bash, call, gate, inOrder, until } from "./script.ts";
import { templateScript } from "./undo-sequences.ts";
import { connect, createWorld } from "./world.ts";

const orNothing = (words) => (error) => {
  if (!error.message.includes(words)) throw error;
};

/** Gives a function that plays one sequence. `count` is told what has happened. */
export async function createPlayer(count) {
  const stage = { script: inOrder(), count };
  const config = "memory = false\n";
  stage.w = await createWorld({ git: false, config, script: (request) => stage.script(request) });
  stage.connect = async () => stage.w.clients.push((stage.client = await connect(stage.w.env)));
  await stage.connect();
  let serial = 0;
  return (sequence) => new Trial(stage, stage.w.path(`run${++serial}`)).play(sequence);
}

class Trial {
  /** What each turn began and ended with, and the user's later edits. */
  turns = [];

  constructor(stage, folder) {
    this.stage = stage;
    this.folder = folder;
  }

  state = () => stateOf(this.folder, this.stage.w.env);
  run = (script) => shell(`${script}; true`, this.folder, this.stage.w.env);
  ask = (method, more) => this.stage.client.persist(method, { sessionId: this.id, ...more });

  async play({ start, setUp, turns, killUndoAfter, collectsBeforeRedo }) {
    const { w, client } = this.stage;
    await this.copyTemplate(start);
    // Git's index knows the copies only once it has looked at them.
    await this.run([...setUp, "git status"].join("; "));
    const settings = { cwd: this.folder, env: w.env, mode: "full-auto" };
    this.id = (await client.persist("session/create", settings)).sessionId;
    let present = await this.state();
    for (const turn of turns) {
      await this.takeTurn(turn);
      this.turns.push({ before: present, after: await this.state() });
      for (const action of turn.user) await this.asUser(action);
      present = new Map(this.turns.at(-1).after);
    }

    const undone = killUndoAfter === undefined ? [] : await this.killUndo(killUndoAfter, present);
    for (let result; (result = await this.undo());) {
      undone.push(this.turns[result.prompt]);
      await this.expectState(undone.at(-1).before, `undoing turn ${result.prompt}`, result);
    }
    await this.expectState(this.turns[0].before, "undoing all");
    if (collectsBeforeRedo) await this.run("git gc -q --prune=now");
    for (const turn of undone.toReversed()) {
      const result = await this.ask("changes/redo");
      await this.expectState(turn.after, `redoing turn ${this.turns.indexOf(turn)}`, result);
    }
    await this.expectState(present, "redoing all");

    await this.ask("session/delete");
    rmSync(this.folder, { recursive: true });
    w.model.requests.length = 0;
  }

  undo = (how) => this.ask("changes/undo", how).catch(orNothing("no changes to undo"));

  /** With no result, it is the end of a series, and the repositories are checked too. */
  async expectState(expected, when, result) {
    const state = result ? await this.state() : (this.latest ?? (await this.state()));
    this.latest = state;
    const faults = differences(state, expected);
    if (!result) faults.push(await damageIn(this.folder, state, this.stage.w.env));
    const said = [result?.conflicts, result?.warnings].flat().join("\n");
    if (faults.join("")) expect.fail(`After ${when}:\n${faults.slice(0, 8).join("\n")}\n${said}`);
    if (result?.git) this.stage.count("moves of git's state");
  }

  async copyTemplate(start) {
    const { w } = this.stage;
    const template = w.path(`${start.kind}${start.isLarge ? " large" : ""}`);
    if (!existsSync(template)) {
      await shell(`mkdir '${template}'`, w.cwd, w.env);
      await shell(templateScript(start), template, w.env);
    }
    await shell(`cp -Rp '${template}' '${this.folder}'`, w.cwd, w.env);
    if (start.isLarge) this.stage.count("large repositories");
  }

  /** Once `.git` is gone, git must not find a repository above the folder. */
  command = (script) => bash(`export GIT_CEILING_DIRECTORIES='${dirname(this.folder)}'; ${script}`);

  replyFor({ command, tool, path }) {
    if (command) return this.command(command);
    const text = `by ${tool} in turn ${this.turns.length}\n`;
    const args = tool === "edit" ? { old_text: "line 20", new_text: text } : { content: text };
    return {
      calls: [...call("read_file", { path }).calls, { name: tool, args: { path, ...args } }],
    };
  }

  async takeTurn({ steps, cut }) {
    const { stage } = this;
    const [started, go] = ["started", "go"].map(
      (name) => `${this.folder}.${name}${this.turns.length}`,
    );
    const pause = `touch '${started}'; until [ -e '${go}' ]; do sleep 0.02; done`;
    const last = cut ? [this.command(`${cut.first}; ${pause}; ${cut.second}`)] : [];
    stage.script = inOrder(...steps.map((step) => this.replyFor(step)), ...last);
    const ended = gate();
    const following = await followSession(stage.client, this.id, {
      onEvent: ({ type, payload }) => type === "turn.completed" && ended.open(payload),
      onLost() {},
    });
    await this.ask("turn/start", {
      env: stage.w.env,
      input: [{ type: "text", text: `${this.turns.length}` }],
    });
    if (cut) {
      await until(() => existsSync(started), "the command");
      stage.count(`${cut.by}s in mid-command`);
    }
    if (cut?.by === "interrupt") await this.ask("turn/interrupt");
    if (cut?.by === "kill") {
      kill((await stage.client.request("daemon/status", {})).pid);
      appendFileSync(go, "");
    }
    if (cut?.by === "reboot") {
      stage.w.reboot();
      await stage.connect();
      await this.ask("session/stop");
    } else expect((await ended).status).to.equal(cut?.by === "interrupt" ? "cancelled" : "success");
    following.stop();
  }

  /** The user keeps to files that no turn has changed yet, so what each undo must give is plain. */
  async asUser({ command, edit, path }) {
    if (command) return this.run(command);
    const states = this.turns.flatMap(({ before, after }) => [before, after]);
    const kindsOf = (name) => new Set(states.map((state) => state.get(name)));
    const isPlaced = (name) =>
      name === "." ||
      (states.every((state) => state.get(name)?.startsWith("40")) && isPlaced(dirname(name)));
    const [old, ...others] = kindsOf(path);
    const isFile = old?.startsWith("100");
    if (others.length > 0 || !isPlaced(dirname(path)) || !(isFile || (!old && edit === "append")))
      return;
    const file = join(this.folder, path);
    if (edit === "append") appendFileSync(file, "by the user\n");
    else if (edit === "chmod") chmodSync(file, 0o640);
    else rmSync(file);
    const now = (await this.state()).get(path);
    for (const state of states) state[now ? "set" : "delete"](path, now);
    this.stage.count("edits by the user");
  }

  /** Gives the turn, if its undo got to the end. Otherwise nothing may have changed. */
  async killUndo(afterMs, present) {
    const { client } = this.stage;
    const planned = await this.undo({ dryRun: true });
    if (!planned) return [];
    const { pid } = await client.request("daemon/status", {});
    const written = gate();
    const watchers = ["", ".git", "src"]
      .map((name) => join(this.folder, name))
      .filter((folder) => existsSync(folder))
      .map((folder) => watch(folder, written.open));
    const answered = client.request("changes/undo", { sessionId: this.id }).catch(() => {});
    await Promise.race([written.then(() => afterMs && sleep(afterMs)), answered]);
    kill(pid);
    for (const watcher of watchers) watcher.close();
    if (!(await answered)) this.stage.count("kills in mid-undo");
    const isDone = (await this.undo({ dryRun: true }))?.prompt !== planned.prompt;
    const turn = this.turns[planned.prompt];
    await this.expectState(isDone ? turn.before : present, "a kill in mid-undo", {});
    return isDone ? [turn] : [];
  }
}
