/** Starts a turn in a new session, with a client that can answer its approvals. */
export async function attend(world, settings = {}) {
  const client = await world.client();
  const sessionId = await client.open(settings);
  await client.prompt(sessionId, "go");
  let answered = 0;
  return {
    client,
    sessionId,
    /** Answers the next approval, and returns it. */
    async answer(decision, more = {}) {
      const approval = await client.nth("approval.requested", ++answered);
      await client.request("approval/respond", { sessionId, id: approval.id, decision, ...more });
      return approval;
    },
    /** Waits for the turn's end, and gives the targets of all that asked. */
    ended: async () => {
      await client.nth("turn.completed");
      return client.of("approval.requested").map(({ target }) => target);
    },
  };
}
