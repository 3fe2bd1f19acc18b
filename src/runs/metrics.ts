import type { RunEvent } from "../research/schema/events.ts";
import type { Db } from "../store/database.ts";
import { OPEN_STATUSES } from "./records.ts";

const HELP = {
  footnote_runs_open: ["gauge", "Runs that have not ended, in the whole installation."],
  footnote_runs_total: ["counter", "Runs that this process has ended."],
  footnote_run_seconds_total: ["counter", "The time that those runs took."],
  footnote_calls_total: ["counter", "Model calls, searches, page reads and other tool calls."],
  footnote_call_seconds_total: ["counter", "The time that those calls took."],
  footnote_calls_repeated_total: ["counter", "Paid calls made a second time because their outcome was lost."],
  footnote_tokens_total: ["counter", "Model tokens."],
  footnote_cost_usd_total: ["counter", "What calls with a known price have cost."],
  footnote_sentences_total: ["counter", "Sentences checked, by outcome."],
  process_resident_memory_bytes: ["gauge", "This process's memory, without the browser's."],
} as const;
type Name = keyof typeof HELP;

/** Prometheus metrics, counted from the events that this process logs. Every label value is one of our own words. */
export class Metrics {
  private readonly series = new Map<string, number>();

  record(event: RunEvent): void {
    if ("costUsd" in event) {
      this.add("footnote_calls_total", `{type="${event.type}",outcome="${event.error ? "failed" : "ok"}"}`, 1);
      this.add("footnote_call_seconds_total", `{type="${event.type}"}`, event.ms / 1000);
      this.add("footnote_cost_usd_total", "", event.costUsd ?? 0);
    }
    if (event.type === "model") {
      this.add("footnote_tokens_total", '{direction="input"}', event.inputTokens);
      this.add("footnote_tokens_total", '{direction="output"}', event.outputTokens);
    } else if (event.type === "checked") {
      const { type: _, ...outcomes } = event;
      for (const [outcome, count] of Object.entries(outcomes))
        this.add("footnote_sentences_total", `{outcome="${outcome}"}`, count);
    } else if (event.type === "repeated") {
      this.add("footnote_calls_repeated_total", "", 1);
    } else if (event.type === "finished") {
      this.add("footnote_runs_total", `{status="${event.status}"}`, 1);
      this.add("footnote_run_seconds_total", "", event.ms / 1000);
    }
  }

  async render(db: Db): Promise<string> {
    const open = await db.selectFrom("runs").select("status").where("status", "in", OPEN_STATUSES).execute();
    for (const status of OPEN_STATUSES)
      this.series.set(`footnote_runs_open{status="${status}"}`, open.filter((run) => run.status === status).length);
    this.series.set("process_resident_memory_bytes", process.memoryUsage.rss());
    const lines = Object.entries(HELP).flatMap(([name, [type, help]]) => [
      `# HELP ${name} ${help}`,
      `# TYPE ${name} ${type}`,
      ...[...this.series].filter(([key]) => key.split("{")[0] === name).map(([key, value]) => `${key} ${value}`),
    ]);
    return `${lines.join("\n")}\n`;
  }

  private add(name: Name, labels: string, amount: number): void {
    this.series.set(name + labels, (this.series.get(name + labels) ?? 0) + amount);
  }
}
