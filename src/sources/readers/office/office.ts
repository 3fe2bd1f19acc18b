import { kindOf, unpack } from "./archive.ts";
import type { Content } from "../content.ts";
import { unsupported } from "../format.ts";

export async function readOffice(bytes: Uint8Array): Promise<Content> {
  const archive = await unpack(bytes);
  switch (kindOf([...archive.keys()])) {
    case "docx":
      return (await import("./docx.ts")).readDocx(archive);
    case "xlsx":
      return (await import("./xlsx.ts")).readXlsx(archive);
    case "pptx":
      return (await import("./pptx.ts")).readPptx(archive);
    case undefined:
      throw unsupported();
  }
}
