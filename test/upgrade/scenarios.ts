import { CUSTOMER, MARKET } from "../support/business.ts";
import type { Recording } from "./recording.ts";
import { THOROUGHLY, TOLL } from "./services.ts";

/** Does what has to come first, and gives the act that starts the run which the scenario is about. */
export type Scenario = (recording: Recording, channel: string) => Promise<() => Promise<unknown>>;

const COST = "How much did the Varnholm tidal barrage cost";
const COSTS_CSV = { name: "costs.csv", bytes: Buffer.from("Barrage,Cost\nVarnholm tidal barrage,€418 million\n") };

const asking =
  (text: string): Scenario =>
  async ({ ask }, channel) =>
  () =>
    ask(channel, text);

export const quick = asking(`${COST}? --quick`);
export const standard = asking(`${COST}, ${THOROUGHLY}?`);
/** Stops at its plan, which the asker has to start. */
export const deep = asking(`${COST}? --deep`);

export const exportToCrm: Scenario = async ({ ask, press, settled }, channel) => {
  await ask(channel, `${CUSTOMER} --prospects 5`);
  await settled(channel, 1);
  const offer = await press(channel, "Export to CRM");
  return () => offer.click("Confirm export");
};

/** Each is recorded twice: once to its end, and once up to its last model call. */
export const WITH_MODEL: Record<string, Scenario> = {
  "quick brief": quick,
  "standard brief": standard,
  market: asking(`${MARKET} --market`),
  prospects: asking(`${CUSTOMER} --prospects 5`),

  "deep brief with a hosted agent":
    async ({ ask, press }, channel) =>
    async () => {
      await ask(channel, `${COST} in all? --deep`);
      await press(channel, "Start");
    },

  "brief with an attachment":
    async ({ slack, user }, channel) =>
    () =>
      slack.say({ user, channel }, `${COST}, by this table? --quick`, { mention: true, files: [COSTS_CSV] }),

  async followup({ ask, press, settled }, channel) {
    await ask(channel, `${COST} to build? --quick`);
    await settled(channel, 1);
    const form = await press(channel, "Follow up");
    return () => form.submit({ Question: `Who lent the money, ${THOROUGHLY}?` });
  },

  async salvage({ ask, press, settled, hangModelCall }, channel) {
    const hanging = hangModelCall(({ agent }) => agent === "judge");
    await ask(channel, `${COST} in the end? --quick`);
    await hanging;
    await press(channel, "Stop");
    await settled(channel, 1);
    return () => press(channel, "Write up what was found");
  },

  async watch({ ask, settled, publishToll, databases }, channel) {
    publishToll(4);
    await ask(channel, `What is the ${TOLL}? --quick --every "monday 9:00"`);
    await settled(channel, 1);
    publishToll(5);
    return () => databases.query(`update watches set next_at = 1 where definition like '%${channel}%' returning id`);
  },
};
