import { useState } from "preact/hooks";
import { toErrorInfo } from "../api/errors";
import { Notice } from "../components/Notice";
import { formatError } from "../i18n/format";

/**
 * `runMutation` awaits a request that has an `expected` version. If it fails with `state_changed`, it calls
 * `reload` and sets `conflictNotice`, which outlives the control that was pressed. Every error is rethrown.
 */
export function useMutation(reload: () => Promise<unknown>) {
  const [hasConflict, setHasConflict] = useState(false);

  async function runMutation<T>(mutation: Promise<T>): Promise<T> {
    setHasConflict(false);
    try {
      return await mutation;
    } catch (error) {
      if (toErrorInfo(error).code === "state_changed") {
        await reload();
        setHasConflict(true);
      }
      throw error;
    }
  }

  const conflictNotice = hasConflict && (
    <div class="sticky top-2 z-20">
      <Notice variant="error">{formatError({ code: "state_changed" })}</Notice>
    </div>
  );
  return { runMutation, conflictNotice };
}
