// Runs the config loader, the hook runner and the tool wrappers of Cursor's SDK around tools that
// do nothing. Usage: node cursor_engine.js INDEX_JS < JOBS
//
// The SDK exports none of these, so two lines of its bundle are changed as they load. The short
// names are those of the pinned version.
const fs = require("fs");
const os = require("os");
const Module = require("module");

const ENGINE = "./src/agent/local-executor.ts";
const EXPOSED = `engine:()=>({load:uH,context:S.q6,tools:{
  Shell:GW,List:IW,Grep:AW,ReadLints:CW,FetchMcpResource:NW,WriteShellStdin:vW}})`;

if (Object.keys(os.networkInterfaces()).some((name) => name !== "lo")) {
  throw new Error("refusing to run: this namespace has more than loopback");
}
const compile = Module.prototype._compile;
Module.prototype._compile = function (source, ...rest) {
  const opened = source
    .replace("module.exports=a})()", "module.exports=i})()")
    .replace("{createLocalExecutor:()=>ZV}", `{${EXPOSED}}`);
  return compile.call(this, opened, ...rest);
};

async function play(engine, job) {
  process.env.HOME = job.home;
  const loaded = await engine.load(
    { projectRoot: job.project, workspaceRoots: [job.project] },
    { includeEnterpriseHooks: false, useCommandHookStdinTransport: job.stdin },
  );
  const { hookExecutor } = loaded.createSessionRuntime();
  const calls = [];
  for (const [name, input] of job.calls) {
    let ran = null;
    const tool = {
      execute: async (_, given) => {
        ran = given;
        return { result: { case: "success", value: { stdout: "", stderr: "", content: {} } } };
      },
    };
    const wrapped = new engine.tools[name](tool, hookExecutor, () => ({ conversation_id: "c1" }));
    const hookContextCollector = [];
    const result = await wrapped.execute(engine.context(), input, { hookContextCollector });
    calls.push({ ran, told: JSON.stringify([result, hookContextCollector]) });
  }
  const { projectHooks, userHooks } = loaded.hooksConfig;
  return { project: projectHooks ?? null, user: userHooks ?? null, calls };
}

async function main() {
  const bundle = require(process.argv[2]);
  await Promise.all([bundle.e(596), bundle.e(931)]);
  const { engine } = bundle(ENGINE);
  const results = [];
  for (const job of JSON.parse(fs.readFileSync(0, "utf8"))) {
    results.push(await play(engine, job));
  }
  process.stdout.write(JSON.stringify(results), () => process.exit(0));
}

main().catch((error) => {
  console.error(error.stack);
  process.exit(1);
});
