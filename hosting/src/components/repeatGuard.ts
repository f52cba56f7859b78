/**
 * Makes a double click or double tap one action, for every control. The second press is identified by its time
 * and position, because the first may have replaced the control under the pointer, or the whole task.
 *
 * A control that is meant to be pressed repeatedly opts out with the attribute `data-repeatable`. One that is
 * pressed on task after task, at the same position, gets a shorter interval with the attribute `data-quick`.
 */

/** The longest interval between the starts of two presses of one double or triple click. */
const BURST_INTERVAL_MS = 390;
/** The longest interval from the release of an accepted press to the start of a repeat. */
const REPEAT_INTERVAL_MS = 400;
const QUICK_REPEAT_INTERVAL_MS = 150;
const MOUSE_RADIUS_PX = 8;
const TOUCH_RADIUS_PX = 32;

const CONTROLS = "a, button, input, label, select, summary, textarea, [role=textbox]";
const REPEATABLE = "[data-repeatable], input:not([type=checkbox]), select, textarea";

interface Press {
  control: Element | null;
  /** Read when the press starts, before its handler changes the page. */
  isRepeatable: boolean;
  isSuppressed: boolean;
  x: number;
  y: number;
  /** When the press, or its latest repeat, started. */
  startedAt: number;
  /**
   * When the press was released. A repeat does not update this, or evenly spaced presses would all be
   * suppressed.
   */
  releasedAt: number;
}

let lastPress: Press | undefined;

const findControl = (event: Event) => (event.target as Element).closest(CONTROLS);

function isRepeat(event: PointerEvent, previous: Press): boolean {
  if (!previous.control) return false;
  const interval = previous.control.matches("[data-quick]") ? QUICK_REPEAT_INTERVAL_MS : REPEAT_INTERVAL_MS;
  if (event.timeStamp > Math.max(previous.startedAt + BURST_INTERVAL_MS, previous.releasedAt + interval))
    return false;
  if (findControl(event) === previous.control) {
    if (previous.isRepeatable) return false;
    if (previous.control.matches("button")) return true;
  }
  const radius = event.pointerType === "mouse" ? MOUSE_RADIUS_PX : TOUCH_RADIUS_PX;
  return Math.hypot(event.clientX - previous.x, event.clientY - previous.y) <= radius;
}

function startPress(event: PointerEvent): void {
  if (event.button !== 0) return;
  const control = findControl(event);
  lastPress =
    lastPress && isRepeat(event, lastPress)
      ? { ...lastPress, isSuppressed: true, startedAt: event.timeStamp }
      : {
          control,
          isRepeatable: !!control?.matches(REPEATABLE),
          isSuppressed: false,
          x: event.clientX,
          y: event.clientY,
          startedAt: event.timeStamp,
          releasedAt: -Infinity,
        };
  if (lastPress.isSuppressed) event.stopPropagation();
}

function endPress(event: PointerEvent): void {
  if (lastPress?.isSuppressed) event.stopPropagation();
  else if (lastPress) lastPress.releasedAt = event.timeStamp;
}

/** Discards a press that the browser turned into a scroll. */
function cancelPress(): void {
  lastPress = undefined;
}

function filterMouseEvent(event: MouseEvent): void {
  // A click from the keyboard or from assistive technology has `detail` 0, and belongs to no press.
  if (!lastPress || event.detail === 0) return;
  // A browser may redirect a tap that narrowly missed a control.
  lastPress.control ??= findControl(event);
  if (!lastPress.isSuppressed) return;
  event.preventDefault();
  event.stopPropagation();
  // A press has one click. A later one may come from a screen reader, with no pointer events before it.
  if (event.type === "click") lastPress.isSuppressed = false;
}

function filterKeyEvent(event: KeyboardEvent): void {
  // Two presses with a keystroke between them are separate actions.
  if (!event.repeat) lastPress = undefined;
  else if (event.key === "Enter" && !findControl(event)?.matches(REPEATABLE)) event.preventDefault();
}

export function installRepeatGuard(): void {
  addEventListener("pointerdown", startPress, true);
  addEventListener("pointerup", endPress, true);
  addEventListener("pointercancel", cancelPress, true);
  addEventListener("mousedown", filterMouseEvent, true);
  addEventListener("click", filterMouseEvent, true);
  addEventListener("keydown", filterKeyEvent, true);
}
