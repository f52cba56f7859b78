import { useLayoutEffect, useRef } from "preact/hooks";

/** A validation error. It scrolls into view when it appears or changes, and renders nothing without text. */
export function InlineError({ children: text }: { children: string | false | undefined }) {
  const elementRef = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    elementRef.current?.scrollIntoView({ block: "nearest" });
  }, [text]);
  if (!text) return null;
  return (
    <p ref={elementRef} role="alert" class="scroll-my-2 text-sm font-medium text-danger">
      {text}
    </p>
  );
}
