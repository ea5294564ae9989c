import { Optional, Object as Params } from "sinclair-typebox";
import { BRIEFING_LIMIT, briefingText, hasListLine, instructionFile, planBriefing } from "../../advice/briefing.ts";
import { publishedFile } from "../../advice/published.ts";
import { isSwitchedOn } from "../../advice/session.ts";
import { cacheGroupFacts, Workarounds } from "../../advice/workarounds.ts";
import type { Finding } from "../../findings/finding.ts";
import { oneOf, text } from "../../grammar/field.ts";
import type { Syntax } from "../../grammar/syntax.ts";
import { usageError } from "../../grammar/validate.ts";
import { reviewItem } from "../../ledger/describe.ts";
import { importedProposals } from "../../ledger/detail.ts";
import type { Group } from "../../ledger/group.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { completeKey, findGroup, findKey, findVent } from "../../ledger/lookup.ts";
import { projectOf } from "../../ledger/projects.ts";
import { shortIdOf } from "../../ledger/titles.ts";
import { clean } from "../../membrane/text.ts";
import { type ApprovalEvent, newEvent } from "../../model/events.ts";
import { isSpecific } from "../../model/signatures.ts";
import { signatureList, TEXT_LIMITS } from "../../model/vent-record.ts";
import { unique } from "../../support/collections.ts";
import { VentError } from "../../support/errors.ts";
import { approvalView, type WorkaroundList, withdrawalView, workaroundListView } from "../../views/workarounds.ts";
import { type Context, defineAction } from "../action.ts";
import { findingWithId, refreshVerdicts } from "../findings.ts";
import { keyParam } from "../params.ts";
import { groupIdFor } from "./promote.ts";

const TEXT_OR_FROM = "Give either the text, or from=<id> of a vent or finding that has one.";

const approveSyntax = {
  usage: "workaround approve <recurrenceKey> [text…]",
  params: Params({
    recurrenceKey: keyParam(),
    text: Optional(text("text")),
    from: Optional(text("from")),
    scope: Optional(oneOf("scope", ["all"])),
  }),
} satisfies Syntax;

export const approveWorkaround = defineAction({
  ...approveSyntax,
  about: "Tell later agents the way round: your text, or from=<vent or finding>",
  section: "Decide",
  role: "person",
  async run({ recurrenceKey: id, text: typed, from, scope }, context) {
    const { db, source, cwd } = context;
    const isGroup = await db.read((ledger) => completeKey(ledger, id) !== undefined);
    const wording = clean(typed ?? "", TEXT_LIMITS.workaround + 1);
    if (!wording && !from) throw await missingText(id, isGroup, context);
    if (wording && from) throw usageError(approveSyntax, TEXT_OR_FROM);
    if (wording.length > TEXT_LIMITS.workaround) {
      throw usageError(approveSyntax, `A workaround is at most ${TEXT_LIMITS.workaround} characters. Shorten it.`);
    }
    const finding = from ? await findingWithRule(from, isGroup, context) : undefined;
    // A finding's group is made only now that the request is known to be sound.
    const key = isGroup ? id : await groupIdFor(id, context);

    return db.write(async (ledger, writer) => {
      const group = findGroup(ledger, key);
      const replaced = ledger.decisions.approvalsIn(group.key);
      const text = finding?.rule ?? (from ? proposedText(from, group, ledger) : wording);
      const coverage = coverageOf(group, finding, replaced, cwd);
      const approval = newEvent(
        "workaround_approval",
        { action: "approve", recurrenceKey: group.key, text, ...coverage, scope },
        source,
      );
      const withdrawals = replaced
        .filter((old) => old.recurrenceKey !== group.key)
        .map((old) => withdrawal(old, source));
      await writer.append(db.store.logs.reviewEvents, [...withdrawals, approval]);
      return { approval };
    });
  },
  view: approvalView,
});

export const listWorkarounds = defineAction({
  usage: "workaround list",
  about: "Show what agents are told in this project, and what that costs",
  section: "Look",
  role: "agent",
  params: Params({}),
  async run(_, context): Promise<WorkaroundList> {
    const { db, cwd, env } = context;
    await refreshVerdicts(context);
    await cacheGroupFacts(db);
    const file = publishedFile(cwd);
    const workarounds = await new Workarounds(db.store.paths.storeDir).inProject(cwd);
    const items = planBriefing(workarounds, instructionFile(file) ?? "");
    const switchedOff = (["BRIEFING", "HINTS"] as const).filter((kind) => !isSwitchedOn(kind, env));
    return {
      project: projectOf(cwd),
      workarounds: await db.read((ledger) =>
        items.map((item) => {
          const group = ledger.groupOf(item.recurrenceKey);
          return {
            ...item,
            shortId: shortIdOf(group?.key ?? item.recurrenceKey),
            group: group && reviewItem(group, ledger),
          };
        }),
      ),
      briefing: (isSwitchedOn("BRIEFING", env) && briefingText(items)) || "",
      limit: BRIEFING_LIMIT,
      publishedFile: file,
      switchedOff: switchedOff.map((kind) => `PI_AGENT_VENT_${kind}`),
    };
  },
  view: workaroundListView,
});

export const withdrawWorkaround = defineAction({
  usage: "workaround withdraw <recurrenceKey>",
  about: "Stop telling agents a group's workaround",
  section: "Decide",
  role: "person",
  params: Params({ recurrenceKey: keyParam() }),
  async run({ recurrenceKey: id }, context) {
    const { db, source, cwd } = context;
    // An approval stays in force after its group is archived, so the id is also looked up among the approvals.
    const known = await db.read((ledger) => completeKey(ledger, id, ledger.decisions.approvals.keys()));
    const given = known ?? (await findingWithId(id, context))?.recurrenceKey ?? id;
    return db.write(async (ledger, writer) => {
      const key = ledger.curation.resolve(findKey(ledger, given, ledger.decisions.approvals.keys()));
      const withdrawn = ledger.decisions.approvalsIn(key).map((approval) => withdrawal(approval, source));
      if (withdrawn.length === 0) throw new VentError("not_found", `${key} has no approved workaround to withdraw.`);
      await writer.append(db.store.logs.reviewEvents, withdrawn);
      const file = publishedFile(cwd);
      const isPublished = withdrawn.some(({ text }) => hasListLine(instructionFile(file) ?? "", text));
      return { recurrenceKey: key, withdrawn, publishedIn: isPublished ? file : undefined };
    });
  },
  view: withdrawalView,
});

/** The failures and projects that an approval applies to. It keeps those of the approvals that it replaces. */
function coverageOf(
  group: Group,
  finding: Finding | undefined,
  replaced: readonly ApprovalEvent[],
  cwd: string,
): Pick<ApprovalEvent, "signatures" | "projects"> {
  const newestFirst = group.vents.toReversed();
  const signatures = [
    ...(finding ? [finding.signature] : []),
    ...newestFirst.flatMap(({ fields }) => signatureList(fields.signatures)),
    ...replaced.flatMap(({ signatures }) => signatures),
  ];
  const projects = [...newestFirst.map(({ project }) => project), ...replaced.flatMap(({ projects }) => projects)];
  return {
    // A signature that many causes share would bring the hint after unrelated failures.
    signatures: unique(signatures).filter(isSpecific),
    projects: projects.some(Boolean) ? unique(projects) : [projectOf(cwd)],
  };
}

/** A finding's rule is built from log text, so it is shown here for the person to read, and never approved by default. */
async function missingText(id: string, isGroup: boolean, context: Context): Promise<VentError> {
  const rule = isGroup ? undefined : (await findingWithId(id, context))?.rule;
  if (!rule) return usageError(approveSyntax, TEXT_OR_FROM);
  const command = context.command("workaround", "approve", id, `from=${id}`);
  return new VentError(
    "usage",
    `Finding ${id} suggests this rule: ${rule}\nType your own text, or approve it with: ${command}`,
  );
}

/** The finding that `from=` names. Undefined if it may instead name one of the group's vents or imported proposals. */
async function findingWithRule(from: string, isGroup: boolean, context: Context): Promise<Finding | undefined> {
  const isVent =
    isGroup && (await context.db.read(({ vents }) => vents.some(({ fields }) => fields.id.startsWith(from))));
  const finding = isVent ? undefined : await findingWithId(from, context);
  if (finding?.rule || (!finding && isGroup)) return finding;
  const fault = finding ? `Finding ${from} has no rule.` : `No finding has the id "${from}".`;
  throw new VentError("not_found", `${fault} Type the text instead.`);
}

function withdrawal({ recurrenceKey, text }: ApprovalEvent, source: string): ApprovalEvent {
  return newEvent(
    "workaround_approval",
    { action: "withdraw", recurrenceKey, text, signatures: [], projects: [] },
    source,
  );
}

function proposedText(id: string, group: Group, ledger: Ledger): string {
  const imported = importedProposals(group, ledger).find((proposal) => proposal.id.startsWith(id));
  if (imported) return imported.text;
  const vent = findVent(ledger, id);
  const { workaround } = vent.record();
  if (vent.group !== group) throw new VentError("refused", `Vent ${id} is in ${vent.group?.key}, not in ${group.key}.`);
  if (!workaround) throw new VentError("not_found", `Vent ${id} has no workaround. Type the text instead.`);
  return workaround;
}
