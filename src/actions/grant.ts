import { Object as Params } from "sinclair-typebox";
import { issueGrant } from "../store/grants.ts";
import { isoTime } from "../support/time.ts";
import { defineAction } from "./action.ts";

export const grant = defineAction({
  usage: "grant",
  about: "Print a one-use token that lets one MCP server review",
  section: "Maintain",
  role: "person",
  // Pi would keep the token in its session file.
  doors: ["cli"],
  worksPastLimit: true,
  isVerbatim: true,
  params: Params({}),
  run(_, { keeper }) {
    const { token, expiresAt } = issueGrant(keeper.store.paths.storeDir);
    return { token, expiresAt: isoTime(expiresAt) };
  },
  view: ({ token }) => token,
});
