// Every export is called as a plugin, so there is only this one.
export const HubBound = async ({ client, directory }) => {
  const send = (trigger, session_id, fields) => ask(trigger, { session_id, cwd: directory, ...fields });
  const started = new Set();
  const subagents = new Set();
  const sentBack = new Set();
  const blockedCalls = new Set();
  const callContexts = new Map();
  // The agent does not wait for `event`, so `dispose` does.
  const underWay = new Set();

  async function onFailure({ sessionID, callID, tool, state }) {
    callContexts.delete(callID);
    if (blockedCalls.delete(callID)) return;
    const fields = { tool_name: tool, tool_use_id: callID, tool_input: state.input, error: state.error };
    await send("post_action_failure", sessionID, fields);
  }

  async function onIdle(id) {
    const reason = objection(await send("agent_stop", id, { stop_hook_active: sentBack.has(id) }));
    if (!reason) return;
    sentBack.add(id);
    const parts = [{ type: "text", text: reason, synthetic: true }];
    await client.session.promptAsync({ path: { id }, body: { parts } });
  }

  async function onEvent({ type, properties }) {
    const { sessionID, info, part } = properties ?? {};
    if (type === "session.created" && info.parentID) subagents.add(info.id);
    if (type === "message.part.updated" && part.state?.status === "error") await onFailure(part);
    if (type === "session.idle" && started.has(sessionID)) await onIdle(sessionID);
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => !part.synthetic);
      if (subagents.has(sessionID) || !typed.length) return;
      sentBack.delete(sessionID);
      let greeting = {};
      if (!started.has(sessionID)) {
        started.add(sessionID);
        greeting = await send("session_start", sessionID, { source: "startup" });
      }
      const answer = await send("prompt_submit", sessionID, { prompt: textOf(typed) });
      if (objection(answer)) throw new Error(objection(answer));
      const text = joined(greeting.context, answer.context);
      if (!text) return;
      // Parts are ordered by their ids, and the user's plugin may have added one too.
      const id = `${parts.at(-1).id}h`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const answer = await send("pre_action", sessionID, { tool_name: tool, tool_use_id: callID, tool_input: args });
      if (objection(answer)) {
        blockedCalls.add(callID);
        throw new Error(objection(answer));
      }
      Object.assign(args, answer.updated_input); // in place, since a new object is ignored
      if (answer.context) callContexts.set(callID, answer.context);
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const isMcp = Array.isArray(result.content);
      const tool_response = isMcp ? textOf(result.content) : result.output;
      const call = { tool_name: tool, tool_use_id: callID, tool_input: args };
      const answer = await send("post_action", sessionID, { ...call, tool_response, exit_code: result.metadata?.exit });
      if (answer.updated_output && isMcp) result.content = [{ type: "text", text: answer.updated_output }];
      else if (answer.updated_output) result.output = answer.updated_output;
      const text = joined(callContexts.get(callID), objection(answer), answer.context);
      callContexts.delete(callID);
      if (text && isMcp) result.content.push({ type: "text", text });
      else if (text) result.output = joined(result.output, text);
    },

    event: async ({ event }) => {
      const handling = onEvent(event).catch(() => {}); // the server may be closing
      underWay.add(handling);
      await handling;
      underWay.delete(handling);
    },

    dispose: async () => {
      await Promise.all(underWay);
      for (const id of started) await send("session_end", id, { reason: "other" });
    },
  };
};
