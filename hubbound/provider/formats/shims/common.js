import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const settings = HUBBOUND_SETTINGS;

// The entries and a project's store are named from where this file really is.
const folder = dirname(realpathSync(fileURLToPath(import.meta.url)));

const store = settings.store.startsWith("~/")
  ? join(homedir(), settings.store.slice(2))
  : resolve(folder, settings.store);

// Runs the hooks of one trigger. The answer has the keys of a hook's reply.
async function ask(trigger, payload) {
  try {
    const entry = entryFor(trigger, payload.tool_name);
    return entry ? await run(entry, payload) : {};
  } catch (error) {
    return withoutDispatcher(trigger, error);
  }
}

function entryFor(trigger, tool) {
  const path = join(folder, settings.entries);
  if (!existsSync(path)) return undefined;
  const { hooks } = JSON.parse(readFileSync(path, "utf8").trim());
  for (const [event, entries] of Object.entries(hooks ?? {})) {
    if (!Array.isArray(entries)) continue;
    const entry = entries.find((each) => each?.command?.endsWith(` ${settings.provider} ${trigger}`));
    if (entry && new RegExp(entry.matcher ?? "").test(tool ?? "")) return { ...entry, event };
  }
  return undefined;
}

function run({ command, timeout, event }, payload) {
  const input = JSON.stringify({ hook_event_name: event, ...payload });
  const env = { ...process.env, HUBBOUND_ROOT: dirname(store) };
  const cwd = existsSync(payload.cwd) ? payload.cwd : "/";
  return new Promise((answer, fail) => {
    const child = spawn("/bin/sh", ["-c", command], { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      fail(new Error(`no answer within ${timeout} s`));
    }, timeout * 1000);
    let output = "";
    child.on("error", (error) => {
      clearTimeout(timer);
      fail(error);
    });
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      if (status === 0) answer(output);
      else fail(new Error(`the launcher ended with ${signal ?? status}`));
    });
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.stdin.on("error", () => {}); // with the store gone, nothing reads the event
    child.stdin.end(input);
  }).then((output) => JSON.parse(output.trim() || "{}") ?? {});
}

// What the launcher does when Python fails: the store lists the hooks that must block.
function withoutDispatcher(trigger, error) {
  const routes = join(store, "routes");
  if (!existsSync(routes)) return {};
  const switches = join(homedir(), ".local/state/hubbound/disabled", realpathSync(store));
  for (const route of readdirSync(routes, { withFileTypes: true })) {
    if (!route.isFile() || existsSync(join(switches, `${route.name}.off`))) continue;
    const block = `${settings.provider} ${trigger}|${route.name}|0|`;
    if (!readFileSync(join(routes, route.name), "utf8").includes(block)) continue;
    const cause = `Blocked because HubBound cannot run a hook that fails closed: ${error.message}.`;
    return { decision: "block", reason: `${cause} Run 'hubbound doctor'.` };
  }
  return {};
}

function objection(answer) {
  return answer.decision === "block" ? answer.reason || "Blocked by a hook." : "";
}

function joined(...texts) {
  return texts.filter(Boolean).join("\n\n");
}

function textOf(parts) {
  return parts.filter((part) => part.type === "text").map((part) => part.text).join("\n");
}
