import { expect, test } from "vitest";
import { mentions, statesFigure } from "../../src/verify/mentions.ts";

test.each([
  ["ZORBEX grew.", "Zorbex, Inc.", true],
  ["Quillon Cafe's sales", "Quillon-Café S.p.A.", true],
  ["Zor Bex and Sons", "ZorBex & Sons GmbH & Co. KG", true],
  ["昨日、青空電機が発表した", "青空電機株式会社", true],
  ["Zorbexia grew.", "Zorbex", false],
  ["Zorbex grew.", " ", false],
])("mentions(%j, %j) is %s", (text, name, expected) => expect(mentions(text, name)).toBe(expected));

test.each([
  ["$4.2 billion", 4.2, true],
  ["4,2 Mrd. Euro", 4.2e9, true],
  ["down 3%", -3, true],
  ["growth of -3%", 3, false],
  ["2,500 staff", 2, false],
  ["$4.2 billion", 4, false],
])("statesFigure(%j, %d) is %s", (text, value, expected) => expect(statesFigure(text, value)).toBe(expected));
