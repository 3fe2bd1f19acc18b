import { Hono, type Context } from "hono";
import { z } from "zod";
import type { Runs } from "../../src/runs/types.ts";
import type { Access } from "./access.ts";
import { checkForm, readForm, submit, WEB_ASKER } from "./asking.ts";
import { bodyWithFiles, CLOSED, denial, membersOnly, smallBody } from "./guards.ts";
import { problemPage, viewerOf } from "./pages/frame.ts";
import { homePage, signInPage, type Draft } from "./pages/home.ts";
import { withPostedFiles } from "./uploads.ts";
import { KIND_FLAGS, kindOf } from "../../src/research/kinds/index.ts";

const LISTED_RUNS = 30;

/** The only fields that a form may set: a folder on the host or a CRM export is not among them. */
const AskForm = z.object({
  nonce: z.string().optional(),
  question: z.string().default(""),
  depth: z.string().default("standard"),
  kind: z.enum(["brief", ...KIND_FLAGS.map(({ kind }) => kind)]).default("brief"),
  count: z.string().default(""),
});
const SignInForm = z.object({ token: z.string() });

export function homeRoutes({ runs, access, hasModel }: { runs: Runs; access: Access; hasModel: boolean }): Hono {
  const app = new Hono();
  const home = async (c: Context, draft?: Draft): Promise<string> => {
    const search = c.req.query("search")?.trim() ?? "";
    const { surface, workspace } = WEB_ASKER;
    // A form that comes back with its question is shown even when the database is out.
    const earlier = await runs.list({ surface, workspace, search }, LISTED_RUNS).catch((error: unknown) => {
      if (draft) return [];
      throw error;
    });
    return homePage(viewerOf(c, access), { hasModel, earlier, search, draft });
  };
  const door = (c: Context, problem?: string): Response => {
    const viewer = viewerOf(c, access);
    return c.html(access.hasToken ? signInPage(viewer, problem) : problemPage(viewer, CLOSED), denial(c, access));
  };

  app.get("/", async (c) => (access.isMember(c) ? c.html(await home(c)) : door(c)));

  app.post("/", membersOnly(access), bodyWithFiles, (c) =>
    withPostedFiles(c, async (fields, files) => {
      const form = checkForm(fields, AskForm);
      const outcome = await submit(
        runs,
        { ...form, count: kindOf(form).needs.count ? Number(form.count) : null },
        files,
      );
      if ("run" in outcome) return c.redirect(`r/${outcome.run.token}`, 303);
      return c.html(await home(c, { ...form, problem: outcome.problem, hadFiles: files.length > 0 }), outcome.status);
    }),
  );

  app.post("/sign-in", smallBody, async (c) => {
    const { token } = await readForm(c, SignInForm);
    return access.signIn(c, token) ? c.redirect("./", 303) : door(c, "That is not this server's token: ask its host.");
  });

  app.post("/sign-out", (c) => {
    access.signOut(c);
    return c.redirect("./", 303);
  });
  return app;
}
