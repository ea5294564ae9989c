// Machines that sync get the same events in different orders, and must still come to the same result.
// So each event has a number, which travels with it as `order`, and every machine applies events by that number.
import { SOURCES } from "../model/vocabulary.ts";
import { timeOf } from "../support/time.ts";

interface Orderable {
  id: string;
  eventType: string;
  createdAt: string;
  order?: number;
  context: { source?: string };
}

/**
 * The events of one log, each with its number. An event made here gets its time, raised past that of every line
 * before it: a decision overrules what its author could see, even if another machine's clock runs ahead.
 */
export function numbered<T extends Orderable>(events: readonly T[]): { event: T; order: number }[] {
  let highest = 0;
  return events.map((event) => {
    const time = timeOf(event.createdAt);
    // An imported change of state or title counts from its own date, as in `Decisions`.
    const keepsDate = event.context.source === SOURCES.import && /^(?:review_state|group_title)$/.test(event.eventType);
    const order = event.order ?? (keepsDate ? time : Math.max(time, highest + 1));
    highest = Math.max(highest, order);
    return { event, order };
  });
}

/** Whether a sync has added events, which may belong before those already applied. */
export function needsReplay(events: readonly Orderable[], applied: number): boolean {
  return events.slice(applied).some(({ order }) => order !== undefined);
}

/** The events after the first `applied`, in the order in which to apply them. */
export function eventsToApply<T extends Orderable>(events: readonly T[], applied: number): T[] {
  if (applied > 0 || !needsReplay(events, 0)) return events.slice(applied);
  return numbered(events)
    .sort((a, b) => a.order - b.order || (a.event.id < b.event.id ? -1 : 1))
    .map(({ event }) => event);
}
