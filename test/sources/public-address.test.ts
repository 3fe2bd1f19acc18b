import fc from "fast-check";
import { expect, test } from "vitest";
import { isAllowedHost, isPublicAddress } from "../../src/sources/public-address.ts";

test.each([
  ["loopback", "127.0.0.1 127.255.0.9 ::1"],
  ["unspecified", "0.0.0.0 0.1.2.3 ::"],
  ["private", "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 fc00::1 fd12:3456::1 fec0::1"],
  ["link-local", "169.254.0.1 169.254.200.7 fe80::1 fe80::1%eth0"],
  ["shared", "100.64.0.1 100.127.255.255"],
  ["reserved", "192.0.0.8 192.0.2.1 198.18.0.1 203.0.113.5 240.0.0.1 255.255.255.255 2001:db8::1 4000::1"],
  ["multicast", "224.0.0.1 ff02::1"],
  ["IPv4 inside IPv6", "::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1:: 2001::1"],
  ["unusually written", "2130706433 0x7f.1 0177.0.0.1"],
  ["malformed", "example.com 1.2.3.4.5"],
])("%s addresses are not public", (_kind, addresses) => {
  expect(addresses.split(" ").filter(isPublicAddress)).toEqual([]);
});

test("addresses just outside the private ranges are public", () => {
  const addresses = ["9.255.255.255", "11.0.0.0", "172.15.255.255", "172.32.0.0", "100.128.0.0", "2a00::1"];
  expect(addresses.filter(isPublicAddress)).toEqual(addresses);
});

test("no IPv4 address is public once mapped into IPv6", () => {
  fc.assert(
    fc.property(fc.ipV4(), (address) => !isPublicAddress(`::ffff:${address}`)),
    { seed: 1 },
  );
});

test.each([
  ["http://wiki.test:8080/", "wiki.test", true],
  ["http://wiki.test:8080/", "Wiki.Test:8080", true],
  ["https://wiki.test/", "wiki.test:443", true],
  ["http://[fd00::1]:81/", "[fd00::1]:81", true],
  ["http://wiki.test:8081/", "wiki.test:8080", false],
  ["http://sub.wiki.test/", "wiki.test", false],
  ["http://wiki.test.example/", "wiki.test", false],
])("%s with %s allowed: %s", (url, entry, allowed) => {
  expect(isAllowedHost(new URL(url), [entry])).toBe(allowed);
});
