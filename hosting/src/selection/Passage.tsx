/** A passage in which the user selects a span. It renders the text unchanged, so that offsets stay valid. */

import type { RefObject } from "preact";
import { isPlainEnter } from "../components/keyboard";
import { ShortcutList } from "../components/ShortcutList";
import { t } from "../i18n/language";
import { type Highlight, Highlights, revealSelection } from "./Highlights";
import { type SelectionProps, useGestures } from "./useGestures";

interface Props extends SelectionProps {
  highlights: Highlight[];
  elementRef: RefObject<HTMLDivElement | null>;
  /** Whether a tap selects the whole passage instead of a word. */
  isButton?: boolean;
  onConfirm(): void;
}

export function Passage({ highlights, elementRef, isButton, onConfirm, ...selectionProps }: Props) {
  const { text, language, direction, selection, isExtendable } = selectionProps;
  const { hovered, handlers } = useGestures(selectionProps);

  return (
    // biome-ignore lint/a11y/useSemanticElements: a textarea cannot highlight; this role receives the arrow keys
    <div
      {...handlers}
      ref={elementRef}
      class="passage"
      role="textbox"
      aria-readonly
      aria-multiline
      aria-label={t().selection.passage}
      aria-describedby="selection-shortcuts"
      // A double click selects a word. A press that completes a selection must not start the next one.
      data-repeatable={!(isButton || (isExtendable && selection)) || undefined}
      tabIndex={0}
      lang={language}
      dir={direction}
      // Machine translation by the browser would invalidate the offsets.
      translate={false}
      onKeyDown={(event) => {
        handlers.onKeyDown(event);
        if (event.defaultPrevented) revealSelection(elementRef.current);
        if (!isPlainEnter(event)) return;
        event.preventDefault();
        if (!event.repeat) onConfirm();
      }}
    >
      <Highlights text={text} highlights={highlights} selection={selection} hovered={hovered} />
    </div>
  );
}

export function SelectionShortcutList({
  extraShortcuts,
}: {
  extraShortcuts: [key: string, description: string][];
}) {
  const { move, extend, find, submit } = t().shortcuts;
  return (
    <ShortcutList
      id="selection-shortcuts"
      shortcuts={[
        ["← → ↑ ↓", move],
        ["Shift + ← →", extend],
        ["a b c", find],
        ...extraShortcuts,
        ["Ctrl + Enter", submit],
      ]}
    />
  );
}
