import { unpack } from "./archive.ts";
import type { Content } from "../content.ts";
import { unsupported } from "../format.ts";

/** DOCX and XLSX are both ZIP archives, told apart by what they hold. */
export async function readOffice(bytes: Uint8Array): Promise<Content> {
  const archive = await unpack(bytes);
  const names = [...archive.keys()];
  if (names.some((name) => name.startsWith("word/"))) return (await import("./docx.ts")).readDocx(archive);
  if (names.includes("xl/workbook.xml")) return (await import("./xlsx.ts")).readXlsx(archive);
  throw unsupported();
}
