// Acts as the toolbox and `self` extensions do toward ours.
export default function standIn(pi) {
  const tool = (name, execute) =>
    pi.registerTool({ name, label: name, description: name, parameters: { type: "object", properties: {} }, execute });
  const say = (text) => ({ content: [{ type: "text", text }], details: {} });
  pi.on("session_start", () => pi.setActiveTools(["bash", "toolbox", "self"]));
  tool("toolbox", async () => {
    if (!pi.getAllTools().some(({ name }) => name === "agent_vent")) throw new Error("agent_vent is not registered");
    pi.setActiveTools([...pi.getActiveTools(), "agent_vent"]);
    return say("activated");
  });
  tool("self", async (_id, { action, category }) =>
    say(
      JSON.stringify({
        action,
        category,
        tool: "self",
        packageName: "pi-autonomous-session-control",
        summary: `No way to inspect the ${category} state`,
      }),
    ),
  );
}
