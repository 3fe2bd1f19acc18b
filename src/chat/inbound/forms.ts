import { MAX_ANSWER_CHARS, MAX_QUESTION_CHARS } from "../../research/schema/request.ts";
import { actionOf } from "./actions.ts";
import type { Form } from "../platform.ts";

/** The most that a Slack text field takes. */
const FIELD_CHARS = Math.min(MAX_QUESTION_CHARS, 3000);

export function askForm(): Form {
  const options = [
    { value: "quick", label: "Quick: one search, one page" },
    { value: "standard", label: "Standard: as far as the question needs" },
    { value: "deep", label: "Deep: shows its plan first" },
  ];
  return {
    action: actionOf("ask", "new"),
    title: "Research",
    submit: "Research",
    fields: [
      { type: "text", name: "text", label: "Question", maxChars: FIELD_CHARS },
      { type: "choice", name: "depth", label: "Depth", options, initial: "standard" },
    ],
  };
}

export function followUpForm(deliveryId: string): Form {
  return {
    action: actionOf("followup", deliveryId),
    title: "Follow up",
    submit: "Ask",
    fields: [{ type: "text", name: "text", label: "Question", maxChars: FIELD_CHARS }],
  };
}

export function shareForm(deliveryId: string): Form {
  return {
    action: actionOf("share", deliveryId),
    title: "Share this brief",
    submit: "Send",
    fields: [{ type: "recipient", label: "Send to" }],
  };
}

export function answerForm(deliveryId: string, promptSeq: number): Form {
  return {
    action: actionOf("answer", deliveryId, promptSeq),
    title: "In your own words",
    submit: "Send",
    fields: [{ type: "text", name: "text", label: "Answer", maxChars: MAX_ANSWER_CHARS }],
  };
}
