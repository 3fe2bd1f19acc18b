import { expect, test } from "vitest";
import { linksIn } from "../../src/evidence/links.ts";
import { plainText } from "../../src/research/write/sanitize.ts";

const PAGE = "https://a.example/report";

test.each([
  `Read ${PAGE}.`,
  `Read (${PAGE}), then say.`,
  `Read \`${PAGE}\` first`,
  `Read **${PAGE}**, _please_`,
  `Read __${PAGE}__ or ~~not~~`,
  `Read [the report](${PAGE}).`,
  `Read <${PAGE}>`,
  `It says so at ${PAGE}[3].`,
  `Read ${PAGE}—all of it`,
  `Lies „${PAGE}“ und «das»`,
  `请总结 ${PAGE}，并比较`,
  `请总结${PAGE}并比较`,
  `「${PAGE}」を要約して`,
  `${PAGE}을 요약해 줘`,
  `لخص ${PAGE}، ثم قارن`,
])("a link leaves what follows it: %s", (text) => {
  expect(linksIn(text)).toEqual([PAGE]);
});

test.each([
  "https://a.example/Mercury_(planet)",
  "https://a.example/wiki/东京",
  "https://a.example/wiki/2024年夏季",
  "https://a.example/wiki/Bose–Einstein",
  "https://a.example/find?tag[]=a,b&q=x#part",
  "https://a.example/user_",
])("a link keeps what belongs to it: %s", (link) => {
  expect(linksIn(`See ${link}, please.`)).toEqual([link]);
});

test("links with only a comma between them are two", () => {
  expect(linksIn(`${PAGE},${PAGE}/2`)).toEqual([PAGE, `${PAGE}/2`]);
});

test("a sentence keeps the words after an address that is taken out of it", () => {
  expect(plainText(`见${PAGE}，收入增长了。`)).toBe("见，收入增长了。");
});
