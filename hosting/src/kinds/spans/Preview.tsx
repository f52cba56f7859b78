import type { SpansMarkup, SpansView, Task } from "../../api/types";
import { t } from "../../i18n/language";
import { ReadOnlyPassage } from "../../selection/Highlights";
import type { PreviewProps } from "../types";
import { EntryText } from "./LabelPicker";
import { fromApiMarkup, getSettings } from "./markup";
import { getHighlights } from "./versions";

type Props = PreviewProps<Task & SpansView, SpansMarkup>;

export function TaskPreview({ campaign, task: { context }, response }: Props) {
  const highlights = getHighlights(getSettings(campaign).labels, fromApiMarkup(context, response));
  return (
    <div class="with-labels">
      <ReadOnlyPassage campaign={campaign} text={context} highlights={highlights} />
    </div>
  );
}

export function ResponsePreview({ campaign, task, response: { spans = [], keywords = [] } }: Props) {
  const entries = [...spans, ...keywords.map((text) => ({ text }))];
  if (entries.length === 0) return t().spans.nothing;
  return entries.map((entry) => (
    <span class="me-3">
      <EntryText campaign={campaign} candidates={task.candidates} {...entry} />
    </span>
  ));
}
