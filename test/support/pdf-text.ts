import { extractText } from "unpdf";

/** The text of a PDF on one line, so that a test can look for a sentence wherever it was wrapped. */
export async function pdfText(bytes: Uint8Array): Promise<string> {
  return (await pdfPages(bytes)).join(" ");
}

async function pdfPages(bytes: Uint8Array): Promise<string[]> {
  // PDF.js takes over the buffer that it is given, so it gets a copy.
  const { text } = await extractText(new Uint8Array(bytes));
  return text.map((page) => page.normalize("NFKC").replace(/\s+/g, " ").trim());
}
