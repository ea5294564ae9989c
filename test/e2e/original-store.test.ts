import { createHash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { vent } from "../../scripts/support/scripted-model.ts";
import { sandbox } from "../support/pi.ts";
import { expected } from "../support/store.ts";
import { fixture } from "../support/temp.ts";

async function piWithOriginalStore() {
  const box = await sandbox();
  cpSync(fixture("v1-store"), box.storeDir, { recursive: true });
  const details = async (...inputs) => (await box.session(inputs.map(vent))).map((result) => result.details);
  const hash = () =>
    createHash("sha256")
      .update(readFileSync(join(box.storeDir, "vents.jsonl")))
      .digest("hex");
  return { box, details, hash };
}

const keysOf = (items) => items.map((item) => item.recurrenceKey);

test("gives every group, in the original's order, with its state and archive token", async () => {
  const { details } = await piWithOriginalStore();
  const [{ summary }, { lifecycle }, ...previews] = await details(
    { action: "summary" },
    { action: "stats" },
    ...expected.groups.map(({ key }) => ({ action: "retention", recurrenceKey: key })),
  );
  expect(summary).toMatchObject(expected.summary);
  expect(summary.groups).toHaveLength(expected.groups.length);
  expected.groups.forEach(({ order, key, archivable, archiveToken, reviewNote, reviewedAt, ...group }, index) => {
    expect(summary.groups[order - 1]).toMatchObject({ recurrenceKey: key, ...group });
    const item = lifecycle.reviewQueue.items[order - 1];
    expect([item.reviewNote ?? null, item.reviewedAt ?? null]).toEqual([reviewNote, reviewedAt]);
    expect(previews[index].retention).toMatchObject({ archivable, confirmationToken: archiveToken });
  });
  const { sizeBytes, ...stats } = expected.stats;
  for (const [name, value] of Object.entries(stats)) expect(lifecycle[name]).toEqual(value);
  for (const [name, size] of Object.entries(sizeBytes)) expect(lifecycle.files[name].sizeBytes).toBe(size);
});

test("gives the original's queues, facets, totals and aliases", async () => {
  const { details } = await piWithOriginalStore();
  const [{ facets }, { reviewComparison }, { retention }, ...rest] = await details(
    { action: "facets", limit: expected.facets.limit },
    { action: "compare" },
    { action: "retention", retentionAction: "candidates" },
    ...expected.reviewQueues.map(({ params }) => ({ action: "review", ...params })),
    ...Object.keys(expected.resolvedAliases).map((recurrenceKey) => ({ action: "review", recurrenceKey })),
  );
  expect([facets.records, facets.groups]).toEqual([expected.facets.records, expected.facets.groups]);
  expect(reviewComparison.totals).toEqual(expected.compareTotals);
  expect(keysOf(retention.items)).toEqual(expected.retentionCandidates);
  const queues = rest.splice(0, expected.reviewQueues.length);
  expect(queues.map(({ reviewQueue }) => keysOf(reviewQueue.items))).toEqual(
    expected.reviewQueues.map(({ keys }) => keys),
  );
  expect(rest.map(({ reviewDetail }) => reviewDetail.recurrenceKey)).toEqual(Object.values(expected.resolvedAliases));
});

test("restores the original's valid backup, and refuses its stale one", async () => {
  const { box, hash } = await piWithOriginalStore();
  const restore = ({ backupFile, token }) =>
    vent({
      action: "retention",
      retentionAction: "restore",
      backupPath: join(box.storeDir, "backups", backupFile),
      confirmationToken: token,
    });
  const [stale, valid, after] = await box.session([
    restore(expected.staleRestore),
    restore(expected.validRestore),
    vent({}),
  ]);
  expect(stale).toMatchObject({ isError: true, text: expect.stringContaining("mode=merge") });
  expect(valid.details.retention.restoredRecordCount).toBe(expected.validRestore.recordCount);
  const { ventsSha256, ...counts } = expected.validRestore.afterRestore;
  expect(after.details.summary).toMatchObject(counts);
  expect(hash()).toBe(ventsSha256);
});

test("archive then restore, by pasting the printed commands, gives back the same bytes", async () => {
  const { box, hash } = await piWithOriginalStore();
  const pasteLast = async ({ stdout }) => box.slash(/\/agent_vent (.*)\n$/.exec(stdout)[1]);
  const archived = await pasteLast(await box.slash("retention preview tool_failure:edit"));
  expect(hash()).not.toBe(expected.sha256["vents.jsonl"]);
  expect((await pasteLast(archived)).stdout).toContain("Restored 5 vents");
  expect(hash()).toBe(expected.sha256["vents.jsonl"]);
});

test("review is short, and a slash command adds nothing to the model's context", async () => {
  const { box } = await piWithOriginalStore();
  expect((await box.slash("review")).stdout.length).toBeLessThanOrEqual(4000);
  const [byTool] = await box.session([vent({ action: "review" })]);
  expect(byTool.text.length).toBeLessThanOrEqual(4000);

  await box.session([], ["go"]);
  await box.session([], ["/agent_vent review", "go"]);
  const [without, withCommand] = box.model.requests.slice(-2);
  expect(withCommand.messages).toEqual(without.messages);
});
