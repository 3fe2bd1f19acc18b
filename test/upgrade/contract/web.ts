import { until } from "../../stand-ins/slack/transport.ts";
import { CUSTOMER } from "../../support/business.ts";
import { fieldsIn } from "./facts.ts";
import type { Subject } from "./observe.ts";

const QUESTION = "How much did the Varnholm tidal barrage cost in all?";

/** Each route with the status and the type that it answers with, and the metrics. */
export async function routes(url: string, { world, token }: Subject): Promise<string[]> {
  const facts: string[] = [];
  const headers = { authorization: `Bearer ${token}` };

  async function request(path: string, form?: Record<string, string>) {
    const init = form && { method: "POST", body: new URLSearchParams(form) };
    const response = await fetch(url + path, { headers, redirect: "manual", ...init });
    const route = `${form ? "POST" : "GET"} ${path.replace(/^\/r\/[^/]+/, "/r/KEY")}`;
    const fields = Object.keys(form ?? {}).map((name) => (name === "action" ? `action=${form.action}` : name));
    const type = form ? "" : response.headers.get("content-type").split(";")[0];
    facts.push(`route ${[route, ...fields].join(" ")}: ${response.status} ${type}`.trim());
    const next = new URL(response.headers.get("location") ?? "", url + path).pathname;
    return { text: await response.text(), next };
  }

  /** Starts a run, and gives its address once its stream of events has ended. */
  async function finished(path: string, form: Record<string, string>) {
    const { next } = await request(path, form);
    await request(`${next}/events`);
    return next;
  }

  const list = await finished("/", { question: CUSTOMER, kind: "prospects", count: "2" });
  for (const file of ["", "/trace", "/brief.pdf", "/brief.md", "/brief.html", "/brief.csv"]) await request(list + file);
  facts.push(...fieldsIn("brief.json", JSON.parse((await request(`${list}/brief.json`)).text)));

  const brief = await finished("/", { question: QUESTION, depth: "quick", nonce: "1" });
  await finished(brief, { action: "followup", question: "Who lent the money?" });
  world.model.chooseFault = ({ agent, question }) => (agent === "judge" && question === QUESTION ? "hang" : null);
  const { next: deeper } = await request(brief, { action: "deeper" });
  await until(
    async () => (await (await fetch(url + deeper, { headers })).text()).includes("Amend"),
    "the plan",
    120_000,
  );
  await request(deeper, { action: "reply", prompt: "plan", answer: "Start" });
  await finished(deeper, { action: "stop" });
  world.model.chooseFault = () => null;
  await finished(deeper, { action: "salvage" });

  for (const path of ["/", "/?search=barrage", "/healthz", "/readyz", "/.well-known/agent-card.json"])
    await request(path);
  await request("/sign-in", { token });
  await request("/sign-out", {});
  // Unsigned, so it is turned away, which an unknown route would be with a 404.
  await request("/slack/events", {});
  const metrics = (await request("/metrics")).text.matchAll(/^# TYPE (.*)$/gm);
  return [...facts, ...[...metrics].map(([, metric]) => `metric ${metric}`)];
}
