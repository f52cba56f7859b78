import { useState } from "preact/hooks";
import { FormDialog } from "../components/Dialog";
import { ReasonField } from "../components/Form";
import { Icon } from "../components/Icon";
import { Notice } from "../components/Notice";
import { t } from "../i18n/language";
import type { Draft, TaskStore } from "./TaskStore";

interface Props {
  store: TaskStore;
  draft: Draft;
  isBlank: boolean;
  /** Discards an amendment. */
  onDiscard(): void;
}

/** The Skip and Report buttons. Skip asks for confirmation unless the draft is blank. */
export function TaskActions({ store, draft, isBlank, onDiscard }: Props) {
  const [openDialog, setOpenDialog] = useState<"skip" | "report">();
  const closeDialog = () => setOpenDialog(undefined);
  const skipTask = () => store.enqueue(draft, "skip");
  const messages = t().task;

  if (draft.action === "amend")
    return (
      <button type="button" class="ghost-button" onClick={onDiscard}>
        <Icon name="close" /> {messages.cancelAmendment}
      </button>
    );

  return (
    <>
      <button type="button" class="ghost-button" onClick={() => setOpenDialog("report")}>
        <Icon name="flag" /> {messages.report}
      </button>
      <button
        type="button"
        class="ghost-button"
        onClick={() => (isBlank ? skipTask() : setOpenDialog("skip"))}
      >
        <Icon name="skip" /> {messages.skip}
      </button>
      {openDialog === "skip" && (
        <FormDialog
          title={messages.skipTitle}
          onClose={closeDialog}
          submitLabel={messages.confirmSkip}
          variant="danger"
          onSubmit={skipTask}
        >
          <p>{messages.discardWarning}</p>
        </FormDialog>
      )}
      {openDialog === "report" && (
        <FormDialog
          title={messages.reportTitle}
          onClose={closeDialog}
          submitLabel={messages.sendReport}
          onSubmit={(getField) => store.enqueue(draft, "report", { reason: getField("reason").trim() })}
        >
          <p class="text-sm text-muted">{messages.reportText}</p>
          <ReasonField label={messages.reason} />
          {!isBlank && <Notice variant="warning">{messages.discardWarning}</Notice>}
        </FormDialog>
      )}
    </>
  );
}
