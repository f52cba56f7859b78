import type { NaturalLabel, NaturalLabelView, Task } from "../../api/types";
import { formatTitle, getTextAttributes } from "../../i18n/format";
import type { PreviewProps } from "../types";
import { LabelText } from "./AnswerControls";

type Props = PreviewProps<Task & NaturalLabelView, NaturalLabel>;

export function TaskPreview({ campaign, task }: Props) {
  return (
    <div {...getTextAttributes(campaign)}>
      <p class="text-xs font-medium text-muted">{formatTitle(task.title)}</p>
      <p class="font-serif text-lg">{task.question}</p>
    </div>
  );
}

export function ResponsePreview({ campaign, response }: Props) {
  return <LabelText campaign={campaign} label={response} />;
}
