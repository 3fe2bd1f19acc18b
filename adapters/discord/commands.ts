import {
  ApplicationCommandOptionType as Option,
  ApplicationCommandType,
  ApplicationIntegrationType,
  InteractionContextType,
  type RESTPutAPIApplicationCommandsJSONBody,
} from "discord.js";
import { DEPTHS, MAX_FILES, MAX_QUESTION_CHARS } from "../../src/research/schema/request.ts";
import { RECIPIENT_CHANNELS } from "./permissions.ts";
import { KIND_FLAGS, MAX_COUNT } from "../../src/research/kinds/index.ts";

export const FILE_OPTIONS = Array.from({ length: MAX_FILES }, (_, index) => (index ? `file${index + 1}` : "file"));

/** The commands are offered only where the bot is a member, since elsewhere it could post no thread and no file. */
const WHERE = {
  integration_types: [ApplicationIntegrationType.GuildInstall],
  contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
};

const KIND_OPTIONS = KIND_FLAGS.map(({ kind: name, help, takesCount }) => {
  const description = help.charAt(0).toUpperCase() + help.slice(1);
  return takesCount
    ? { type: Option.Integer as const, name, description, min_value: 1, max_value: MAX_COUNT }
    : { type: Option.Boolean as const, name, description };
});

export const COMMANDS: RESTPutAPIApplicationCommandsJSONBody = [
  {
    ...WHERE,
    type: ApplicationCommandType.ChatInput,
    name: "research",
    description: "Research a question and get a brief whose sentences are checked against their sources",
    options: [
      {
        type: Option.String,
        name: "question",
        description: "What to find out",
        required: true,
        max_length: MAX_QUESTION_CHARS,
      },
      {
        type: Option.String,
        name: "depth",
        description: "How far to go; standard unless you choose",
        choices: DEPTHS.map((depth) => ({ name: depth, value: depth })),
      },
      { type: Option.String, name: "site", description: "Use only these sites, such as europa.eu, oecd.org" },
      { type: Option.String, name: "exclude", description: "Leave out these sites" },
      { type: Option.String, name: "since", description: "Use sources from this date on: 2026, 2026-03 or 2026-03-15" },
      { type: Option.String, name: "every", description: "Repeat and report changes: daily, weekdays, monday 9:00" },
      ...KIND_OPTIONS,
      { type: Option.User, name: "to", description: "Also send the brief to this person" },
      {
        type: Option.Channel,
        name: "to_channel",
        description: "Also send the brief to this channel",
        channel_types: RECIPIENT_CHANNELS,
      },
      ...FILE_OPTIONS.map((name) => ({
        type: Option.Attachment as const,
        name,
        description: "A document to use: PDF, Word, Excel, PowerPoint, EML, CSV, Markdown, text or HTML",
      })),
    ],
  },
  {
    ...WHERE,
    type: ApplicationCommandType.ChatInput,
    name: "briefs",
    description: "Your earlier briefs, watches and usage",
    options: [
      { type: Option.Subcommand, name: "help", description: "How to use Footnote" },
      {
        type: Option.Subcommand,
        name: "history",
        description: "Find an earlier brief",
        options: [{ type: Option.String, name: "search", description: "Words in its question", max_length: 200 }],
      },
      { type: Option.Subcommand, name: "watches", description: "List, pause or delete repeated questions" },
      { type: Option.Subcommand, name: "usage", description: "What has been spent" },
    ],
  },
  { ...WHERE, type: ApplicationCommandType.Message, name: "Research this" },
];
