import { Object as Params } from "sinclair-typebox";
import { pathView } from "../views/upkeep.ts";
import { defineAction } from "./action.ts";

export const path = defineAction({
  usage: "path",
  about: "Where the store is",
  section: "Maintain",
  role: "agent",
  worksPastLimit: true,
  params: Params({}),
  run: (_, { keeper }) => keeper.store.paths,
  view: pathView,
});
