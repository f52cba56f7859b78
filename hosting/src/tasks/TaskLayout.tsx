/** The layout of a task: the passage, with the editor beside it or, on a narrow screen, below it. */

import type { ComponentChildren, RefObject } from "preact";
import type { Attribution, CampaignDetail } from "../api/types";
import { Icon } from "../components/Icon";
import { SourceAttribution } from "../components/SourceAttribution";
import { formatTitle, getTextAttributes } from "../i18n/format";
import { t } from "../i18n/language";

interface Props {
  campaign: CampaignDetail;
  task: { title: string | null; source: Attribution | null };
  passage: ComponentChildren;
  actions: ComponentChildren;
  shortcutList: ComponentChildren;
  onSubmit(): void;
  /** Called for a key that is pressed outside a text field. */
  onShortcut?(event: KeyboardEvent): void;
  children: ComponentChildren;
}

export function TaskLayout({
  campaign,
  task,
  passage,
  actions,
  shortcutList,
  onSubmit,
  onShortcut,
  children,
}: Props) {
  function handleKeyDown(event: KeyboardEvent) {
    const target = event.target as Element;
    if (event.repeat || event.defaultPrevented || target.closest("dialog")) return;
    if (event.ctrlKey || event.metaKey) {
      if (event.key !== "Enter") return;
      event.preventDefault();
      onSubmit();
    } else if (!event.altKey && !target.matches("input:not([type=checkbox]), textarea")) onShortcut?.(event);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: keyboard shortcuts for the descendant buttons
    <div
      class="flex flex-col gap-4 lg:grid lg:grid-cols-[1fr_26rem] lg:items-start lg:gap-6"
      // A click on a descendant keeps the focus inside this element, so the shortcuts still work.
      tabIndex={-1}
      onKeyDown={handleKeyDown}
    >
      <div class="flex min-w-0 flex-col gap-4">
        <article class="card px-4 pt-4 pb-2 sm:px-9 sm:pt-7 sm:pb-4">
          <h2 class="mb-3 text-xl empty:hidden sm:text-2xl" {...getTextAttributes(campaign)}>
            {formatTitle(task.title ?? "")}
          </h2>
          {passage}
          <footer class="mt-5 flex flex-wrap items-center gap-x-4 border-t border-divider pt-2 sm:pt-3">
            <SourceAttribution source={task.source} />
            <div class="ms-auto -me-2 flex">{actions}</div>
          </footer>
        </article>
        {shortcutList}
      </div>
      <div class="contents lg:sticky lg:top-4 lg:flex lg:flex-col lg:gap-4 lg:has-[.entry-list]:max-h-[calc(100dvh-2rem)]">
        {children}
      </div>
    </div>
  );
}

/** Scrolls the docked editor into view after the next render. On a phone it is off screen below the passage's end. */
export function revealEditor(): void {
  requestAnimationFrame(() => document.querySelector(".docked")?.scrollIntoView({ block: "nearest" }));
}

interface SubmitButtonProps {
  isAmending: boolean;
  elementRef?: RefObject<HTMLButtonElement | null>;
  onClick(): void;
  isReady?: boolean;
  /** Describes what the response lacks. With `note`, the button has the full width. */
  note?: string;
}

export function SubmitButton({ isReady = true, isAmending, elementRef, onClick, note }: SubmitButtonProps) {
  return (
    <>
      <button
        ref={elementRef}
        type="button"
        class={`button primary ${note ? "mt-4 w-full" : "ms-auto px-5"}`}
        aria-disabled={!isReady}
        aria-describedby={note && "submit-note"}
        aria-keyshortcuts="Control+Enter"
        onClick={onClick}
      >
        {isAmending ? t().task.submitAmendment : t().task.submit} <Icon name="arrow" />
      </button>
      {note && (
        <p id="submit-note" class="mt-2.5 text-center text-xs text-muted">
          {note}
        </p>
      )}
    </>
  );
}
