/** What Discord accepts in a request's body. */
import { z } from "zod";

const text = (least: number, most: number) => z.string().min(least).max(most);
const unique = (values: string[]) => new Set(values).size === values.length;

const Button = z.strictObject({
  type: z.literal(2),
  style: z.int().min(1).max(4),
  label: text(1, 80),
  custom_id: text(1, 100),
});
const Rows = z
  .array(z.strictObject({ type: z.literal(1), components: z.array(Button).min(1).max(5) }))
  .max(5)
  .refine((rows) => unique(rows.flatMap((row) => row.components.map((each) => each.custom_id))), "repeats a custom_id");

export const MessageBody = z.strictObject({
  content: text(0, 2000).optional(),
  components: Rows.optional(),
  allowed_mentions: z
    .object({ parse: z.array(z.string()), users: z.array(z.string()), roles: z.array(z.string()) })
    .partial()
    .optional(),
  flags: z.int().optional(),
  nonce: text(1, 25).optional(),
  enforce_nonce: z.boolean().optional(),
  message_reference: z.object({ message_id: z.string(), fail_if_not_exists: z.boolean().optional() }).optional(),
  attachments: z
    .array(z.object({ id: z.coerce.string(), filename: text(1, 1024) }))
    .max(10)
    .optional(),
});
export type MessageBody = z.output<typeof MessageBody>;

export const ThreadBody = z.strictObject({ name: z.string().trim().min(1).max(100) });

const field = { custom_id: text(1, 100), required: z.boolean().optional() };
const Field = z.discriminatedUnion("type", [
  z.strictObject({
    ...field,
    type: z.literal(4),
    style: z.literal([1, 2]),
    max_length: z.int().min(1).max(4000),
    value: text(1, 4000).optional(),
  }),
  z.strictObject({
    ...field,
    type: z.literal(3),
    options: z
      .array(z.object({ label: text(1, 100), value: text(1, 100), default: z.boolean().optional() }))
      .min(1)
      .max(25),
  }),
  z.strictObject({ ...field, type: z.literal(5) }),
  z.strictObject({ ...field, type: z.literal(8), channel_types: z.array(z.int()).optional() }),
]);
export const Modal = z.strictObject({
  custom_id: text(1, 100),
  title: text(1, 45),
  components: z
    .array(
      z.strictObject({
        type: z.literal(18),
        label: text(1, 45),
        description: text(1, 100).optional(),
        component: Field,
      }),
    )
    .min(1)
    .max(5)
    .refine((labels) => unique(labels.map((label) => label.component.custom_id)), "repeats a custom_id"),
});
export type Modal = z.output<typeof Modal>;

export const Callback = z.discriminatedUnion("type", [
  z.object({ type: z.literal(4), data: MessageBody }),
  z.object({ type: z.literal(5), data: z.object({ flags: z.int() }).optional() }),
  z.object({ type: z.literal(6) }),
  z.object({ type: z.literal(9), data: Modal }),
]);

const name = z.string().regex(/^[-_\p{Ll}\p{N}]{1,32}$/u);
const Option = z.looseObject({
  type: z.int().min(1).max(11),
  name,
  description: text(1, 100),
  required: z.boolean().optional(),
  max_length: z.int().min(1).max(6000).optional(),
  choices: z
    .array(z.object({ name: text(1, 100), value: text(1, 100) }))
    .max(25)
    .optional(),
  get options() {
    return z.array(Option).max(25).optional();
  },
});
const Options = z
  .array(Option)
  .max(25)
  .refine((options) => unique(options.map((option) => option.name)), "repeats a name")
  .refine(
    (options) => options.every((option, index) => !option.required || index === 0 || options[index - 1].required),
    "has a required option after an optional one",
  );
export const Commands = z
  .array(
    z.discriminatedUnion("type", [
      z.looseObject({ type: z.literal(1), name, description: text(1, 100), options: Options.optional() }),
      z.looseObject({ type: z.literal(3), name: text(1, 32), description: z.literal("").optional() }),
    ]),
  )
  .max(100);
