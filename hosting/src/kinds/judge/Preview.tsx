import type { JudgeResponse, JudgeView, Task } from "../../api/types";
import type { PreviewProps } from "../types";
import { ItemCard } from "./ItemCard";
import { getChoiceName, getQuestions } from "./questions";

type Props = PreviewProps<Task & JudgeView, JudgeResponse>;

export function TaskPreview({ campaign, task }: Props) {
  const [question, ...otherQuestions] = getQuestions(campaign, task);
  return (
    <>
      <ItemCard campaign={campaign} item={task} />
      {otherQuestions.length === 0 && !question?.proposal && (
        <p class="font-medium" dir="auto">
          {question?.text}
        </p>
      )}
    </>
  );
}

export function ResponsePreview({ campaign, task, response: { answers } }: Props) {
  const questions = getQuestions(campaign, task);
  return questions
    .filter(({ key }) => key in answers)
    .map(({ key, text, proposal }) => {
      const choice = <bdi class="font-medium">{getChoiceName(answers[key] ?? null)}</bdi>;
      if (questions.length === 1 && !proposal) return choice;
      return (
        <p>
          <bdi>{proposal ? `${proposal.lemma} ${proposal.tag}` : text}</bdi> {choice}
        </p>
      );
    });
}
