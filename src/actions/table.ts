import type { Action } from "./action.ts";
import { amend, retract } from "./amend.ts";
import { channels, testChannel } from "./channels.ts";
import { compare } from "./compare.ts";
import { merge, removeAlias, rename } from "./curate.ts";
import { doctor } from "./doctor.ts";
import { draft } from "./draft.ts";
import { exportStore } from "./export.ts";
import { facets } from "./facets.ts";
import { grant } from "./grant.ts";
import { helpFor } from "./help.ts";
import { importLog } from "./import.ts";
import { list } from "./list.ts";
import { outcomes } from "./outcomes.ts";
import { path } from "./path.ts";
import { preview, record } from "./record.ts";
import { regroup } from "./regroup.ts";
import { retentionCandidates, retentionHistory, retentionPreview } from "./retention-reads.ts";
import { archive, restore } from "./retention-writes.ts";
import { review, reviewShow } from "./review.ts";
import { promote, scan } from "./scan.ts";
import { search } from "./search.ts";
import { setReview, undoReview } from "./set-review.ts";
import { setup } from "./setup.ts";
import { reviewSimilar } from "./similar.ts";
import { stats } from "./stats.ts";
import { summary } from "./summary.ts";
import { inbox, top } from "./top.ts";
import { approveWorkaround, withdrawWorkaround } from "./workaround.ts";

/** Every action, in the order of `help`. The doors, help and completion all derive from this. */
export const ACTIONS: readonly Action[] = [
  record,
  preview,
  amend,
  retract,
  top,
  review,
  reviewSimilar,
  reviewShow,
  summary,
  list,
  search,
  outcomes,
  compare,
  facets,
  scan,
  inbox,
  setReview,
  undoReview,
  approveWorkaround,
  withdrawWorkaround,
  merge,
  rename,
  removeAlias,
  regroup,
  promote,
  draft,
  exportStore,
  retentionCandidates,
  retentionPreview,
  archive,
  restore,
  retentionHistory,
  importLog,
  stats,
  path,
  doctor,
  channels,
  testChannel,
  setup,
  grant,
  helpFor(() => ACTIONS),
];
