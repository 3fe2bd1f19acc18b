import { until } from "../../stand-ins/slack/transport.ts";
import { CUSTOMER } from "../../support/business.ts";
import { fieldsIn } from "./facts.ts";
import type { Subject } from "./observe.ts";

const PATIENCE_MS = 120_000;

/** The flags in Slack, the commands and options in Discord, and what an export sends to the CRM. */
export async function chat({ slack, discord, crm, exporter: user }: Subject): Promise<string[]> {
  const channel = slack.addChannel();
  const refused = await slack.research({ user, channel }, "Why? --no-such-flag");
  const { text } = await until(() => refused.told()[0], "the list of flags", PATIENCE_MS);

  await slack.research({ user, channel }, CUSTOMER, { prospects: 2 });
  const exportable = () => slack.messages(channel).find(({ buttons }) => buttons.includes("Export to CRM"));
  const root = await until(exportable, "the list", PATIENCE_MS);
  await (await slack.click(user, root.id, "Export to CRM")).click("Confirm export");
  const row = await until(() => crm.companies[0], "a row in the CRM", PATIENCE_MS);

  return [
    ...text
      .split("The options are")[1]
      .match(/--[\w-]+/g)
      .map((flag) => `Slack flag ${flag}`),
    ...discord.world.commands.flatMap((command) => optionsIn(`Discord ${command.name}`, command)),
    ...crm.calls.map(({ tool }) => `CRM tool ${tool}`),
    ...fieldsIn("CRM row", row),
  ];
}

function optionsIn(label: string, { options = [], choices = [] }: any): string[] {
  return [
    label,
    ...choices.map(({ value }) => `${label} = ${value}`),
    ...options.flatMap((option: any) => optionsIn(`${label} ${option.name}`, option)),
  ];
}
