import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n/language";
import { Form, type FormProps } from "./Form";
import { Icon } from "./Icon";

interface Props {
  title: string;
  /** Renders a full-height side panel, for long texts. */
  isDrawer?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog that is open while it is mounted. */
export function Dialog({ title, isDrawer, onClose, children }: Props) {
  const dialogRef = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => dialogRef.current?.showModal(), []);
  const layoutClass = isDrawer
    ? "ms-auto h-dvh max-h-none w-full max-w-xl"
    : "m-auto w-[calc(100%-2rem)] max-w-md rounded-2xl";
  return (
    <dialog
      ref={dialogRef}
      aria-labelledby={id}
      class={`border-divider bg-card text-foreground shadow-card sm:border ${layoutClass}`}
      closedby={isDrawer ? "any" : "closerequest"}
      onClose={onClose}
    >
      <header class="sticky top-0 flex items-center justify-between gap-4 bg-card px-5 py-4 sm:px-7">
        <h2 id={id} class={isDrawer ? "text-2xl" : "text-xl"}>
          {title}
        </h2>
        <button
          type="button"
          class="ghost-button -me-2"
          aria-label={t().close}
          onClick={() => dialogRef.current?.close()}
        >
          <Icon name="close" size={20} />
        </button>
      </header>
      <div class="px-5 pb-6 sm:px-7">{children}</div>
    </dialog>
  );
}

/** A dialog that contains one form. */
export function FormDialog({ title, onClose, ...formProps }: FormProps & Pick<Props, "title" | "onClose">) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form {...formProps} />
    </Dialog>
  );
}
