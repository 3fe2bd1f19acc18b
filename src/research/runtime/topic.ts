/** What is being researched, as far as it is known. Steps take one and return the next. */
export interface Topic {
  /** Able to stand alone, and with the asker's clarification. */
  readonly question: string;
  /** The meaning that an ambiguous question was given, when the asker did not choose one. */
  readonly assumption: string | null;
  /** A BCP 47 tag. */
  readonly language: string;
  readonly timeSensitive: boolean;
  /** Sub-questions and gaps. Passages are ranked for these as well as for the question. */
  readonly angles: readonly string[];
  /** What providers and hosted agents said. It steers the search and is never cited. */
  readonly leads: readonly string[];
}

export function extended(topic: Topic, { angles = [], leads = [] }: Partial<Pick<Topic, "angles" | "leads">>): Topic {
  return { ...topic, angles: [...new Set([...topic.angles, ...angles])], leads: [...topic.leads, ...leads] };
}
