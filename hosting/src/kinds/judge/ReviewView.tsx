import type { JudgeReviewResponse, JudgeReviewView, Task } from "../../api/types";
import { t } from "../../i18n/language";
import type { ViewProps } from "../types";
import { ItemCard } from "./ItemCard";
import { VerdictForm } from "./VerdictForm";

export function ReviewView(props: ViewProps<Task & JudgeReviewView, JudgeReviewResponse>) {
  const { campaign, task, content = {}, onChange, onSubmit, actions } = props;

  return (
    <section class="mx-auto w-full max-w-3xl space-y-4">
      <ItemCard campaign={campaign} item={task} />
      <h2 class="font-sans text-base">
        {task.proposals.length ? t().judge.correctionPrompt : t().judge.reviewPrompt}
      </h2>
      <VerdictForm
        campaign={campaign}
        item={task}
        value={content}
        onChange={onChange}
        onSubmit={(verdict) => onSubmit(verdict, content)}
      />
      <footer class="flex flex-wrap justify-end gap-2">{actions}</footer>
    </section>
  );
}
