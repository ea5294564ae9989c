import type { Action } from "./action.ts";
import { keepApart, merge, regroup, removeAlias, rename } from "./decide/curate.ts";
import { ack, dismiss, resolve, setReview, setTitle, undoReview } from "./decide/state.ts";
import { approveWorkaround, listWorkarounds, withdrawWorkaround } from "./decide/workaround.ts";
import { compare, facets, outcomes, summary } from "./look/overviews.ts";
import { review, reviewShow, reviewSimilar, show } from "./look/review.ts";
import { promote, scan, scanShow } from "./look/scan.ts";
import { inbox, top } from "./look/top.ts";
import { list, search } from "./look/vents.ts";
import { channels, clearCopies, sendCopies, testChannel } from "./maintain/channels.ts";
import { completion } from "./maintain/completion.ts";
import { doctor } from "./maintain/doctor.ts";
import { erase } from "./maintain/erase.ts";
import { helpFor } from "./maintain/help.ts";
import { importLog } from "./maintain/import.ts";
import { archive, restore, retentionCandidates, retentionHistory, retentionPreview } from "./maintain/retention.ts";
import { grant, setup } from "./maintain/setup.ts";
import { path, stats } from "./maintain/store.ts";
import { amend, retract } from "./record/amend.ts";
import { preview, record } from "./record/record.ts";
import { draft } from "./share/draft.ts";
import { exportStore } from "./share/export.ts";
import { publishWorkarounds } from "./share/publish.ts";
import { addRemote, removeRemote, sync } from "./share/sync.ts";

/** Every action, in the order of `help`. The interfaces, help and completion all derive from this. */
export const ACTIONS: readonly Action[] = [
  record,
  preview,
  amend,
  retract,
  top,
  show,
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
  scanShow,
  listWorkarounds,
  inbox,
  ack,
  dismiss,
  resolve,
  setTitle,
  setReview,
  undoReview,
  approveWorkaround,
  withdrawWorkaround,
  merge,
  rename,
  removeAlias,
  keepApart,
  regroup,
  promote,
  draft,
  publishWorkarounds,
  exportStore,
  sync,
  addRemote,
  removeRemote,
  retentionCandidates,
  retentionPreview,
  archive,
  restore,
  retentionHistory,
  erase,
  importLog,
  stats,
  path,
  doctor,
  channels,
  testChannel,
  sendCopies,
  clearCopies,
  setup,
  grant,
  completion,
  helpFor(() => ACTIONS),
];
