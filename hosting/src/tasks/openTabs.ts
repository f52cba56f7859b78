/**
 * The tabs that show a campaign's contribution page. An unloading page can read `localStorage` synchronously.
 */

import { readStorageByPrefix, removeStorage, writeStorage } from "../app/storage";
import type { TaskStore } from "./TaskStore";

const TAB_ID = Math.random().toString(36).slice(2);

/** A tab that crashed never removes its entry, so an entry expires unless it is renewed. */
const ENTRY_TIMEOUT_MS = 60 * 60_000;

const getPrefix = ({ user, campaignId }: TaskStore) => `${user.uid}/tabs/${campaignId}/`;

export const registerTab = (store: TaskStore) => writeStorage(getPrefix(store) + TAB_ID, Date.now());

export const unregisterTab = (store: TaskStore) => removeStorage(getPrefix(store) + TAB_ID);

export const hasOpenTab = (store: TaskStore) =>
  readStorageByPrefix<number>(getPrefix(store)).some(
    (renewedAt) => Date.now() - renewedAt < ENTRY_TIMEOUT_MS,
  );
