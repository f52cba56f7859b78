import type { JudgeResponse, JudgeView, Task } from "../../api/types";
import { t } from "../../i18n/language";
import type { ViewProps } from "../types";
import { ChoiceForm } from "./ChoiceForm";
import { ItemCard } from "./ItemCard";
import { type Answers, getQuestions } from "./questions";

export function JudgeTaskView(props: ViewProps<Task & JudgeView, Answers>) {
  const { campaign, task, content: answers = {}, previousResponse, onChange, onSubmit, actions } = props;
  return (
    <section class="mx-auto w-full max-w-3xl space-y-3 sm:space-y-4">
      <ItemCard campaign={campaign} item={task} />
      {task.proposals.length > 0 && (
        <h2 class="font-sans text-sm sm:text-base">{t().judge.proposalPrompt}</h2>
      )}
      <ChoiceForm
        campaign={campaign}
        questions={getQuestions(campaign, task)}
        answers={answers}
        previousAnswers={(previousResponse as JudgeResponse | undefined)?.answers}
        onChange={onChange}
        // The stored content lacks the last answer, so that an undo reverts only that answer.
        onSubmit={(allAnswers) => onSubmit({ answers: allAnswers }, answers)}
      />
      <footer class="flex flex-wrap justify-end gap-2">{actions}</footer>
    </section>
  );
}
