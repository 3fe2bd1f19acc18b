import { expect, test } from "vitest";
import { canonical, onSite } from "../../src/evidence/address.ts";
import { rankHits, standingOf } from "../../src/evidence/source-quality.ts";
import { TIMELESS, TIMELY } from "./documents.ts";

test.each([
  ["http://WWW.a.example/news/?utm_source=x&b=2&a=1#top", "https://a.example/news?a=1&b=2"],
  ["https://a.example/Mercury_%28planet%29", "https://a.example/Mercury_(planet)"],
])("%s is the same page as %s", (one, other) => {
  expect(canonical(one)).toBe(canonical(other));
});

test.each([
  ["https://a.example/?id=1", "https://a.example/?id=2"],
  ["https://a.example/a%2Fb", "https://a.example/a/b"],
  ["https://a.example:8080/", "https://a.example/"],
  ["file:notes#1.md", "file:notes#2.md"],
])("%s is not %s", (one, other) => {
  expect(canonical(one)).not.toBe(canonical(other));
});

test.each([
  ["https://news.a.example/x", "a.example", true],
  ["https://agency.gov/x", "gov", true],
  ["https://nota.example/", "a.example", false],
  ["https://a.example.b.example/a.example", "a.example", false],
  ["file:a.example", "a.example", false],
])("%s on %s: %s", (url, host, expected) => {
  expect(onSite(url, host)).toBe(expected);
});

test.each([
  ["https://ons.gov.uk/", "official"],
  ["https://docs.liked.example/", "official"],
  ["https://gov.shop.example/", "ordinary"],
  ["https://www.reuters.com/", "reputable"],
  ["https://old.reddit.com/", "community"],
])("%s is %s", (url, standing) => {
  expect(standingOf(url, ["liked.example"])).toBe(standing);
});

const hit = (url: string, published: string | null = null) => ({ url, title: "Ferry fares", snippet: "", published });

test("standing nudges the provider's order and does not overturn it", () => {
  const [first, ...rest] = Array.from({ length: 8 }, (_, at) => hit(`https://${at}.example/`));
  const [near, far] = [hit("https://near.gov/"), hit("https://far.gov/")];
  const ranked = rankHits([first!, near, ...rest, far], "ferry fares", { ...TIMELESS, preferSites: [] });
  expect(ranked.slice(0, 4)).toEqual([near, first, rest[0], rest[1]]);
});

test("age counts only where time matters", () => {
  const hits = [
    hit("https://a.example/", "2015-01-01"),
    hit("https://b.example/"),
    hit("https://c.example/", "2026-11-20"),
  ];
  expect(rankHits(hits, "ferry fares", { ...TIMELESS, preferSites: [] })).toEqual(hits);
  expect(rankHits(hits, "ferry fares", { ...TIMELY, preferSites: [] })).toEqual(hits.toReversed());
});
