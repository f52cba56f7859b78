import { useLayoutEffect } from "preact/hooks";

/** Calls `onKeyDown` for a key without Ctrl, Meta or Alt, unless a field has the focus or a dialog is open. */
export function useGlobalShortcut(onKeyDown: (event: KeyboardEvent) => unknown): void {
  useLayoutEffect(() => {
    function handleKeyDown(event: KeyboardEvent) {
      const isIgnored = event.repeat || event.ctrlKey || event.metaKey || event.altKey;
      const isInField = (event.target as Element).closest("input, textarea, select");
      if (!isIgnored && !isInField && !document.querySelector("dialog[open]")) onKeyDown(event);
    }
    addEventListener("keydown", handleKeyDown);
    return () => removeEventListener("keydown", handleKeyDown);
  });
}

/** Whether `event` is Enter without Ctrl or Meta, which would submit the task. */
export const isPlainEnter = (event: KeyboardEvent) =>
  event.key === "Enter" && !event.ctrlKey && !event.metaKey;

/** Returns the digit of the physical key. Some keyboard layouts, such as AZERTY, type digits only with Shift. */
export const getDigit = ({ code }: KeyboardEvent) => /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
