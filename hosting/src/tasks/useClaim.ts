import { useLayoutEffect, useState } from "preact/hooks";
import { type ErrorInfo, isTransient, toErrorInfo } from "../api/errors";
import { registerTab, unregisterTab } from "./openTabs";
import { claimTasks, releaseTasks } from "./outbox";
import type { TaskStore } from "./TaskStore";

const RENEW_INTERVAL_MS = 4 * 60_000;
const RETRY_DELAY_MS = 10_000;
const ACTIVITY_EVENTS = ["pointerdown", "pointermove", "keydown", "input", "scroll", "focus"];

/** The release that a page sends as it unloads can arrive after the reloaded page's claim, so that is repeated. */
const RECLAIM_AFTER_RELOAD_MS = 5000;

export type Claim = ReturnType<typeof useClaim>;

interface ClaimState {
  completedAt: number;
  /** The latest non-transient error. A transient error does not replace it. */
  permanentError?: ErrorInfo;
  transientError?: ErrorInfo;
  hasSucceeded?: boolean;
  isPastTarget: boolean;
}

/**
 * Claims tasks on mount, and renews the leases while the user is active. On unmount or `pagehide`, calls
 * `onLeave` and then releases the untouched tasks.
 */
export function useClaim(store: TaskStore, onLeave: () => void, leaseMinutes = Infinity) {
  const [state, setState] = useState<ClaimState>();

  async function sendClaim(isPastTarget: boolean) {
    const error = await claimTasks(store, { past_target: isPastTarget }).catch(toErrorInfo);
    setState((previous) => ({
      completedAt: Date.now(),
      hasSucceeded: previous?.hasSucceeded || !error,
      isPastTarget,
      ...(error &&
        (isTransient(error)
          ? { transientError: error, permanentError: previous?.permanentError }
          : { permanentError: error })),
    }));
  }
  const refreshClaim = () => sendClaim(false);

  useLayoutEffect(() => {
    function enterPage() {
      registerTab(store);
      void refreshClaim();
    }
    function leavePage(isUnloading: boolean) {
      unregisterTab(store);
      onLeave();
      void releaseTasks(store, isUnloading);
    }
    enterPage();
    const controller = new AbortController();
    addEventListener("pagehide", () => leavePage(true), controller);
    addEventListener("pageshow", (event) => event.persisted && enterPage(), controller);
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const reclaimTimer =
      navigation?.type === "reload"
        ? setTimeout(() => store.lastReply?.tasks.length && refreshClaim(), RECLAIM_AFTER_RELOAD_MS)
        : undefined;
    return () => {
      controller.abort();
      clearTimeout(reclaimTimer);
      leavePage(false);
    };
  }, [store]);

  useLayoutEffect(() => {
    if (!state) return;
    const controller = new AbortController();
    const renewLeases = () => {
      controller.abort();
      registerTab(store);
      void refreshClaim();
    };
    const renewAt = state.completedAt + Math.min(RENEW_INTERVAL_MS, (leaseMinutes * 60_000) / 3);
    for (const eventName of ACTIVITY_EVENTS)
      addEventListener(eventName, () => Date.now() > renewAt && renewLeases(), controller);
    addEventListener("online", renewLeases, controller);
    const retryTimer = state.transientError ? setTimeout(renewLeases, RETRY_DELAY_MS) : undefined;
    return () => {
      controller.abort();
      clearTimeout(retryTimer);
    };
  }, [state, leaseMinutes]);

  return {
    hasCompleted: state !== undefined,
    error: state?.permanentError ?? state?.transientError,
    hasSucceeded: !!state?.hasSucceeded,
    isPastTarget: !!state?.isPastTarget,
    refresh: refreshClaim,
    continuePastTarget: () => sendClaim(true),
  };
}
