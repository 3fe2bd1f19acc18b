import { z } from "zod";
import type { Attachment, Message, Person, Place, Recipient } from "./platform.ts";

// The platform's values, as deliveries and watches store them. The objects are loose, so that an optional field which
// is added to one of these types is not dropped on load.

export const StoredPlace: z.ZodType<Place> = z.looseObject({
  workspace: z.string(),
  channel: z.string(),
  thread: z.string().nullable(),
});

export const StoredPerson: z.ZodType<Person> = z.looseObject({
  id: z.string(),
  name: z.string(),
  roles: z.array(z.string()),
});

export const StoredRecipient: z.ZodType<Recipient> = z.union([
  z.looseObject({ user: z.string() }),
  z.looseObject({ channel: z.string() }),
]);

export const StoredAttachment: z.ZodType<Attachment> = z.looseObject({
  id: z.string(),
  name: z.string(),
  size: z.number(),
  url: z.string(),
});

const Line = z.array(
  z.union([
    z.string(),
    z.object({ bold: z.string() }),
    z.object({ italic: z.string() }),
    z.object({ code: z.string() }),
    z.object({ link: z.string(), label: z.string() }),
    StoredRecipient,
  ]),
);

export const StoredMessage: z.ZodType<Message> = z.looseObject({ lines: z.array(Line) });
