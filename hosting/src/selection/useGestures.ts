/** Selection by dragging, by tapping the first and the last word, or by keyboard. */

import type { TargetedKeyboardEvent, TargetedPointerEvent } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { findUnitAtPoint, findUnitOnAdjacentLine } from "./geometry";
import { expandToPunctuation, type Granularity, mergeSpans, type Span, segmentText } from "./spans";
import { Typeahead } from "./typeahead";

export interface SelectionProps {
  text: string;
  language: string;
  direction: "ltr" | "rtl";
  granularity: Granularity;
  /** If set, the only selectable units. */
  tokens?: Span[];
  selection: Span | undefined;
  /** `isExtendable` is true after a first tap, while a second tap would extend the selection. */
  onSelect(span: Span | undefined, isExtendable: boolean): void;
  isExtendable: boolean;
  /** Whether digit keys are the caller's shortcuts, and so start no search. */
  reservesDigits?: boolean;
  /** Called on Escape, instead of clearing the selection. */
  onEscape?(): void;
}

/** The largest pointer movement that still counts as a tap. */
const TAP_TOLERANCE_PX = 8;
const MODIFIER_KEYS = ["Shift", "AltGraph", "CapsLock", "Dead"];

export function useGestures(props: SelectionProps) {
  const { text, language, direction, granularity, tokens, selection, isExtendable, onSelect } = props;
  const [hovered, setHovered] = useState<Span>();
  const press = useRef<{ unit: Span; x: number; y: number; isDrag: boolean } | undefined>(undefined);
  const cursor = useRef({ isBackward: false, offset: 0 }).current;
  const typeahead = useMemo(() => new Typeahead(text), [text]);

  // Segmentation is deferred to the first gesture, so that it does not delay rendering.
  const getUnits = useMemo(() => {
    const cache: Partial<Record<Granularity, Span[]>> = {};
    return (granularity: Granularity) =>
      (cache[granularity] ??= tokens ?? segmentText(text, language, granularity));
  }, [text, language, tokens]);

  function selectRange(anchor: Span, target: Span, unitGranularity: Granularity, isExtendable = false) {
    const span = mergeSpans(anchor, target);
    cursor.isBackward = target.start < anchor.start;
    cursor.offset = target.start;
    onSelect(unitGranularity === "word" && !tokens ? expandToPunctuation(text, span) : span, isExtendable);
  }

  type PointerInput = TargetedPointerEvent<HTMLElement>;
  const getGranularity = (event: PointerInput) => (event.altKey ? "grapheme" : granularity);
  const findUnitUnderPointer = (event: PointerInput) =>
    findUnitAtPoint(event.currentTarget, getUnits(getGranularity(event)), event.clientX, event.clientY);

  function onPointerDown(event: PointerInput) {
    typeahead.reset();
    const unit = event.isPrimary && event.button === 0 ? findUnitUnderPointer(event) : undefined;
    press.current = unit && { unit, x: event.clientX, y: event.clientY, isDrag: false };
    if (unit) event.currentTarget.setPointerCapture(event.pointerId);
  }

  function onPointerMove(event: PointerInput) {
    const origin = press.current;
    const unit = findUnitUnderPointer(event);
    setHovered(origin || event.pointerType !== "mouse" ? undefined : unit);
    if (!origin || !unit) return;
    const [deltaX, deltaY] = [Math.abs(event.clientX - origin.x), Math.abs(event.clientY - origin.y)];
    // A touch that moves mostly vertically is a scroll.
    origin.isDrag ||=
      event.pointerType === "touch"
        ? deltaX > TAP_TOLERANCE_PX && deltaX > deltaY
        : deltaX + deltaY > TAP_TOLERANCE_PX;
    if (origin.isDrag) selectRange(origin.unit, unit, getGranularity(event));
  }

  function onPointerUp(event: PointerInput) {
    const origin = press.current;
    press.current = undefined;
    if (!origin || origin.isDrag) return;
    if (selection && (isExtendable || event.shiftKey))
      selectRange(selection, origin.unit, getGranularity(event));
    else selectRange(origin.unit, origin.unit, getGranularity(event), true);
  }

  function onPointerLeave() {
    press.current = undefined;
    setHovered(undefined);
  }

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (MODIFIER_KEYS.includes(event.key)) return;
    const isTyping = typeahead.acceptsKey(event, !!props.reservesDigits);
    if (!isTyping) typeahead.reset();
    if (event.key === "Escape") return props.onEscape ? props.onEscape() : onSelect(undefined, false);
    const units = getUnits(granularity);
    const selectedUnits = selection
      ? units.filter((unit) => unit.end > selection.start && unit.start < selection.end)
      : [];
    const [anchor, head] = cursor.isBackward
      ? [selectedUnits.at(-1), selectedUnits[0]]
      : [selectedUnits[0], selectedUnits.at(-1)];
    const headIndex = head ? units.indexOf(head) : -1;
    const forward = direction === "rtl" ? -1 : 1;
    const getMoveTarget = {
      ArrowRight: () => units[headIndex + forward],
      ArrowLeft: () => units[headIndex - forward],
      ArrowDown: () => head && findUnitOnAdjacentLine(event.currentTarget, units, head, 1),
      ArrowUp: () => head && findUnitOnAdjacentLine(event.currentTarget, units, head, -1),
      Home: () => units[0],
      End: () => units.at(-1),
    }[event.key];
    if (!getMoveTarget && !isTyping) return;
    event.preventDefault();
    // With no selection, an arrow key resumes at the offset of the previous one.
    const getResumeTarget = () =>
      head || !event.key.startsWith("Arrow") ? undefined : units.find((unit) => unit.end > cursor.offset);
    const target = getMoveTarget
      ? (getResumeTarget() ?? getMoveTarget())
      : typeahead.findMatch(event, units, selectedUnits[0] ? units.indexOf(selectedUnits[0]) : -1);
    if (target) selectRange(getMoveTarget && event.shiftKey && anchor ? anchor : target, target, granularity);
  }

  return {
    hovered,
    handlers: {
      onPointerDown,
      onPointerMove,
      onPointerUp,
      onPointerLeave,
      onPointerCancel: onPointerLeave,
      onKeyDown,
      onBlur: () => typeahead.reset(),
    },
  };
}
