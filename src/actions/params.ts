// The parameters that several actions share, and the reading of the store through their filters.
import { Optional, type TString } from "sinclair-typebox";
import { list, oneOf, rowLimit, text } from "../grammar/field.ts";
import { type Filters, sinceTime, VentFilter } from "../ledger/filters.ts";
import type { Scope, Selection } from "../ledger/selection.ts";
import { facet } from "../membrane/names.ts";
import { redact } from "../membrane/redact.ts";
import { visible } from "../membrane/text.ts";
import { readKey } from "../model/keys.ts";
import { optionalPath } from "../model/vent-record.ts";
import { CATEGORIES, CATEGORY_ALIASES, CLASSIFICATION, REVIEW_STATES, STATE_ALIASES } from "../model/vocabulary.ts";
import { userPath } from "../support/paths.ts";
import type { Reader } from "./action.ts";

const MAX_TAG_FILTERS = 12;
const EXPECTS_NAME = "a name, as facets lists them";

/** Long keys are shown cut short, and should work when pasted that way. */
export function readGroupId(value: unknown): string | undefined {
  return readKey(typeof value === "number" ? String(value) : value)?.replace(/…$/, "");
}

export function keyParam(title = "key"): TString {
  return text(title, {
    expects: "a group's short id, its key, or the start of one",
    offers: "keys",
    read: readGroupId,
  });
}

export function commaList(value: unknown): unknown[] {
  return [value].flat().flatMap((item) => {
    if (typeof item !== "string") return item;
    // Redacted before it is split, since a secret may hold a comma.
    const parts = redact(visible(item)).split(",");
    return parts.filter((part) => part.trim());
  });
}

function tagFilters(value: unknown): unknown {
  const tags = commaList(value).map((tag) => facet(tag));
  const isBlank = tags.length === 0 && [value].flat().length > 0;
  return isBlank || tags.length > MAX_TAG_FILTERS ? undefined : tags;
}

export const limit = Optional(rowLimit());
export const note = Optional(text("note"));
export const ventId = text("id", { expects: "a vent's id, or the start of one", aliases: ["ventId"] });
export const stateFilter = Optional(oneOf("state", [...REVIEW_STATES, "all"], { spellings: STATE_ALIASES }));

export const since = Optional(
  text("since", {
    expects: "an age such as 12h, 7d or 2w, or a date with the year first such as 2026-08-31",
    read: (value) => (typeof value === "string" && sinceTime(value.trim()) !== undefined ? value.trim() : undefined),
    isFilter: true,
  }),
);

const readName = (value: unknown): unknown => facet(value);
const readPath = (value: unknown): unknown => optionalPath(value);

export const filters = {
  category: Optional(oneOf("category", CATEGORIES, { spellings: CATEGORY_ALIASES, isFilter: true })),
  tool: Optional(text("tool", { expects: EXPECTS_NAME, read: readName, offers: "tools", isFilter: true })),
  packageName: Optional(text("package", { expects: EXPECTS_NAME, read: readName, offers: "packages", isFilter: true })),
  tags: Optional(
    list("tag", { expects: `up to ${MAX_TAG_FILTERS} tags`, read: tagFilters, offers: "tags", isFilter: true }),
  ),
  project: Optional(
    text("project", {
      expects: "a repository, a folder name or a path",
      read: readPath,
      offers: "projects",
      isFilter: true,
    }),
  ),
  since,
};

export function filterOf(filters: Filters, caller: Reader): VentFilter {
  return new VentFilter(filters, (path) => userPath(path, caller));
}

type Work<T> = (selection: Selection) => T | Promise<T>;

/** Reads the store and hands `work` the groups that pass the filters, each with all of its vents. */
export function readSelection<T>(filters: Filters, context: Reader, work: Work<T>): Promise<T> {
  return readFiltered("groups", filters, context, work);
}

/** As `readSelection`, but each group holds only those of its vents that pass the filters. */
export function readNarrowed<T>(filters: Filters, context: Reader, work: Work<T>): Promise<T> {
  return readFiltered("narrowed", filters, context, work);
}

function readFiltered<T>(method: "groups" | "narrowed", filters: Filters, context: Reader, work: Work<T>): Promise<T> {
  const filter = filterOf(filters, context);
  return context.db.read((ledger) => {
    const groups = filter[method](ledger.groups);
    const scope: Scope = {
      generatedAt: new Date().toISOString(),
      classification: CLASSIFICATION,
      totalRecords: ledger.ventCount,
      groupCount: ledger.groups.length,
      matchingGroupCount: groups.length,
      filters: filter.filters,
      hasFilters: !filter.isEmpty,
    };
    return work({ ledger, filter, groups, scope });
  });
}
