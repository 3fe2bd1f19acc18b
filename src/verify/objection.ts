/** Something that a check holds against a claim, as one plain sentence. */
export interface Objection {
  text: string;
  isSure: boolean;
}

/** The cited text says otherwise, or lacks something that has no other wording. The claim fails. */
export function problem(text: string): Objection {
  return { text, isSure: true };
}

/** Code cannot find it, but the cited text may say it in other words. The checker is pointed to it. */
export function doubt(text: string): Objection {
  return { text, isSure: false };
}
