import { messageOf } from "../../support/errors.ts";
import { connectCrm, type CrmConfig } from "./crm.ts";

/** Tries the CRM for `footnote doctor`. It looks one company up and writes nothing. */
export async function diagnoseCrm(config: CrmConfig): Promise<{ ok: boolean; text: string }[]> {
  try {
    const crm = await connectCrm(config);
    await crm.find("example.com").finally(() => crm.close());
    return [{ ok: true, text: `The CRM answers, and has the tools ${config.findTool} and ${config.createTool}.` }];
  } catch (error) {
    return [{ ok: false, text: messageOf(error) }];
  }
}
