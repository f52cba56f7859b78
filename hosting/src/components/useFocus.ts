import { useLayoutEffect, useRef } from "preact/hooks";

type GetElement = () => HTMLElement | null | undefined;

/** Focuses `getInitialElement()` on mount. Returns a function that focuses an element after the next render. */
export function useFocus(getInitialElement: GetElement): (getElement: GetElement) => void {
  const pendingTarget = useRef<GetElement | undefined>(getInitialElement);
  useLayoutEffect(() => {
    // On a touch device, focus would open the virtual keyboard over the passage.
    if (pendingTarget.current && !matchMedia("(pointer: coarse)").matches)
      pendingTarget.current()?.focus({ preventScroll: true });
    pendingTarget.current = undefined;
  });
  return (getElement) => {
    pendingTarget.current = getElement;
  };
}
