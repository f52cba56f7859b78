import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type ErrorInfo, toErrorInfo } from "../api/errors";
import { formatError } from "../i18n/format";

/** Runs at most one operation at a time. `errorAlert` renders the error of the latest one. */
export function useAsyncAction() {
  const [state, setState] = useState<{ isPending?: true; error?: ErrorInfo }>({});
  async function runAction(operation: () => Promise<unknown>) {
    if (state.isPending) return;
    setState({ isPending: true });
    setState(
      await operation().then(
        () => ({}),
        (error) => ({ error: toErrorInfo(error) }),
      ),
    );
  }
  // `useMutation` reports `state_changed`, because its reload may unmount this control.
  const errorAlert = state.error && state.error.code !== "state_changed" && (
    <p role="alert" class="basis-full text-sm font-medium text-danger">
      {formatError(state.error)}
    </p>
  );
  return { run: runAction, isPending: state.isPending, errorAlert };
}

interface Props {
  class: string;
  onClick(): Promise<unknown>;
  children: ComponentChildren;
}

/** A button that awaits `onClick`, and shows its error. */
export function AsyncButton({ class: className, onClick, children }: Props) {
  const action = useAsyncAction();
  return (
    <>
      <button
        type="button"
        class={className}
        aria-disabled={action.isPending}
        onClick={() => action.run(onClick)}
      >
        {children}
      </button>
      {action.errorAlert}
    </>
  );
}
