import { secretsOf, type Settings } from "../../../src/app/settings.ts";
import { messageOf } from "../../../src/support/errors.ts";
import { createLogger, redactor } from "../../../src/support/log.ts";
import { print } from "../terminal.ts";

export interface Finding {
  ok: boolean;
  /** Worth knowing, though no fault. */
  note?: boolean;
  /** A fault's text names its fix. */
  text: string;
}

/** Tries one part for real. It finds nothing when the part is not configured. */
export type Check = (settings: Settings) => Promise<Finding[]>;

/** For the parts under test: what they would log, a check reports as a finding. */
export const SILENT_LOG = createLogger("silent", redactor([]));

export const fine = (text: string): Finding => ({ ok: true, text });
export const note = (text: string): Finding => ({ ok: true, note: true, text });
export const fault = (text: string): Finding => ({ ok: false, text });

/** Never rejects, and hides any key that a service quoted in its refusal. */
export async function runCheck(check: Check, settings: Settings): Promise<Finding[]> {
  const redact = redactor(secretsOf(settings));
  const findings = await check(settings).catch((error: unknown) => [fault(messageOf(error))]);
  return findings.map((finding) => ({ ...finding, text: redact(finding.text) }));
}

export function printFindings(findings: readonly Finding[]): void {
  for (const finding of findings) {
    const mark = finding.ok ? (finding.note ? "note" : "ok") : "FAULT";
    print(`  ${mark.padEnd(5)}  ${finding.text}`);
  }
}
