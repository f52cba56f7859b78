import type { RefObject, TextareaHTMLAttributes } from "preact";
import { isPlainEnter } from "./keyboard";

interface Props extends TextareaHTMLAttributes<HTMLTextAreaElement> {
  elementRef: RefObject<HTMLTextAreaElement | null>;
  onValueChange(text: string): void;
  onEnter(): void;
  onEscape?(): void;
}

/** A text input without line breaks, which wraps and grows with its value. */
export function LineInput({
  elementRef,
  onValueChange,
  onEnter,
  onEscape,
  class: className = "",
  ...attributes
}: Props) {
  return (
    <textarea
      {...attributes}
      ref={elementRef}
      class={`input max-h-32 resize-none field-sizing-content placeholder:font-sans ${className}`}
      rows={2}
      enterkeyhint="next"
      spellcheck
      onInput={(event) => onValueChange(event.currentTarget.value.replace(/\p{Cc}/gu, " "))}
      onKeyDown={(event) => {
        // Enter and Escape also end an IME composition, which Safari reports only by `keyCode` 229.
        if (event.isComposing || event.keyCode === 229) return;
        if (event.key === "Escape") onEscape?.();
        if (!isPlainEnter(event)) return;
        event.preventDefault();
        onEnter();
      }}
    />
  );
}
