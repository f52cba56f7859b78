/** The `label` stage: find the answer to another user's question in an article, or state that there is none. */

import { useState } from "preact/hooks";
import type { NaturalLabelView, Task } from "../../api/types";
import { InlineError } from "../../components/InlineError";
import { t } from "../../i18n/language";
import { SelectionShortcutList } from "../../selection/Passage";
import { GranularityToggle, SecondTapHint } from "../../selection/SelectionPreview";
import { SubmitButton, TaskLayout } from "../../tasks/TaskLayout";
import type { ViewProps } from "../types";
import { AnswerControls, QuestionText } from "./AnswerControls";
import { ArticleLoader } from "./ArticleLoader";
import type { Article } from "./article";
import { type LabelDraft, toLabel, useLabelEditor } from "./labels";
import { ParagraphList } from "./ParagraphList";

type Props = ViewProps<Task & NaturalLabelView, LabelDraft>;

export function LabelView(props: Props) {
  return <ArticleLoader {...props}>{(article) => <LabelTask {...props} article={article} />}</ArticleLoader>;
}

function LabelTask({
  campaign,
  task,
  article,
  content = {},
  onChange,
  ...props
}: Props & { article: Article }) {
  const [showsErrors, setShowsErrors] = useState(false);
  const labelEditor = useLabelEditor(campaign, article, content, onChange);
  const label = toLabel(content, article);
  const submitResponse = () => (label ? props.onSubmit(label, content) : setShowsErrors(true));

  return (
    <TaskLayout
      campaign={campaign}
      task={task}
      actions={props.actions}
      passage={
        <ParagraphList
          {...{ campaign, article, labelEditor }}
          likeliest={task.likeliest}
          onConfirm={submitResponse}
        />
      }
      shortcutList={<SelectionShortcutList extraShortcuts={[["-", t().shortcuts.noAnswer]]} />}
      onSubmit={submitResponse}
      onShortcut={(event) => event.key === "-" && labelEditor.toggleAnswer("none")}
    >
      <section class="card docked space-y-2 p-3 lg:space-y-3 lg:p-4">
        <QuestionText campaign={campaign}>{task.question}</QuestionText>
        <AnswerControls labelEditor={labelEditor} />
        <InlineError>{showsErrors && !label && t().natural.incomplete}</InlineError>
        <div class="mb-0 flex items-center justify-between gap-2">
          <GranularityToggle {...labelEditor.getSelectionState()} />
          <SubmitButton isReady={!!label} isAmending={props.isAmending} onClick={submitResponse} />
        </div>
        <SecondTapHint {...labelEditor.getSelectionState()} />
      </section>
    </TaskLayout>
  );
}
